import { div } from "../../workbench/dom";
import type { Ranges } from "../../workbench/types";
import { PowerScale } from "./power";
import { Surface } from "./surface";
import type { View } from "./view";

const HANDLE_PX = 8;

/** The whole day in a strip, with a window on what the plot shows. Drag the window to pan, or its sides to zoom. */
export function overview(view: View, marks: () => Ranges, used: (tool: string) => void): HTMLElement {
  const wholeDay = () => [0, view.length] as const;
  const surface = new Surface(wholeDay, (brush) => {
    brush.ink("series-2", 0.45).bands(marks());
    brush.trace(view.day, new PowerScale(view.log, [view.day.watts], wholeDay()), "series-1");
  });
  const window = div("window");
  const strip = div("overview", surface.canvas, window);
  strip.title = "The whole day. Drag the window to pan, or its sides to zoom.";

  let log = view.log;
  view.on(["curve", "marks"], surface.redraw);
  view.on(["frame"], () => {
    window.style.left = `${(100 * view.from) / view.length}%`;
    window.style.width = `${(100 * view.span) / view.length}%`;
    if (log !== view.log) surface.redraw();
    log = view.log;
  });

  strip.onpointerdown = (down) => {
    const { left, width } = strip.getBoundingClientRect();
    const minuteAt = ({ clientX }: PointerEvent) => Math.min(Math.max((clientX - left) / width, 0), 1) * view.length;
    const start = minuteAt(down);
    const handle = Math.min((HANDLE_PX * view.length) / width, view.span / 4);
    const side = [view.from, view.to].findIndex((edge) => Math.abs(edge - start) <= handle);
    if (side < 0 && (start < view.from || start > view.to)) view.pan(start - (view.from + view.to) / 2);
    const { from, to } = view;
    // With the whole day in view there is nowhere to pan, so a drag picks the stretch to show.
    const anchor = side >= 0 ? [to, from][side] : view.span === view.length ? start : null;
    strip.setPointerCapture(down.pointerId);
    strip.onpointermove = (event) => {
      const minute = minuteAt(event);
      if (anchor === null) view.frame(from + minute - start, to + minute - start);
      else view.frame(Math.min(anchor, minute), Math.max(anchor, minute));
    };
    used("overview");
  };
  strip.onlostpointercapture = () => (strip.onpointermove = null);
  return strip;
}
