/** Answers and per-minute values as bars on the curve's time axis. */
import type { CurveViewer } from "../viewers/curve";
import type { Brush } from "../viewers/curve/brush";
import { duration } from "../viewers/curve/clock";
import { rangeAt, total } from "../workbench/ranges";
import { crosshair } from "../viewers/curve/readout";
import { Surface } from "../viewers/curve/surface";
import { div, el, write } from "../workbench/dom";
import type { Ranges } from "../workbench/types";

const TONES = {
  gold: { colour: "series-3", name: "Gold" },
  consensus: { colour: "series-1", name: "Consensus" },
  model: { colour: "series-4", name: "Model" },
  answer: { colour: "series-2", name: "Answer" },
  excluded: { colour: "series-7", name: "Not counted" },
};

export interface Row {
  label: string;
  ranges: Ranges;
  tone: keyof typeof TONES;
  href?: string;
  detail?: string;
}

export interface Strip {
  label: string;
  /** One a minute, from 0 to 1. */
  values: (number | null)[];
}

function heat(brush: Brush, { values }: Strip): void {
  for (let minute = Math.floor(brush.range[0]); minute < brush.range[1]; minute++) {
    const value = values[minute];
    const left = brush.x(minute);
    brush.ink(value === null ? "series-7" : "series-1", value ?? 0.25);
    brush.context.fillRect(left, 0, brush.x(minute + 1) - left, brush.box.height);
  }
}

function legend(rows: Row[], strips: Strip[]): HTMLElement {
  const swatches = [...new Set(rows.map(({ tone }) => tone))].map((tone) => {
    const swatch = el("span", { className: "swatch" }, TONES[tone].name);
    swatch.style.setProperty("--tone", `var(--${TONES[tone].colour})`);
    return swatch;
  });
  const ramp = el(
    "span",
    {},
    `${strips.map(({ label }) => label).join(", ")}: 0%`,
    el("span", { className: "ramp" }),
    "100%",
  );
  return div("key", ...swatches, strips.length ? ramp : "");
}

/** With `use`, each row has a button that hands over its ranges. */
export function stackRows(
  viewer: CurveViewer,
  rows: Row[],
  strips: Strip[],
  use?: (ranges: Ranges) => void,
): HTMLElement[] {
  const { view } = viewer;
  const note = el("p", { className: "hint row-note" });
  let hovered: Row | undefined;
  viewer.layers.unshift((brush) => hovered && brush.ink(TONES[hovered.tone].colour, 0.25).bands(hovered.ranges));

  function line(
    name: HTMLElement,
    summary: string,
    paint: (brush: Brush) => void,
    at: (minute: number) => string,
    row?: Row,
  ) {
    const surface = new Surface(() => view.range, paint);
    view.on(["frame"], surface.redraw);
    const bar = el("div", { className: "bar", role: "img", ariaLabel: summary }, surface.canvas);
    const element = el("div", { className: `row ${row?.tone ?? ""}`, title: summary }, name, bar);
    const hover = (over: Row | undefined) => {
      hovered = over;
      view.announce("marks");
    };
    element.onpointerenter = () => hover(row);
    element.onpointerleave = () => hover(undefined);
    bar.onpointermove = ({ clientX }) => {
      view.point(viewer.gestures.minuteAt(clientX));
      write(note, `${view.clock.exactTime(view.pointed!)} · ${at(view.pointed!)}`);
    };
    bar.onpointerleave = () => {
      view.point(null);
      write(note, "");
    };
    return element;
  }

  const answers = rows.map((row) => {
    const { label, ranges, tone, href, detail } = row;
    const amount = ranges.length ? `${duration(total(ranges))} active` : "idle all day";
    const name = div(
      "row-name",
      href ? el("a", { href }, label) : el("span", {}, label),
      el("span", { className: "hint" }, detail ?? ""),
    );
    if (use)
      name.append(
        el("button", { type: "button", ariaLabel: `Use this: ${label}`, onclick: () => use(ranges) }, "Use this"),
      );
    const paint = (brush: Brush) => {
      brush.ink("series-7", 0.25).bands(view.day.gaps).ink(TONES[tone].colour).bands(ranges);
      if (!ranges.length) brush.ink("muted").text(amount, 4 * brush.pixel, brush.y(0.5), "left");
    };
    const at = (minute: number) => {
      const range = rangeAt(ranges, minute);
      return `${label}: ${range ? `active ${view.clock.span(range)}` : "idle"}`;
    };
    return line(name, [label, detail, amount].filter(Boolean).join(" · "), paint, at, row);
  });
  const heats = strips.map((strip) => {
    const { label, values } = strip;
    const at = (minute: number) =>
      `${label}: ${values[minute] === null ? "undefined" : `${Math.round(100 * values[minute])}%`}`;
    return line(div("row-name", el("span", {}, label)), label, (brush) => heat(brush, strip), at);
  });
  return [div("rows", ...heats, ...answers, div("track", crosshair(view))), legend(rows, strips), note];
}
