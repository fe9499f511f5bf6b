/** A picture that zooms and pans. Whatever is put on its `sheet`, in percent, moves with it. */
import { div, el, write } from "../../workbench/dom";
import { clamp } from "../../workbench/ranges";
import type { Bench, Edges, MountViewer, Unit, Viewer } from "../../workbench/types";
import { type Hand, type Point, watchPointers } from "./gestures";

const DEEPEST = 40;
const STEP = 1.5;
const MARGIN = 10;
const ARROWS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const WAYS: Point[] = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

export class ImageViewer implements Viewer {
  readonly sheet = div("sheet");
  readonly frame = div("frame", this.sheet);
  /** What one pointer does, where it does not pan. */
  hand?: Hand;
  /** Takes the arrow keys from panning, and says whether it did. */
  onArrow?: (way: Point, shift: boolean) => boolean;
  private picture = el("img");
  private readonly title = el("span", { className: "title", dir: "auto" });
  private readonly level = el("span", { className: "hint" });
  private readonly trouble = el("p", { className: "trouble", role: "alert", hidden: true });
  private size: Point = [1, 1];
  private room: Point = [0, 0];
  private zoom = 1;
  /** The point of the picture that lies in the middle of the frame. */
  private centre: Point = [0.5, 0.5];

  constructor(host: HTMLElement, bench: Bench) {
    const { keys } = bench;
    const buttons = [
      keys.button("Zoom out", ["-"], "Zoom out", () => this.zoomBy(1 / STEP)),
      keys.button("Zoom in", ["+", "="], "Zoom in", () => this.zoomBy(STEP)),
      keys.button("Fit", ["R"], "Show the whole picture", () => this.zoomBy(0)),
    ];
    keys.bind(ARROWS, "Pan; with a box selected, move it, or with Shift resize it", (event, which) => {
      const [x, y] = WAYS[which];
      if (!this.onArrow?.([x, y], event.shiftKey)) this.panBy(-60 * x, -60 * y);
    });
    this.trouble.append("The picture could not be loaded. Reload the page, or skip this one.");
    this.sheet.append(this.picture);
    this.frame.append(this.trouble);
    this.frame.dataset.zone = "panel";
    host.append(div("media-bar", this.title, this.level, ...buttons), this.frame);
    watchPointers(this, () => bench.used("zoom"));
    new ResizeObserver(([{ contentRect }]) => {
      this.room = [contentRect.width, contentRect.height];
      this.place();
    }).observe(this.frame);
  }

  get zoomed(): boolean {
    return this.zoom > 1;
  }

  /** The picture's size on the screen. */
  get pixels(): Point {
    const scale = this.zoom * Math.min(...this.size.map((side, at) => (this.room[at] - 2 * MARGIN) / side));
    return [this.size[0] * scale, this.size[1] * scale];
  }

  get middle(): Point {
    return this.centre;
  }

  show({ content: { title = "", width = 1, height = 1 }, media = "" }: Unit): void {
    // A new element, since the old one would go on showing the last picture while this one loads.
    const picture = el("img", { src: media, alt: title || "The picture to label", draggable: false });
    picture.onerror = () => (this.trouble.hidden = picture !== this.picture);
    this.picture.replaceWith(picture);
    this.picture = picture;
    this.trouble.hidden = true;
    write(this.title, title);
    this.size = [width, height];
    this.zoom = 1;
    this.place();
  }

  /** The point of the picture under a place on the screen. It may lie outside 0 to 1. */
  pointAt([x, y]: Point): Point {
    const { left, top, width, height } = this.sheet.getBoundingClientRect();
    return [(x - left) / width, (y - top) / height];
  }

  /** The point stays where it is on the screen. */
  zoomBy(factor: number, [x, y]: Point = this.centre): void {
    const zoom = clamp(this.zoom * factor, 1, DEEPEST);
    const kept = this.zoom / zoom;
    this.centre = [x + (this.centre[0] - x) * kept, y + (this.centre[1] - y) * kept];
    this.zoom = zoom;
    this.place();
  }

  panBy(x: number, y: number): void {
    this.centre = [this.centre[0] - x / this.pixels[0], this.centre[1] - y / this.pixels[1]];
    this.place();
  }

  /** Pan just far enough to show the middle of a box. */
  reach([left, top, right, bottom]: Edges): void {
    const near = (at: number, to: number) => {
      const half = (0.4 * this.room[at]) / this.pixels[at];
      return clamp(this.centre[at], to - half, to + half);
    };
    this.centre = [near(0, (left + right) / 2), near(1, (top + bottom) / 2)];
    this.place();
  }

  private place(): void {
    if (!this.room[0]) return;
    const [width, height] = this.pixels;
    const inside = (at: number) => {
      const half = Math.min((this.room[at] / 2 - MARGIN) / this.pixels[at], 0.5);
      return clamp(this.centre[at], half, 1 - half);
    };
    this.centre = [inside(0), inside(1)];
    const [left, top] = this.centre.map((share, at) => this.room[at] / 2 - share * this.pixels[at]);
    Object.assign(this.sheet.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    write(this.level, `${this.zoom.toFixed(1)}×`);
  }
}

export const mount: MountViewer = (host, bench) => new ImageViewer(host, bench);
