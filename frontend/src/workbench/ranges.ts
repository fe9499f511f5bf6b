/** Sets of positions, such as minutes, as sorted ranges that neither overlap nor touch. */
import type { Range, Ranges } from "./types";

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

/** The stretches of 0 to `length` where `holds` is true. */
export function runs(length: number, holds: (minute: number) => boolean): Ranges {
  const found: Range[] = [];
  for (let minute = 0; minute < length; minute++) {
    const start = minute;
    while (minute < length && holds(minute)) minute++;
    if (minute > start) found.push([start, minute]);
  }
  return found;
}

/** Sort, and join what lies at most `bridge` minutes apart. */
export function merge(ranges: Ranges, bridge = 0): Ranges {
  const merged: [number, number][] = [];
  for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1] + bridge) last[1] = Math.max(last[1], end);
    else if (start < end) merged.push([start, end]);
  }
  return merged;
}

export const union = (a: Ranges, b: Ranges) => merge([...a, ...b]);

export function subtract(from: Ranges, cuts: Ranges): Ranges {
  const cut = (rest: Ranges, [low, high]: Range) =>
    rest
      .flatMap(([start, end]): Ranges => [
        [start, Math.min(end, low)],
        [Math.max(start, high), end],
      ])
      .filter(([start, end]) => start < end);
  return cuts.reduce(cut, from);
}

export const total = (ranges: Ranges) => ranges.reduce((sum, [start, end]) => sum + end - start, 0);

export const rangeAt = (ranges: Ranges, minute: number) =>
  ranges.find(([start, end]) => start <= minute && minute < end);

/** The item at the least distance, if that is within reach. */
export function nearest<Item>(
  items: readonly Item[],
  distance: (item: Item) => number,
  reach: number,
): Item | undefined {
  let best: Item | undefined;
  for (const item of items) {
    if (distance(item) <= reach && (best === undefined || distance(item) < distance(best))) best = item;
  }
  return best;
}
