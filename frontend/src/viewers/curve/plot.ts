/** The main plot: uPlot lays out the axes and the grid, and the curve is drawn between them. */
import uPlot from "uplot";
import { oncePerFrame } from "../../workbench/dom";
import { Brush, darkMode, token } from "./brush";
import { figure } from "./power";
import type { View } from "./view";

const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720];

function axes(view: View): uPlot.Axis[] {
  const shared: uPlot.Axis = {
    font: `12px ${token("font")}`,
    labelFont: `12px ${token("font")}`,
    labelSize: 16,
    gap: 2,
    stroke: () => token("muted"),
    grid: { stroke: "rgb(128 128 128 / 0.14)", width: 1 }, // Translucent: the marks lie behind it.
    ticks: { stroke: () => token("line"), width: 1, size: 4 },
  };
  const time: uPlot.Axis = {
    label: "Time of day",
    size: 22,
    space: 56,
    incrs: TIME_STEPS,
    splits(_plot, _axis, from, to, step) {
      const minutes = Array.from({ length: Math.floor(to) - Math.ceil(from) + 1 }, (_, at) => Math.ceil(from) + at);
      const ticks = minutes.filter((minute) => view.clock.wall(minute) % step === 0);
      // A change of the clocks can bring two ticks too close for their labels.
      return ticks.filter((minute, at) => !at || minute - ticks[at - 1] >= (2 * step) / 3);
    },
    values: (_plot, minutes) => minutes.map((minute) => view.clock.time(minute)),
  };
  const power: uPlot.Axis = {
    label: () => (view.log ? "Power (W, log scale)" : "Power (W)"),
    size: 48,
    space: 36,
    splits: (_plot, _axis, _low, _high, step) => view.power.ticks(step),
    values: (_plot, heights) => heights.map((height) => figure(view.power.unwarp(height))),
  };
  return [
    { ...shared, ...time },
    { ...shared, ...power },
  ];
}

function draw({ ctx, bbox }: uPlot, view: View): void {
  const brush = new Brush(ctx, bbox, view.range);
  ctx.save();
  if (view.overlay) brush.trace(view.overlay, view.power, "series-4", 0);
  brush.trace(view.day, view.power, "series-1");
  brush.ink("muted").captions(view.day.gaps, "no readings", 44);
  for (const { minute, text } of view.clock.changes()) {
    if (minute < view.from || minute > view.to) continue;
    const side = minute - view.from > view.span / 2 ? -1 : 1;
    brush.ink("muted").rule(minute);
    brush.text(
      text,
      brush.x(minute) + side * 6 * brush.pixel,
      brush.y(0) + 14 * brush.pixel,
      side < 0 ? "right" : "left",
    );
  }
  ctx.restore();
}

/** Fills `host`. `under` and `over` cover the space between the axes, behind the curve and in front of it. */
export function mountPlot(host: HTMLElement, under: HTMLElement, over: HTMLElement, view: View): void {
  let plot: uPlot | undefined;
  const build = (width: number, height: number) =>
    new uPlot(
      {
        width,
        height,
        padding: [6, 18, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        select: { show: false, left: 0, top: 0, width: 0, height: 0 },
        scales: {
          x: { time: false, range: () => [view.from, view.to] },
          y: { range: () => [view.power.low, view.power.high] },
        },
        axes: axes(view),
        series: [{}, { paths: () => null, points: { show: false } }],
        hooks: { draw: [(self) => draw(self, view)] },
      },
      [
        [0, 1],
        [0, 1],
      ],
      host,
    );

  new ResizeObserver(
    ([
      {
        contentRect: { width, height },
      },
    ]) => {
      if (!width || !height) return;
      if (plot) return plot.setSize({ width, height });
      plot = build(width, height);
      plot.under.append(under);
      plot.over.append(over);
    },
  ).observe(host);

  const redraw = oncePerFrame(() => plot?.setData(plot.data));
  view.on(["frame"], redraw);
  darkMode.addEventListener("change", redraw);
}
