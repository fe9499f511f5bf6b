/** What the tools see in a curve: its steps, its bursts, and what lies above a level. */
import type { PowerScale } from "../../viewers/curve/power";
import { merge, nearest, runs } from "../../workbench/ranges";
import type { Range, Ranges, Watts } from "../../workbench/types";

/** A step counts if it can be seen: this share of the plot's height. */
const VISIBLE_STEP = 0.015;
/** A burst goes on through pauses of this many minutes, as a washer's does between its stages. */
const BURST_PAUSE = 3;
/** Beside a burst ten times as high, a level up to this many watts is standby. */
const STANDBY_WATTS = 10;

const quantile = (values: number[], share: number) =>
  Float64Array.from(values).sort()[Math.floor(share * values.length)] ?? 0;

export class Shapes {
  /** The level that the day's standby and its noise stay under. */
  readonly quiet: number;
  private readonly noise: number;

  constructor(private readonly watts: Watts) {
    const readings = watts.filter((value) => value !== null);
    const standby = quantile(readings, 0.1);
    this.noise = quantile(
      readings.slice(1).map((value, at) => Math.abs(value - readings[at])),
      0.5,
    );
    this.quiet = standby + Math.max(2, Math.abs(standby) / 4, 5 * this.noise);
  }

  /** The boundaries from `first` to `last` at which the power changes visibly, and by more than its noise. */
  steps(first: number, last: number, power: PowerScale): number[] {
    const found = [];
    for (let edge = Math.max(1, Math.ceil(first)); edge <= Math.min(last, this.watts.length - 1); edge++) {
      const [before, after] = this.around(edge);
      const visible = Math.abs(power.depth(before) - power.depth(after)) >= VISIBLE_STEP;
      if (visible && Math.abs(after - before) > 5 * this.noise) found.push(edge);
    }
    return found;
  }

  /** The nearest step within reach. Switching on or off wins over a ripple beside it. */
  snap(minute: number, reach: number, power: PowerScale): number | undefined {
    const steps = this.steps(minute - reach, minute + reach, power);
    const ratio = (edge: number) =>
      Math.abs(
        this.around(edge)
          .map(Math.asinh)
          .reduce((before, after) => after - before),
      );
    const greatest = Math.max(...steps.map(ratio));
    return nearest(
      steps.filter((edge) => ratio(edge) >= greatest / 2),
      (edge) => Math.abs(edge - minute),
      reach,
    );
  }

  /** Dips of up to `bridge` minutes are closed first; then what is shorter than `shortest` is dropped. */
  above(level: number, bridge: number, shortest = 1): Ranges {
    const high = runs(this.watts.length, (minute) => (this.watts[minute] ?? -Infinity) > level);
    return merge(high, bridge).filter(([start, end]) => end - start >= shortest);
  }

  /** The whole stretches above standby that reach into these minutes. */
  bursts([from, to]: Range): Ranges {
    const peak = Math.max(...this.watts.slice(Math.max(0, Math.floor(from)), Math.ceil(to)).map((value) => value ?? 0));
    const level = Math.max(this.quiet, Math.min(peak / 10, STANDBY_WATTS));
    return this.above(level, BURST_PAUSE).filter(([start, end]) => start < to && end > from);
  }

  /** The burst at this minute, or within reach of it. */
  burst(minute: number, reach: number): Range | undefined {
    const near = this.bursts([minute - reach, minute + reach]);
    return nearest(near, ([start, end]) => Math.max(start - minute, minute - end, 0), reach);
  }

  private around(edge: number): [number, number] {
    return [this.watts[edge - 1] ?? 0, this.watts[edge] ?? 0];
  }
}
