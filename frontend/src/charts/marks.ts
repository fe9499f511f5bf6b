// What is drawn for each series: its line, bars, points or cells, and its band or error bars.
import type { CustomSeriesOption, CustomSeriesRenderItem, SeriesOption } from "echarts";
import { type Chart, type Series, valueSide } from "./spec";
import type { Theme } from "./theme";

const SYMBOLS = ["circle", "rect", "triangle", "diamond"];
const COLOURS = 7;
/** Past this many points, a scatter is drawn as one path, and a line has no symbols. */
const MANY = { scatter: 500, line: 60 };
const BAR_GAP = "10%";

const kindOf = (chart: Chart, series: Series) => series.kind ?? chart.kind;
const peers = (chart: Chart, series: Series) => chart.series.filter((each) => kindOf(chart, each) === kindOf(chart, series));

function points(chart: Chart, series: Series) {
  const at = (side: "x" | "y", i: number) => (chart[side].scale === "category" ? String(series[side][i]) : series[side][i]);
  return series.x.map((_, i) => [at("x", i), at("y", i), ...(series.value ? [series.value[i]] : [])]);
}

export function colourOf(series: Series, index: number, theme: Theme) {
  return theme(`series-${(((series.colour ?? index + 1) - 1) % COLOURS) + 1}`);
}

export function mark(chart: Chart, series: Series, color: string, theme: Theme): SeriesOption {
  const data = points(chart, series) as never;
  const cursor = series.links || chart.x.select || chart.y.select ? "pointer" : "default";
  const select = { itemStyle: { borderColor: theme("ink"), borderWidth: 2 } };
  const selectedMode = chart.x.select || chart.y.select ? ("multiple" as const) : false;
  const common = { name: series.name, data, color, cursor, select, selectedMode };
  const symbol = SYMBOLS[peers(chart, series).indexOf(series) % SYMBOLS.length];
  switch (kindOf(chart, series)) {
    case "line": {
      const lineStyle = { width: 2, type: series.dashed ? ("dashed" as const) : ("solid" as const) };
      return { ...common, type: "line", symbol, symbolSize: 6, showSymbol: series.x.length <= MANY.line, lineStyle };
    }
    case "scatter": {
      const large = series.x.length > MANY.scatter;
      const itemStyle = { opacity: large ? 0.6 : 0.85 };
      return { ...common, type: "scatter", symbol, symbolSize: large ? 5 : 9, large, largeThreshold: 0, itemStyle, z: 4 };
    }
    case "bar":
      return { ...common, type: "bar", barGap: BAR_GAP, barCategoryGap: "30%", barMaxWidth: 48 };
    case "heat":
      return { ...common, type: "heatmap", itemStyle: { borderColor: theme("surface"), borderWidth: 1 } };
    case "histogram":
      return { ...common, type: "custom", renderItem: bin(series, color, theme), encode: { x: 0, y: 1 } };
  }
}

const bin =
  (series: Series, fill: string, theme: Theme): CustomSeriesRenderItem =>
  ({ dataIndex }, api) => {
    const [x, y] = api.coord([series.low![dataIndex]!, series.y[dataIndex] as number]);
    const [right, base] = api.coord([series.high![dataIndex]!, 0]);
    return { type: "rect", shape: { x, y, width: right - x, height: base - y }, style: { fill, stroke: theme("surface") } };
  };

/** The band or error bars, if the series has them. They share its name, so the legend hides them together. */
export function spread(chart: Chart, series: Series, color: string, theme: Theme): CustomSeriesOption[] {
  const { low, high } = series;
  const kind = kindOf(chart, series);
  if (!low || !high || kind === "histogram") return [];
  const upright = valueSide(chart) === "y";
  const data = points(chart, series)
    .map((point, i) => [point[upright ? 0 : 1], low[i], high[i]] as number[])
    .filter((row) => !row.includes(null as never));
  const renderItem: CustomSeriesRenderItem = ({ dataIndexInside }, api) => {
    const end = (row: number[], edge: number) => api.coord(upright ? [row[0], row[edge]] : [row[edge], row[0]]);
    if (kind === "line") {
      if (dataIndexInside > 0) return null;
      const outline = [...data.map((row) => end(row, 1)), ...data.map((row) => end(row, 2)).reverse()];
      return { type: "polygon", shape: { points: outline }, style: { fill: color, opacity: 0.16 } };
    }
    const bars = peers(chart, series);
    const layout = { count: bars.length, barGap: BAR_GAP, barCategoryGap: "30%", barMaxWidth: 48 };
    const shift = (kind === "bar" && api.barLayout(layout)?.[bars.indexOf(series)].offsetCenter) || 0;
    const across = ([x, y]: number[], by: number) => (upright ? [x + shift + by, y] : [x, y + shift + by]);
    const [from, to] = [1, 2].map((edge) => end(data[dataIndexInside], edge));
    const whisker = [across(from, -3), across(from, 3), across(from, 0), across(to, 0), across(to, -3), across(to, 3)];
    const stroke = kind === "bar" ? theme("ink") : color;
    return { type: "polyline", shape: { points: whisker }, style: { stroke, fill: "none", lineWidth: 1.2 } };
  };
  const encode = upright ? { x: 0, y: [1, 2] } : { y: 0, x: [1, 2] };
  const z = kind === "line" ? 1 : 3;
  return [{ type: "custom", name: series.name, color, data, encode, renderItem, z, clip: true, silent: true, tooltip: { show: false } }];
}
