/** The vertical scale. */
import type { Range, Watts } from "../../workbench/types";

const HEADROOM = 1.08;

/** The "log" scale is asinh: logarithmic above a watt or two, and with room for zero and for exported power. */
export class PowerScale {
  readonly low: number;
  readonly high: number;
  /** The highest reading that the scale was fitted to. */
  readonly peak: number;

  /** Fits zero and every reading of the curves in the range. */
  constructor(
    readonly log: boolean,
    curves: Watts[],
    [from, to]: Range,
  ) {
    let [least, most] = [0, 0];
    for (const watts of curves) {
      for (let minute = Math.floor(from); minute < to; minute++) {
        least = Math.min(least, watts[minute] ?? 0);
        most = Math.max(most, watts[minute] ?? 0);
      }
    }
    this.peak = most;
    this.low = this.warp(least) * HEADROOM;
    this.high = Math.max(this.warp(Math.max(most, 1)), -this.low / 20) * HEADROOM;
  }

  warp(watts: number): number {
    return this.log ? Math.asinh(watts) : watts;
  }

  unwarp(height: number): number {
    return this.log ? Math.sinh(height) : height;
  }

  /** 0 at the top of the plot, 1 at the bottom. */
  depth(watts: number): number {
    return (this.high - this.warp(watts)) / (this.high - this.low);
  }

  wattsAt(depth: number): number {
    return this.unwarp(this.high - depth * (this.high - this.low));
  }

  /** Where the axis has its ticks, in warped units. */
  ticks(step: number): number[] {
    if (!this.log) {
      const first = Math.ceil(this.low / step);
      return Array.from({ length: Math.floor(this.high / step) - first + 1 }, (_, at) => (first + at) * step);
    }
    const rungs = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].flatMap((decade) =>
      step < 1.1 ? [decade, 3 * decade] : [decade],
    );
    const heights = [...rungs.map((watts) => -watts).reverse(), 0, ...rungs].map(Math.asinh);
    return heights.filter((height) => this.low <= height && height <= this.high);
  }
}

/** Whole watts, or as many decimals as a small reading needs. */
export const rounded = (watts: number) =>
  Number(watts.toFixed(Math.abs(watts) < 1 ? 2 : Math.abs(watts) < 100 ? 1 : 0));

export const figure = (watts: number) => String(rounded(watts)).replace(/\B(?=(\d{3})+$)/g, ",");

export const reading = (watts: number | null) => (watts === null ? "no reading" : `${figure(watts)} W`);
