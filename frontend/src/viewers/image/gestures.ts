/** One pointer uses the hand, or pans. Two fingers pan and pinch, and the wheel zooms. */
import type { ImageViewer } from ".";

export type Point = readonly [x: number, y: number];

export interface Stroke {
  move(to: Point): void;
  finish(): void;
  cancel(): void;
}

/** Points are fractions of the picture. Without a stroke, the pointer pans. */
export type Hand = (from: Point, event: PointerEvent) => Stroke | undefined;

const placeOf = ({ clientX, clientY }: MouseEvent): Point => [clientX, clientY];

export function watchPointers(viewer: ImageViewer, onPinch: () => void): void {
  const { frame } = viewer;
  const pointers = new Map<number, Point>();
  let stroke: Stroke | undefined;

  function grip(): { middle: Point; spread: number } {
    const [a, b = a] = pointers.values();
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  frame.oncontextmenu = frame.onmousedown = (event) => event.preventDefault();
  frame.onpointerdown = (event) => {
    frame.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    stroke?.cancel();
    const pans = pointers.size > 1 || event.button > 0 || event.shiftKey;
    stroke = pans ? undefined : viewer.hand?.(viewer.pointAt(placeOf(event)), event);
    if (pointers.size === 2) onPinch();
  };
  frame.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, placeOf(event));
    if (stroke) return stroke.move(viewer.pointAt(placeOf(event)));
    const { middle, spread } = grip();
    if (spread && before.spread) viewer.zoomBy(spread / before.spread, viewer.pointAt(before.middle));
    viewer.panBy(middle[0] - before.middle[0], middle[1] - before.middle[1]);
  };
  frame.onpointerup = frame.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    stroke?.[event.type === "pointerup" ? "finish" : "cancel"]();
    stroke = undefined;
  };
  frame.addEventListener(
    "wheel",
    (event) => {
      // With nothing left to zoom out of, the wheel scrolls the page.
      if (event.deltaY >= 0 && !viewer.zoomed && !event.ctrlKey) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      viewer.zoomBy(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.003)), viewer.pointAt(placeOf(event)));
    },
    { passive: false },
  );
}
