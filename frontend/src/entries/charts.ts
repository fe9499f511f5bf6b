// Draws every {% chart %} on the page.
import { BarChart, CustomChart, HeatmapChart, LineChart, ScatterChart } from "echarts/charts";
import {
  BrushComponent,
  GridComponent,
  LegendPlainComponent,
  MarkLineComponent,
  TooltipComponent,
  VisualMapContinuousComponent,
} from "echarts/components";
import { init, use } from "echarts/core";
import { SVGRenderer } from "echarts/renderers";
import { saveCsv, saveSvg } from "../charts/download";
import { height, option } from "../charts/option";
import { hasSelection, listen, select, showSelection } from "../charts/selection";
import type { Chart } from "../charts/spec";
import { screenTheme } from "../charts/theme";

use([BarChart, CustomChart, HeatmapChart, LineChart, ScatterChart, SVGRenderer]);
use([BrushComponent, GridComponent, LegendPlainComponent, MarkLineComponent, TooltipComponent, VisualMapContinuousComponent]);

function mount(element: HTMLElement) {
  const figure = element.parentElement!;
  const chart: Chart = JSON.parse(figure.querySelector("script")!.textContent);
  const button = (name: string) => figure.querySelector<HTMLButtonElement>(`button[name=${name}]`)!;
  button("svg").onclick = () => saveSvg(chart);
  button("csv").onclick = () => saveCsv(chart);
  button("clear").onclick = () => select(chart, []);
  button("clear").hidden = !hasSelection(chart);

  element.style.height = `${height(chart)}px`;
  const plot = init(element, null, { renderer: "svg" });
  listen(plot, chart);
  const draw = () => {
    if (!element.clientWidth) return;
    const theme = screenTheme();
    if (plot.getWidth() !== element.clientWidth) plot.resize();
    plot.setOption(option(chart, theme, element.clientWidth), { notMerge: true });
    showSelection(plot, chart, theme);
  };
  // The observer also fires once at the start, and when a hidden chart comes into view.
  new ResizeObserver(draw).observe(element);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
}

document.querySelectorAll<HTMLElement>(".chart-plot").forEach(mount);
