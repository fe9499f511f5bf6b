// Turns a chart into ECharts options. The first ECharts series are the chart's own, in their order.
import type { EChartsOption, SeriesOption, XAXisComponentOption } from "echarts";
import { colourOf, mark, spread } from "./marks";
import { categories, type Cell, type Chart, type Side, titled, valueSide } from "./spec";
import type { Theme } from "./theme";

const ROW = 22;
/** About how wide a letter is, in pixels. */
const LETTER = 6.8;
const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: "morePrecision" } as Intl.NumberFormatOptions);
const shown = (cell: Cell | undefined) => (typeof cell === "number" ? number.format(cell) : (cell ?? "undefined"));

/** Lying bars and heat maps grow with their rows. */
export const height = (chart: Chart) =>
  Math.max(320, chart.y.scale === "category" ? Math.min(categories(chart, "y").length, 60) * ROW + 120 : 0);

export function option(chart: Chart, theme: Theme, width: number): EChartsOption {
  const colours = chart.series.map((series, index) => colourOf(series, index, theme));
  const names = chart.series.length > 1 && chart.kind !== "heat" ? [...new Set(chart.series.map((each) => each.name))] : [];
  const textStyle = { color: theme("ink"), fontFamily: theme("font"), fontSize: 12 };
  return {
    animation: false,
    textStyle,
    grid: { left: 4, right: 14, top: 14 + legendRows(names, width) * ROW, bottom: chart.kind === "heat" ? 48 : 4, outerBoundsMode: "same", outerBoundsContain: "all" },
    legend: { show: names.length > 0, data: names, top: 0, left: 0, itemWidth: chart.kind === "line" ? 22 : 10, itemHeight: 10, textStyle: { ...textStyle, width: 220, overflow: "truncate" } },
    xAxis: axis(chart, "x", theme, width),
    yAxis: axis(chart, "y", theme, width) as EChartsOption["yAxis"],
    visualMap: chart.kind === "heat" ? colourScale(chart, theme) : [],
    tooltip: {
      // A line without symbols has no points to hover over.
      trigger: chart.kind === "line" ? "axis" : "item",
      confine: true,
      transitionDuration: 0,
      backgroundColor: theme("surface"),
      borderColor: theme("line"),
      textStyle,
      formatter: (hovered) => tip(chart, [hovered].flat()),
    },
    series: [
      ...chart.series.map((series, index) => mark(chart, series, colours[index], theme)),
      ...chart.series.flatMap((series, index) => spread(chart, series, colours[index], theme)),
      ...rules(chart, theme),
    ],
  };
}

function legendRows(names: string[], width: number) {
  let [rows, used] = [0, Infinity];
  for (const name of names) {
    const size = 38 + Math.min(name.length * LETTER, 220);
    [rows, used] = used + size > width ? [rows + 1, size] : [rows, used + size];
  }
  return rows;
}

function axis(chart: Chart, side: Side, theme: Theme, width: number): XAXisComponentOption {
  const { scale, low, high, whole } = chart[side];
  const common = {
    name: titled(chart[side]),
    nameLocation: "middle" as const,
    nameGap: side === "x" ? 26 : 36,
    nameTextStyle: { color: theme("ink") },
    axisLine: { show: side === "x", onZero: false, lineStyle: { color: theme("muted") } },
    axisTick: { show: side === "x" },
    splitLine: { show: side === valueSide(chart) && scale !== "category", lineStyle: { color: theme("line") } },
  };
  const axisLabel = { color: theme("muted"), hideOverlap: true, lineHeight: 14 };
  if (scale === "category") {
    const data = categories(chart, side);
    return { ...common, type: "category", data, inverse: side === "y", axisLabel: { ...axisLabel, ...fitted(data, side, width) } as never };
  }
  const edges = chart.kind === "histogram" && side === "x" ? chart.series.flatMap((each) => [each.low![0]!, each.high!.at(-1)!]) : null;
  const fromZero = side === valueSide(chart) && (chart.kind === "bar" || chart.kind === "histogram");
  const bareEnds = edges && (whole || low === null || high === null) ? { showMinLabel: false, showMaxLabel: false } : {};
  return {
    ...common,
    type: scale === "number" ? "value" : scale,
    scale: !fromZero,
    min: edges ? Math.min(...edges) : (low ?? undefined),
    max: edges ? Math.max(...edges) : (high ?? undefined),
    minInterval: whole ? 1 : undefined,
    axisLabel: { ...axisLabel, ...bareEnds },
  } as XAXisComponentOption;
}

/** Names beside the chart are cut short. Under it they wrap between words if they can, and else slant. */
function fitted(names: string[], side: Side, width: number) {
  const widest = (texts: string[]) => texts.reduce((most, text) => Math.max(most, text.length * LETTER), 0);
  const cut = (room: number) => (widest(names) > room ? { width: room, overflow: "truncate" } : {});
  if (side === "y") return cut(Math.min(180, width / 3));
  const room = (width - 70) / names.length - 4;
  if (widest(names.flatMap((name) => name.split(" "))) <= room) return { width: room, overflow: "break", interval: 0, hideOverlap: false };
  return widest(names) > 4 * LETTER ? { ...cut(110), rotate: 40 } : {};
}

function colourScale(chart: Chart, theme: Theme): EChartsOption["visualMap"] {
  const values = chart.series.flatMap((each) => each.value ?? []).filter((value) => value !== null);
  const [min, max] = [chart.floor ?? values.reduce((a, b) => Math.min(a, b), 0), values.reduce((a, b) => Math.max(a, b), 0) || 1];
  return {
    min,
    max,
    seriesIndex: chart.series.map((_, index) => index),
    orient: "horizontal",
    left: "center",
    bottom: 0,
    itemWidth: 10,
    itemHeight: 110,
    hoverLink: false,
    text: [shown(max), `${chart.series[0].name}   ${chart.floor === null ? "" : "≤ "}${shown(min)}`],
    textStyle: { color: theme("ink") },
    inRange: { color: [theme("accent-soft"), theme("series-1")] },
  };
}

function rules(chart: Chart, theme: Theme): SeriesOption[] {
  if (!chart.rules.length) return [];
  const data = chart.rules.map((rule) => ({
    [`${rule.axis}Axis`]: rule.value,
    name: rule.label,
    label: { position: rule.axis === "x" ? ("insideMiddleBottom" as const) : ("insideEndTop" as const) },
  }));
  const label = { color: theme("muted"), formatter: ({ name }: { name: string }) => name };
  const markLine = { data, label, silent: true, symbol: "none", precision: 6, lineStyle: { color: theme("muted"), type: "dashed" as const } };
  return [{ type: "line", data: [], markLine }];
}

/** An element, not HTML: users' text stays text, and no style attribute is parsed. */
function tip(chart: Chart, hovered: { seriesIndex?: number; dataIndex: number }[]): HTMLElement {
  const [value, place] = valueSide(chart) === "y" ? (["y", "x"] as const) : (["x", "y"] as const);
  const lines = hovered.flatMap(({ seriesIndex, dataIndex: i }) => {
    const series = chart.series[seriesIndex!];
    if (!series) return [];
    const range = series.low?.[i] != null ? `${shown(series.low[i])} to ${shown(series.high?.[i])}` : "";
    const name = chart.series.length > 1 ? `${series.name}, ` : "";
    return [
      String(series.labels?.[i] ?? ""),
      `${titled(chart[place])}: ${chart.kind === "histogram" ? range : shown(series[place][i])}`,
      `${name}${titled(chart[value])}: ${shown(series[value][i])}${range && chart.kind !== "histogram" ? ` (${range})` : ""}`,
      series.value ? `${series.name}: ${shown(series.value[i])}` : "",
    ];
  });
  return Object.assign(document.createElement("div"), { className: "chart-tip", textContent: [...new Set(lines)].filter(Boolean).join("\n") });
}
