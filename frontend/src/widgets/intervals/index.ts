import type { CurveViewer } from "../../viewers/curve";
import { duration } from "../../viewers/curve/clock";
import { merge, total } from "../../workbench/ranges";
import { div, el, oncePerFrame, write } from "../../workbench/dom";
import type { MountWidget, Ranges, Widget } from "../../workbench/types";
import { Editor } from "./editor";
import { comparison } from "./feedback";
import { bindKeyboard } from "./keyboard";
import { drawMarks } from "./layer";
import { Marks } from "../../workbench/marks";
import { mountToolbar } from "./toolbar";
import { hand } from "./tools";

/** Several questions may paint on one curve. They share its tools, and one is painted at a time. */
const editors = new WeakMap<CurveViewer, Editor>();

/** Give the curve its painting tools. */
export function makePaintable(viewer: CurveViewer, marks: Marks): Editor {
  const editor = new Editor(viewer, marks);
  editors.set(viewer, editor);
  viewer.gestures.hand = hand(editor);
  viewer.layers.push((brush) => drawMarks(brush, editor));
  viewer.marks = () => editor.marks.ranges;
  mountToolbar(editor);
  bindKeyboard(editor);
  return editor;
}

function summarise({ idle, ranges }: Marks): string {
  if (!ranges.length) return idle ? "Idle all day" : "Nothing marked yet";
  return `${duration(total(ranges))} marked in ${ranges.length} ${ranges.length > 1 ? "stretches" : "stretch"}`;
}

export const mount: MountWidget = (host, { prompt }, bench, shown): Widget<Ranges> => {
  if (!("gestures" in shown)) throw new Error(`“${prompt}” is painted on a curve, and this unit has none.`);
  const viewer = shown as CurveViewer;
  const marks = new Marks(bench.changed);
  const first = !editors.has(viewer);
  const editor = editors.get(viewer) ?? makePaintable(viewer, marks);
  const select = () => {
    editor.update({ marks });
    editor.release();
  };
  const picker = el("input", { type: "radio", name: "painting", onchange: select });
  const summary = el("span", { className: "summary", role: "status" });
  const verdict = div("verdict");
  host.classList.add("painted");
  host.append(el("label", { className: "picker" }, picker, " Paint this"), summary, verdict);
  const refresh = () => {
    picker.checked = editor.marks === marks;
    write(summary, summarise(marks));
  };
  viewer.view.on(["marks"], oncePerFrame(refresh));

  return {
    advice: "Mark the active minutes, or press “Idle all day”.",
    load(answer) {
      marks.reset(answer && merge(answer));
      verdict.replaceChildren();
      if (first) select();
    },
    finish() {
      if (editor.preview) editor.paint(editor.tool, editor.preview);
    },
    value: () => marks.answer,
    reveal(gold) {
      Object.assign(marks, { gold, locked: true });
      if (gold) verdict.replaceChildren(comparison(viewer.view, marks.ranges, gold));
      viewer.view.frame(0, viewer.view.length);
      editor.release();
    },
    focus() {
      select();
      viewer.focus();
    },
  };
};
