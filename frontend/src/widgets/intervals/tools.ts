/** What each tool does with a pointer. */
import { between, type Drag, type Hand, type Point } from "../../viewers/curve/gestures";
import { nearest, union } from "../../workbench/ranges";
import type { Range } from "../../workbench/types";
import type { Editor, ToolName } from "./editor";

interface Tool {
  label: string;
  key: string;
  hint: string;
  press(editor: Editor, at: Point): Drag;
}

/** The right button, and the eraser end of a pen. */
const ERASING_BUTTONS = [2, 5];

function snap(editor: Editor, at: Point, modified: boolean): number | undefined {
  const step = editor.snapping && !modified ? editor.shapes.snap(at.minute, at.reach, editor.view.power) : undefined;
  return step !== undefined && step >= editor.view.from && step <= editor.view.to ? step : undefined;
}

function edgeAt(editor: Editor, at: Point): number | undefined {
  return nearest(editor.marks.ranges.flat(), (edge) => Math.abs(edge - at.minute), at.reach / 2);
}

function stroke(editor: Editor, start: Point, tool: "pencil" | "eraser"): Drag {
  let range = between(start, start);
  let [forward, snapped] = [true, false];
  const finish = () => {
    if (snapped) editor.viewer.bench.used("snap");
    editor.paint(tool, editor.stroked(range, tool === "eraser"), range[forward ? 1 : 0]);
  };
  return {
    move(to) {
      forward = to.minute >= start.minute;
      const drawn = between(start, to);
      const ends = (forward ? [start, to] : [to, start]).map((end) => snap(editor, end, to.modified));
      const pulled: Range = [ends[0] ?? drawn[0], ends[1] ?? drawn[1]];
      range = pulled[0] < pulled[1] ? pulled : drawn;
      snapped = range[0] !== drawn[0] || range[1] !== drawn[1];
      editor.update({ outline: range, preview: editor.stroked(range, tool === "eraser"), holding: false, caret: null });
    },
    tap: finish,
    finish,
    cancel: () => editor.release(),
  };
}

function dragEdge(editor: Editor, start: Point, edge: number): Drag {
  const { marks } = editor;
  const { answer } = marks;
  let place = edge;
  return {
    move(to) {
      if (marks.answer !== answer) return; // Undone or cleared by a key in mid-drag: the edge is gone.
      place = snap(editor, to, to.modified) ?? Math.round(to.minute);
      editor.update({ preview: editor.withEdgeMoved(edge, place), caret: place, holding: true });
    },
    tap() {
      editor.update({ caret: edge, holding: true });
      editor.view.point(start.minute);
    },
    finish: () => editor.paint("edge", editor.shown, place),
    cancel: () => editor.release(),
  };
}

export const TOOLS: Record<ToolName, Tool> = {
  pencil: {
    label: "Pencil",
    key: "P",
    hint: "Drag over the minutes to mark, or drag an edge. Hold Shift to stop the snapping; ← and → move the last edge.",
    press(editor, at) {
      const edge = edgeAt(editor, at);
      return edge === undefined ? stroke(editor, at, "pencil") : dragEdge(editor, at, edge);
    },
  },
  eraser: {
    label: "Eraser",
    key: "E",
    hint: "Drag over the minutes to clear. The right button erases with any tool.",
    press: (editor, at) => stroke(editor, at, "eraser"),
  },
  zoom: {
    label: "Zoom",
    key: "Z",
    hint: "Drag over a stretch to enlarge it, or click. The wheel and a pinch zoom with any tool.",
    press: (editor, at) => editor.viewer.zoomDrag(at),
  },
  burst: {
    label: "Burst",
    key: "B",
    hint: "Click a burst to mark all of it, and again to unmark it. Drag to mark several.",
    press(editor, at) {
      return {
        tap: () => editor.toggleBurst(editor.shapes.burst(at.minute, at.reach)),
        move(to) {
          const outline = between(at, to);
          editor.update({ outline, preview: union(editor.marks.ranges, editor.shapes.bursts(outline)) });
        },
        finish: () => editor.paint("burst", editor.shown),
        cancel: () => editor.release(),
      };
    },
  },
  threshold: {
    label: "Threshold",
    key: "T",
    hint: "Drag the line to mark all above it.",
    press: (editor, at) => ({
      move: (to) => editor.previewThreshold(to.watts),
      tap: () => editor.applyThreshold(at.watts),
      finish: () => editor.applyThreshold(),
      cancel: () => editor.release(),
    }),
  },
};

export function hand(editor: Editor): Hand {
  const { plot } = editor.viewer;
  return {
    press(at, { button }) {
      if (editor.marks.locked) return editor.viewer.zoomDrag(at);
      if (ERASING_BUTTONS.includes(button)) return stroke(editor, at, "eraser");
      return button === 0 ? TOOLS[editor.tool].press(editor, at) : undefined;
    },
    hover(at) {
      if (editor.marks.locked) at = null;
      plot.classList.toggle("on-edge", at !== null && editor.tool === "pencil" && edgeAt(editor, at) !== undefined);
      if (editor.tool !== "burst") return;
      const outline = (at && editor.shapes.burst(at.minute, at.reach)) ?? null;
      if (String(outline) !== String(editor.outline)) editor.update({ outline });
    },
  };
}
