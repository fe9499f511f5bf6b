// A chart as a file: SVG in the light colours at a fixed size, or its numbers as CSV.
import { init } from "echarts/core";
import { height, option } from "./option";
import { type Cell, type Chart, titled } from "./spec";
import { paperTheme } from "./theme";

const PAPER_WIDTH = 680;

export function saveSvg(chart: Chart) {
  const plot = init(null, null, { renderer: "svg", ssr: true, width: PAPER_WIDTH, height: height(chart) + 40 });
  const theme = paperTheme();
  plot.setOption({ ...option(chart, theme, PAPER_WIDTH), backgroundColor: theme("surface") });
  const svg = plot.getZr().painter as unknown as { renderToString(options: object): string };
  save(chart, "svg", "image/svg+xml", svg.renderToString({ cssAnimation: false, cssEmphasis: false }));
  plot.dispose();
}

export function saveCsv(chart: Chart) {
  const all = { labels: "Label", x: titled(chart.x), y: titled(chart.y), low: "Low", high: "High", value: "Value" };
  const columns = (Object.keys(all) as (keyof typeof all)[]).filter((key) => chart.series.some((series) => series[key]));
  const rows = chart.series.flatMap((series) => series.x.map((_, i) => [series.name, ...columns.map((key) => series[key]?.[i] ?? null)]));
  const text = [["Series", ...columns.map((key) => all[key])], ...rows].map((row) => `${row.map(cell).join(",")}\n`);
  // The byte order mark tells Excel that the file is UTF-8.
  save(chart, "csv", "text/csv", `\ufeff${text.join("")}`);
}

/** An apostrophe keeps text that starts like a formula from being run by a spreadsheet. */
function cell(value: Cell) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

function save(chart: Chart, extension: string, type: string, content: string) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  const name = chart.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "chart";
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
