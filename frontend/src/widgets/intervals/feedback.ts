/** An answer beside the expert's. */
import { duration } from "../../viewers/curve/clock";
import { subtract, total } from "../../workbench/ranges";
import type { View } from "../../viewers/curve/view";
import { div, el } from "../../workbench/dom";
import type { Range, Ranges } from "../../workbench/types";

const MOST_LISTED = 4;

/** Minutes without a reading count neither way, as in the scores. */
export function compare(answer: Ranges, gold: Ranges, gaps: Ranges): { missed: Ranges; extra: Ranges } {
  return { missed: subtract(subtract(gold, answer), gaps), extra: subtract(subtract(answer, gold), gaps) };
}

/** The key to the colours, with a button that zooms to each of the longest differences. */
export function comparison(view: View, answer: Ranges, gold: Ranges): HTMLElement {
  const { missed, extra } = compare(answer, gold, view.day.gaps);
  const key = (tone: string, text: string) => el("span", { className: `swatch ${tone}` }, text);
  const zoomTo = ([start, end]: Range) => {
    const margin = Math.max(15, (end - start) / 2);
    const onclick = () => view.frame(start - margin, end + margin);
    return el("button", { type: "button", title: "Zoom to these minutes", onclick }, view.clock.span([start, end]));
  };
  const entry = (tone: string, name: string, ranges: Ranges) => {
    const longest = ranges.toSorted((a, b) => total([b]) - total([a])).slice(0, MOST_LISTED);
    return div("entry", key(tone, `${name}: ${duration(total(ranges))}`), ...longest.map(zoomTo));
  };
  return div(
    "comparison",
    key("gold", gold.length ? `Expert: ${duration(total(gold))}` : "Expert: idle all day"),
    key("answer", `You: ${duration(total(answer))}`),
    entry("missed", "Missed", missed),
    entry("extra", "Extra", extra),
  );
}
