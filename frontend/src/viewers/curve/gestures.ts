/** Mouse, pen and fingers on the plot. One pointer drives the tool in hand; two fingers and the wheel move the view. */
import type { Range } from "../../workbench/types";
import { clamp } from "../../workbench/ranges";
import type { View } from "./view";

export interface Point {
  /** With a fraction: 12.5 is the middle of minute 12. Never outside the view. */
  minute: number;
  watts: number;
  /** Minutes that a near miss may be off by: a few pixels, more for a finger. */
  reach: number;
  /** Shift or Alt is held. */
  modified: boolean;
}

export interface Drag {
  move(to: Point): void;
  /** Called instead of `move` and `finish` if the pointer stayed where it went down. */
  tap?(): void;
  finish?(): void;
  cancel?(): void;
}

/** What one pointer does. */
export interface Hand {
  press(at: Point, event: PointerEvent): Drag | undefined;
  hover?(at: Point | null): void;
}

const REACH_PX = { fine: 8, finger: 14 };
const TAP_PX = { fine: 3, finger: 6 };
const grip = (event: PointerEvent) => (event.pointerType === "touch" ? "finger" : "fine");

/** Every minute from the one under `a` to the one under `b`. */
export function between(a: Point, b: Point): Range {
  return [Math.floor(Math.min(a.minute, b.minute)), Math.floor(Math.max(a.minute, b.minute)) + 1];
}

export class Gestures {
  private active: { drag: Drag; down: PointerEvent; moved: boolean } | null = null;
  private lastX = 0;
  private readonly fingers = new Map<number, number>();

  constructor(
    host: HTMLElement,
    private readonly area: HTMLElement,
    private readonly view: View,
    public hand: Hand,
    private readonly used: (tool: string) => void,
  ) {
    host.addEventListener("pointerdown", (event) => {
      host.setPointerCapture(event.pointerId);
      host.focus({ preventScroll: true });
      this.down(event);
    });
    host.addEventListener("pointermove", (event) => this.move(event));
    host.addEventListener("pointerup", (event) => this.up(event));
    host.addEventListener("pointercancel", (event) => {
      this.fingers.delete(event.pointerId);
      if (event.pointerId === this.active?.down.pointerId) this.cancel();
    });
    host.addEventListener("pointerleave", (event) => {
      this.hand.hover?.(null);
      if (event.pointerType !== "touch") view.point(null);
    });
    host.addEventListener("contextmenu", (event) => event.preventDefault());
    host.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    view.on(["curve"], () => (this.active = null));
  }

  cancel(): void {
    this.active?.drag.cancel?.();
    this.active = null;
  }

  /** The minute at a place on the screen, which may lie outside the view. */
  minuteAt(clientX: number): number {
    const { left, width } = this.area.getBoundingClientRect();
    return this.view.from + ((clientX - left) / width) * this.view.span;
  }

  private locate(event: PointerEvent): Point {
    const { view } = this;
    const { top, width, height } = this.area.getBoundingClientRect();
    return {
      minute: clamp(this.minuteAt(event.clientX), view.from, view.to - 1e-6),
      watts: view.power.wattsAt(clamp((event.clientY - top) / height, 0, 1)),
      reach: (REACH_PX[grip(event)] * view.span) / width,
      modified: event.shiftKey || event.altKey,
    };
  }

  private down(event: PointerEvent): void {
    if (event.pointerType === "touch") {
      if (this.active?.down.pointerType === "pen") return; // A palm beside the pen.
      this.fingers.set(event.pointerId, event.clientX);
    } else this.fingers.clear();
    this.cancel();
    if (this.fingers.size === 2) this.used("pinch");
    if (this.fingers.size > 1) return;
    const at = this.locate(event);
    const drag =
      event.button === 1 ? { move: (to: Point) => this.view.pan(at.minute - to.minute) } : this.hand.press(at, event);
    if (event.button === 1) event.preventDefault();
    if (drag) this.active = { drag, down: event, moved: false };
    this.view.point(at.minute);
  }

  private move(event: PointerEvent): void {
    this.lastX = event.clientX;
    if (this.fingers.has(event.pointerId) && this.fingers.size > 1) return this.pinch(event);
    if (this.fingers.has(event.pointerId)) this.fingers.set(event.pointerId, event.clientX);
    const { active } = this;
    if (active && active.down.pointerId !== event.pointerId) return;
    const at = this.locate(event);
    if (active) {
      active.moved ||=
        Math.hypot(event.clientX - active.down.clientX, event.clientY - active.down.clientY) >= TAP_PX[grip(event)];
      if (active.moved) active.drag.move(at);
    } else this.hand.hover?.(at);
    this.view.point(at.minute);
  }

  private up(event: PointerEvent): void {
    this.fingers.delete(event.pointerId);
    if (event.pointerId !== this.active?.down.pointerId) return;
    const { drag, moved, down } = this.active;
    this.active = null;
    if (moved) {
      drag.move(this.locate(event));
      drag.finish?.();
    } else if (this.area.contains(document.elementFromPoint(down.clientX, down.clientY))) drag.tap?.();
    else drag.cancel?.(); // A stroke may begin on an axis, so as to catch the first minute, but a click there is no stroke.
  }

  /** The minutes under the two fingers stay under them. */
  private pinch({ pointerId, clientX }: PointerEvent): void {
    const before = this.fingers.get(pointerId)!;
    const other = [...this.fingers].find(([id]) => id !== pointerId)![1];
    this.fingers.set(pointerId, clientX);
    const apart = (x: number) => Math.max(Math.abs(x - other), 20);
    const middle = this.minuteAt((before + other) / 2);
    this.view.zoom(apart(clientX) / apart(before), middle);
    this.view.pan(middle - this.minuteAt((clientX + other) / 2));
  }

  private wheel(event: WheelEvent): void {
    const { view } = this;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!sideways && !event.ctrlKey && event.deltaY > 0 && view.span === view.length) return; // Let the page scroll.
    event.preventDefault();
    // A wheel event drops the fraction of a pixel, which can be a whole minute that zooming then magnifies.
    const x = Math.abs(event.clientX - this.lastX) < 1 ? this.lastX : event.clientX;
    if (sideways) view.pan(this.minuteAt((event.deltaX || event.deltaY) * unit) - this.minuteAt(0));
    else {
      // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
      const turn = clamp(event.deltaY * unit * (event.ctrlKey ? 0.01 : 0.003), -0.7, 0.7);
      view.zoom(Math.exp(-turn), clamp(this.minuteAt(x), view.from, view.to));
    }
    view.point(this.minuteAt(x));
    this.used("wheel");
  }
}
