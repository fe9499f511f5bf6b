import { el, oncePerFrame, write } from "../../workbench/dom";
import { dateName } from "./clock";
import { reading } from "./power";
import type { View } from "./view";

/** A band over the minute under the pointer, in an element that spans the view. */
export function crosshair(view: View): HTMLElement {
  const band = el("div", { className: "crosshair", hidden: true });
  const place = () => {
    const { pointed, from, to, span } = view;
    band.hidden = pointed === null || pointed + 1 <= from || pointed >= to;
    if (band.hidden) return;
    band.style.left = `${(100 * (Math.max(pointed!, from) - from)) / span}%`;
    band.style.width = `${(100 * (Math.min(pointed! + 1, to) - Math.max(pointed!, from))) / span}%`;
  };
  view.on(["frame", "pointer"], oncePerFrame(place));
  return band;
}

export function describeMinute(view: View, minute: number): string {
  const { overlay, overlaid, curve } = view;
  const other = overlay ? ` · ${dateName(curve.week[overlaid!].date, true)}: ${reading(overlay.watts[minute])}` : "";
  return `${view.clock.exactTime(minute)} · ${reading(view.day.watts[minute])}${other}`;
}

/** The time and the watts of that minute, in a label that follows it. */
export function readout(view: View): HTMLElement {
  const label = el("div", { className: "readout", hidden: true });
  const place = () => {
    const { pointed, from, to, span } = view;
    label.hidden = pointed === null || pointed + 1 <= from || pointed >= to;
    if (label.hidden) return;
    const share = Math.min(Math.max((100 * (pointed! + 0.5 - from)) / span, 0), 100);
    write(label, describeMinute(view, pointed!));
    label.style.left = `${share}%`;
    label.style.translate = `${-share}%`;
  };
  view.on(["frame", "pointer"], oncePerFrame(place));
  return label;
}
