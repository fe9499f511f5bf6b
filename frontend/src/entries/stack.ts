// One unit's curve with every answer stacked under it, on each `<div data-stack="id of a json_script">`.
import { type Row, type Strip, stackRows } from "../stack/rows";
import { CurveViewer } from "../viewers/curve";
import { merge } from "../workbench/ranges";
import { makePaintable } from "../widgets/intervals";
import { Marks } from "../workbench/marks";
import { byId, div, el, readJson } from "../workbench/dom";
import { Keys } from "../workbench/keys";
import type { Ranges, Unit } from "../workbench/types";

interface Figure {
  unit: Unit;
  rows: Row[];
  strips: Strip[];
  /** The id of an input that holds ranges as JSON, or nothing for no answer. The curve then paints it. */
  edit?: string;
}

function paintInto(input: HTMLInputElement, viewer: CurveViewer): (ranges: Ranges) => void {
  const marks = new Marks(() => {
    input.value = marks.answer ? JSON.stringify(marks.answer) : "";
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  marks.reset(JSON.parse(input.value || "null") ?? undefined);
  const editor = makePaintable(viewer, marks);
  editor.release();
  return (ranges) => editor.apply("copy", merge(ranges));
}

for (const host of document.querySelectorAll<HTMLElement>("[data-stack]")) {
  const { unit, rows, strips, edit } = readJson<Figure>(host.dataset.stack!);
  const stage = div("stack");
  host.classList.add("bench");
  host.replaceChildren(stage);
  const keys = new Keys(host);
  const viewer = new CurveViewer(stage, { keys, used() {}, changed() {} }, { week: Boolean(unit.curve?.week.length) });
  viewer.show(unit);
  const use = edit ? paintInto(byId(edit), viewer) : undefined;
  viewer.plot.parentElement!.append(...stackRows(viewer, rows, strips ?? [], use));
  host.append(
    el("details", {}, el("summary", { className: "hint" }, "Keys, once the curve has the focus"), keys.list()),
  );
  // A press on a tool leaves the focus alone, but here the keys work only from within the figure.
  viewer.toolbox.addEventListener(
    "click",
    ({ target }) => target instanceof HTMLButtonElement && !host.contains(document.activeElement) && viewer.focus(),
  );
}
