// Links and selection. A selection goes into the URL, and the server filters the page's tables and charts by it.
import type { EChartsType } from "echarts/core";
import { type Axis, type Chart, SIDES, type Side } from "./spec";
import type { Theme } from "./theme";

const current = () => new URLSearchParams(location.search);
const suffixes = { category: [""], time: ["_after", "_before"], number: ["_min", "_max"], log: ["_min", "_max"] };
const parameters = (axis: Axis) => (axis.select ? suffixes[axis.scale].map((suffix) => axis.select + suffix) : []);
const allParameters = (chart: Chart) => SIDES.flatMap((side) => parameters(chart[side]));
const dragged = (chart: Chart) => SIDES.filter((side) => chart[side].select && chart[side].scale !== "category");

export const hasSelection = (chart: Chart) => allParameters(chart).some((name) => current().get(name));

export function select(chart: Chart, values: [name: string, value: string][]) {
  const query = current();
  for (const name of [...allParameters(chart), "page"]) query.delete(name);
  for (const [name, value] of values) query.set(name, value);
  location.search = query.toString();
}

export function listen(plot: EChartsType, chart: Chart) {
  const open = (seriesIndex: number, i: number) => {
    const series = chart.series[seriesIndex];
    const link = series?.links?.[i];
    if (link) return /^https?:$/.test(new URL(link, location.href).protocol) && location.assign(link);
    const values = SIDES.filter((side) => series && chart[side].select).flatMap((side): [string, string][] => {
      const [name, other] = parameters(chart[side]);
      if (!other) return [[name, String(series.keys?.[i] ?? series[side][i])]];
      return chart.kind === "histogram" ? [[name, rounded(series.low![i]!)], [other, rounded(series.high![i]!)]] : [];
    });
    if (values.length) select(chart, values.every(([name, value]) => current().get(name) === value) ? [] : values);
  };
  plot.on("click", ({ seriesIndex, dataIndex }) => void open(seriesIndex!, dataIndex));
  plot.on("brushEnd", (event) => {
    const [area] = (event as { areas: { coordRange: number[] | number[][] }[] }).areas;
    if (!area) return;
    const edges = area.coordRange.flat();
    const sides = dragged(chart);
    select(chart, sides.flatMap((side, i) => parameters(chart[side]).map((name, j): [string, string] => [name, written(chart[side], edges[2 * i + j])])));
  });
}

const rounded = (value: number) => String(Number(value.toPrecision(6)));
// The Swedish locale writes dates as ISO 8601 does.
const written = (axis: Axis, value: number) => (axis.scale === "time" ? new Date(value).toLocaleDateString("sv") : rounded(value));

/** Shows what the URL selects, and lets the user drag a new selection. */
export function showSelection(plot: EChartsType, chart: Chart, theme: Theme) {
  for (const side of SIDES.filter((side) => chart[side].scale === "category" && current().get(chart[side].select))) {
    const chosen = current().get(chart[side].select);
    chart.series.forEach((series, seriesIndex) => {
      const dataIndex = (series.keys ?? series[side]).flatMap((key, i) => (String(key) === chosen ? [i] : []));
      plot.dispatchAction({ type: "select", seriesIndex, dataIndex });
    });
  }
  const sides = dragged(chart);
  if (!sides.length) return;
  const brushType = sides.length === 2 ? "rect" : `line${sides[0].toUpperCase()}`;
  const brushStyle = { color: theme("accent"), opacity: 0.18, borderWidth: 0 };
  plot.setOption({ brush: { xAxisIndex: 0, yAxisIndex: 0, seriesIndex: [], transformable: false, z: 5, brushStyle } });
  // On a touch screen a drag must still scroll the page.
  if (!matchMedia("(pointer: coarse)").matches) plot.dispatchAction({ type: "takeGlobalCursor", key: "brush", brushOption: { brushType } });
  const ranges = sides.map((side) => selected(chart, side));
  if (ranges.flat().every(Number.isFinite)) {
    plot.dispatchAction({ type: "brush", areas: [{ brushType, xAxisIndex: 0, yAxisIndex: 0, coordRange: ranges.length === 2 ? ranges : ranges[0] }] });
  }
}

function selected(chart: Chart, side: Side) {
  const values = parameters(chart[side]).map((name) => current().get(name) ?? "");
  return values.map((value, end) => (chart[side].scale === "time" ? Date.parse(`${value}T${end ? "23:59" : "00:00"}`) : parseFloat(value)));
}
