import { el } from "../../workbench/dom";
import type { Edges } from "../../workbench/types";

/** A rectangle for the viewer's sheet. */
export function outline([left, top, right, bottom]: Edges, className: string, caption = ""): HTMLElement {
  const element = el("div", { className: `box ${className}` }, caption && el("bdi", {}, caption));
  element.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  return element;
}
