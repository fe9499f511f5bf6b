/** Painting with the keyboard alone. A caret stands between two minutes, as in a text. */
import { clamp } from "../../workbench/ranges";
import { describeMinute } from "../../viewers/curve/readout";
import { el } from "../../workbench/dom";
import type { Range } from "../../workbench/types";
import type { Editor } from "./editor";

const LONG_STEP = 10;
const LINE_STEP = 0.02;

export function bindKeyboard(editor: Editor): void {
  const { view, viewer } = editor;
  const { keys } = viewer.bench;
  const spoken = viewer.toolbox.appendChild(el("div", { className: "unseen", ariaLive: "polite" }));
  const caret = () => editor.caret ?? view.pointed ?? Math.ceil(view.from);

  /** From the anchor to the caret, or the one minute after them if they coincide. */
  function selection(): Range {
    const start = Math.min(editor.anchor!, caret(), view.length - 1);
    return [start, Math.max(editor.anchor!, caret(), start + 1)];
  }

  function goTo(place: number | undefined, holding = false): void {
    if (place === undefined) return;
    editor.update({ caret: clamp(place, 0, view.length), holding });
    if (editor.anchor !== null) {
      const outline = selection();
      editor.update({
        outline,
        preview: editor.tool === "zoom" ? null : editor.stroked(outline, editor.tool === "eraser"),
      });
    }
    view.reach(caret());
    view.point(caret());
    spoken.textContent = (holding ? "Edge at " : "") + describeMinute(view, view.pointed!);
  }

  function step(by: number): void {
    const from = caret();
    if (editor.holding && editor.preview) return; // The pointer is dragging it.
    if (!editor.holding || editor.marks.locked) return goTo(from + by);
    const [start, end] = editor.rangeOf(from)!;
    const to = from === start ? clamp(from + by, 0, end - 1) : clamp(from + by, start + 1, view.length);
    editor.paint("nudge", editor.withEdgeMoved(from, to), to);
    goTo(to, editor.holding);
  }

  const next = (places: readonly number[], later: number) =>
    later ? places.find((place) => place > caret()) : places.findLast((place) => place < caret());

  function useTool(): void {
    if (editor.marks.locked) return;
    if (editor.tool === "threshold") return editor.applyThreshold();
    if (editor.tool === "burst") return editor.toggleBurst(editor.shapes.burst(caret() + 0.5, 1));
    if (editor.anchor === null) {
      editor.update({ anchor: caret() });
      return goTo(caret());
    }
    if (editor.tool === "zoom") view.frame(...selection());
    else editor.paint(editor.tool, editor.shown);
    viewer.bench.used("keyboard");
    editor.release();
  }

  keys.bind(
    ["ArrowLeft", "ArrowRight"],
    `Move the held edge, or the caret, by a minute (${LONG_STEP} with Shift)`,
    (event, later) => step((later ? 1 : -1) * (event.shiftKey ? LONG_STEP : 1)),
  );
  keys.bind(
    ["ArrowUp", "ArrowDown"],
    "Jump to the previous or next power step; with Threshold, move the line",
    (_, later) => {
      if (editor.tool !== "threshold")
        return goTo(next([0, ...editor.shapes.steps(0, view.length, view.power), view.length], later));
      const depth = clamp(view.power.depth(editor.threshold.watts) + (later ? LINE_STEP : -LINE_STEP), 0, 1);
      editor.applyThreshold(view.power.wattsAt(depth));
    },
  );
  keys.bind(["Home", "End"], "Jump to the start or the end of the day", (_, end) => goTo(end * view.length));
  keys.bind([" "], "Use the tool at the caret: begin a stroke, then end it", useTool);
  keys.bind([",", "."], "Hold the previous or next edge", (_, later) => {
    const edges = editor.marks.ranges.flat();
    if (editor.anchor === null) goTo(!editor.holding && edges.includes(caret()) ? caret() : next(edges, later), true);
  });
  keys.bind(["Delete", "Backspace"], "Remove the stretch at the caret", () => {
    const range = editor.rangeOf(caret());
    if (range) editor.paint("delete", editor.stroked(range, true));
  });
  keys.bind(["Escape"], "Let go of the edge, or drop the stroke", () => {
    viewer.gestures.cancel();
    editor.release();
  });
}
