import { el, oncePerFrame } from "../../workbench/dom";
import type { Range } from "../../workbench/types";
import { Brush, darkMode } from "./brush";

/** A canvas that fills its parent, sharp on any screen, and drawn at most once a frame. */
export class Surface {
  readonly canvas = el("canvas", { className: "surface" });
  readonly redraw = oncePerFrame(() => this.draw());
  private size = { width: 0, height: 0 };

  constructor(
    private readonly range: () => Range,
    private readonly paint: (brush: Brush) => void,
  ) {
    new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.draw();
    }).observe(this.canvas);
    darkMode.addEventListener("change", this.redraw);
    addEventListener("dppxchange", this.redraw); // uPlot's word that the screen's density has changed.
  }

  private draw(): void {
    const { canvas } = this;
    const [width, height] = [this.size.width, this.size.height].map((side) => Math.round(side * devicePixelRatio));
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d")!;
    context.clearRect(0, 0, width, height);
    this.paint(new Brush(context, { left: 0, top: 0, width, height }, this.range()));
  }
}
