import type { Curve, Range, Ranges, Watts } from "../../workbench/types";
import { Clock } from "./clock";
import { PowerScale } from "./power";
import { clamp, runs } from "../../workbench/ranges";

const FEWEST_MINUTES = 10;

/** `curve`: another day is shown. `frame`: the axes changed. `marks`: what is painted changed. `pointer`: it moved. */
type Change = "curve" | "frame" | "marks" | "pointer";

export interface Trace {
  watts: Watts;
  gaps: Ranges;
}

const traceOf = (watts: Watts): Trace => ({ watts, gaps: runs(watts.length, (minute) => watts[minute] === null) });

/** What is in view. Every part of the figure draws from this, and listens for the changes that concern it. */
export class View {
  curve!: Curve;
  clock!: Clock;
  day!: Trace;
  /** The days of the week viewer, on this day's minutes. */
  week: Trace[] = [];
  power!: PowerScale;
  from = 0;
  to = 1;
  log = false;
  /** Which day of the week is laid over the curve. */
  overlaid: number | null = null;
  /** The minute that the read-out is about. */
  pointed: number | null = null;
  private readonly listeners: Record<Change, (() => void)[]> = { curve: [], frame: [], marks: [], pointer: [] };

  get length(): number {
    return this.day.watts.length;
  }

  get span(): number {
    return this.to - this.from;
  }

  get range(): Range {
    return [this.from, this.to];
  }

  get overlay(): Trace | null {
    return this.overlaid === null ? null : this.week[this.overlaid];
  }

  on(changes: Change[], listener: () => void): void {
    for (const change of changes) this.listeners[change].push(listener);
  }

  announce(change: Change): void {
    for (const listener of this.listeners[change]) listener();
  }

  show(curve: Curve): void {
    this.curve = curve;
    this.clock = new Clock(curve.day);
    this.day = traceOf(curve.day.watts);
    this.week = curve.week.map((day) => traceOf(this.clock.align(day)));
    this.overlaid = this.pointed = null;
    this.frame(0, this.length);
    this.announce("curve");
    this.announce("pointer");
  }

  /** Show these minutes, or the nearest stretch that fits in the day. */
  frame(from: number, to: number): void {
    const span = clamp(to - from, Math.min(FEWEST_MINUTES, this.length), this.length);
    this.from = clamp((from + to - span) / 2, 0, this.length - span);
    this.to = Math.min(this.from + span, this.length);
    const curves = this.overlay ? [this.day.watts, this.overlay.watts] : [this.day.watts];
    this.power = new PowerScale(this.log, curves, this.range);
    this.announce("frame");
  }

  /** Zoom in by `factor`, keeping `pivot` where it is on the screen. */
  zoom(factor: number, pivot = (this.from + this.to) / 2): void {
    const span = clamp(this.span / factor, FEWEST_MINUTES, this.length);
    const from = pivot - ((pivot - this.from) * span) / this.span;
    this.frame(from, from + span);
  }

  pan(minutes: number): void {
    this.frame(this.from + minutes, this.to + minutes);
  }

  /** Pan just far enough to have this minute in view. */
  reach(minute: number): void {
    const margin = this.span / 20;
    const shift = minute - clamp(minute, this.from + margin, this.to - margin);
    if (shift) this.pan(shift);
  }

  set(options: Partial<Pick<View, "log" | "overlaid">>): void {
    Object.assign(this, options);
    this.frame(this.from, this.to);
  }

  point(minute: number | null): void {
    this.pointed = minute === null ? null : clamp(Math.floor(minute), 0, this.length - 1);
    this.announce("pointer");
  }
}
