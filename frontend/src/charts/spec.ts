// A chart as frontend/charts.py describes it.
export type Kind = "line" | "bar" | "scatter" | "histogram" | "heat";
export type Cell = number | string | null;

export interface Axis {
  title: string;
  unit: string;
  scale: "number" | "log" | "category" | "time";
  low: number | null;
  high: number | null;
  whole: boolean;
  select: string;
}

export interface Series {
  name: string;
  x: Cell[];
  y: Cell[];
  low: (number | null)[] | null;
  high: (number | null)[] | null;
  value: (number | null)[] | null;
  labels: Cell[] | null;
  links: (string | null)[] | null;
  keys: Cell[] | null;
  kind: Kind | null;
  colour: number | null;
  dashed: boolean;
}

export interface Chart {
  kind: Kind;
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
  rules: { value: number; label: string; axis: "x" | "y" }[];
  floor: number | null;
}

export const SIDES = ["x", "y"] as const;
export type Side = (typeof SIDES)[number];

export const titled = (axis: Axis) => (axis.unit ? `${axis.title} (${axis.unit})` : axis.title);

export const categories = (chart: Chart, side: Side) => [...new Set(chart.series.flatMap((each) => each[side].map(String)))];

/** The axis along which a series' values, and so its band or error bars, are read. */
export const valueSide = (chart: Chart): Side => (chart.y.scale === "category" ? "x" : "y");
