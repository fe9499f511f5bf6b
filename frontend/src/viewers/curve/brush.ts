/** Drawing on a stretch of the day. Everything lands on whole device pixels and is at least one wide. */
import type { Range, Ranges, Watts } from "../../workbench/types";
import type { PowerScale } from "./power";
import type { Trace } from "./view";

export const darkMode = matchMedia("(prefers-color-scheme: dark)");
const tokens = new Map<string, string>();
darkMode.addEventListener("change", () => tokens.clear());

/** A value of the design system, such as `series-1`. */
export function token(name: string): string {
  if (!tokens.has(name)) tokens.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`));
  return tokens.get(name)!;
}

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Minutes that share a pixel column, or neighbours at one height: where they are and how far up and down they go. */
interface Column {
  left: number;
  right: number;
  top: number;
  bottom: number;
  last: number;
}

export class Brush {
  /** Device pixels in a CSS pixel. */
  readonly pixel = Math.max(1, Math.round(devicePixelRatio));

  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly box: Box,
    readonly range: Range,
  ) {}

  x(minute: number): number {
    const [from, to] = this.range;
    return Math.round(this.box.left + ((minute - from) / (to - from)) * this.box.width);
  }

  y(depth: number): number {
    return Math.round(this.box.top + depth * this.box.height);
  }

  ink(colour: string, alpha = 1): this {
    this.context.fillStyle = token(colour);
    this.context.globalAlpha = alpha;
    return this;
  }

  /** Upright bands. `top` and `height` are in CSS pixels; without a height they reach the bottom. */
  bands(ranges: Ranges, top = 0, height?: number): this {
    const tall = height === undefined ? this.box.height : height * this.pixel;
    for (const [left, right] of this.visible(ranges)) {
      this.context.fillRect(left, this.box.top + top * this.pixel, right - left, tall);
    }
    return this;
  }

  /** A word at the top of each range that is wide enough for it. */
  captions(ranges: Ranges, text: string, top: number): this {
    for (const [left, right] of this.visible(ranges)) {
      if (right - left > 7 * text.length * this.pixel)
        this.text(text, (left + right) / 2, this.y(0) + top * this.pixel);
    }
    return this;
  }

  /** An upright line, `width` CSS pixels wide. */
  rule(minute: number, width = 1): this {
    const wide = width * this.pixel;
    if (minute >= this.range[0] && minute <= this.range[1]) {
      const left = Math.min(
        Math.max(this.x(minute) - (wide >> 1), this.box.left),
        this.box.left + this.box.width - wide,
      );
      this.context.fillRect(left, this.box.top, wide, this.box.height);
    }
    return this;
  }

  text(text: string, x: number, y: number, align: CanvasTextAlign = "center"): this {
    Object.assign(this.context, {
      font: `${12 * this.pixel}px ${token("font")}`,
      textAlign: align,
      textBaseline: "middle",
    });
    this.context.fillText(text, x, y);
    return this;
  }

  /** Each minute is a level step. A column shows the extremes of its minutes, so no spike is lost at any zoom. */
  trace({ watts, gaps }: Trace, power: PowerScale, colour: string, fill = 0.16): this {
    const { context, pixel } = this;
    const columns = this.columns(watts, power);
    const zero = this.y(power.depth(0));
    if (fill) {
      this.ink("series-7", 0.25).bands(gaps).ink(colour, fill);
      for (const { left, right, top } of columns) context.fillRect(left, top, right - left, zero - top);
    }
    this.ink(colour);
    const thick = this.box.height > 150 * pixel ? 2 * pixel - (pixel >> 1) : pixel;
    columns.forEach(({ left, right, top, bottom }, at) => {
      const before = columns[at - 1];
      const entry = before?.right === left ? before.last : top;
      const [high, low] = [Math.min(top, entry), Math.max(bottom, entry)];
      if (low > high) context.fillRect(left, high - thick, pixel, low - high + thick);
      context.fillRect(left, top - thick, Math.max(right - left, pixel), thick);
    });
    return this;
  }

  private columns(watts: Watts, power: PowerScale): Column[] {
    const columns: Column[] = [];
    const end = this.box.left + this.box.width;
    for (let minute = Math.floor(this.range[0]); minute < this.range[1]; minute++) {
      const value = watts[minute];
      if (value === null) continue;
      const y = this.y(power.depth(value));
      const left = Math.min(Math.max(this.x(minute), this.box.left), end - 1);
      const right = Math.max(Math.min(this.x(minute + 1), end), left + 1);
      const open = columns.at(-1);
      if (open && left <= open.right && open.top === y && open.bottom === y) open.right = right;
      else if (open?.left === left)
        Object.assign(open, { right, top: Math.min(open.top, y), bottom: Math.max(open.bottom, y), last: y });
      else {
        if (open && open.right > left) open.right = left;
        columns.push({ left, right, top: y, bottom: y, last: y });
      }
    }
    return columns;
  }

  private visible(ranges: Ranges): Ranges {
    const [from, to] = this.range;
    const end = this.box.left + this.box.width;
    return ranges
      .filter((range) => range[1] > from && range[0] < to)
      .map((range) => {
        const left = Math.min(this.x(Math.max(range[0], from)), end - this.pixel);
        return [left, Math.max(this.x(Math.min(range[1], to)), left + this.pixel)];
      });
  }
}
