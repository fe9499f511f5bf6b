import { el, oncePerFrame, write } from "../../workbench/dom";
import { clamp } from "../../workbench/ranges";
import { dateName } from "./clock";
import { reading } from "./power";
import type { View } from "./view";

/** An element that is placed by the minute under the pointer, and hidden while there is none in view. */
function follower(view: View, className: string, place: (element: HTMLElement, minute: number) => void): HTMLElement {
  const element = el("div", { className, hidden: true });
  const follow = () => {
    const { pointed, from, to } = view;
    element.hidden = pointed === null || pointed + 1 <= from || pointed >= to;
    if (!element.hidden) place(element, pointed!);
  };
  view.on(["frame", "pointer"], oncePerFrame(follow));
  return element;
}

const percent = (view: View, minute: number) => (100 * (clamp(minute, view.from, view.to) - view.from)) / view.span;

/** A band over that minute, in an element that spans the view. */
export function crosshair(view: View): HTMLElement {
  return follower(view, "crosshair", ({ style }, minute) => {
    style.left = `${percent(view, minute)}%`;
    style.width = `${percent(view, minute + 1) - percent(view, minute)}%`;
  });
}

export function describeMinute(view: View, minute: number): string {
  const { overlay, overlaid, curve } = view;
  const other = overlay ? ` · ${dateName(curve.week[overlaid!].date, true)}: ${reading(overlay.watts[minute])}` : "";
  return `${view.clock.exactTime(minute)} · ${reading(view.day.watts[minute])}${other}`;
}

/** The time and the watts of that minute. */
export function readout(view: View): HTMLElement {
  return follower(view, "readout", (label, minute) => {
    const share = percent(view, minute + 0.5);
    write(label, describeMinute(view, minute));
    Object.assign(label.style, { left: `${share}%`, translate: `${-share}%` });
  });
}
