import { el } from "./dom";
import type { Content } from "./types";

const PLACEHOLDER = /\{([a-z][a-z0-9_]*)\}/;

/** One of the colours of highlights. A name keeps its colour from unit to unit. */
export const hue = (name: string) => (name === "term2" ? "second" : "first");

function valueOf(name: string, { text = "", highlights = [], fields = {} }: Content): Node | string {
  const own = highlights.filter((each) => each.name === name).sort((a, b) => a.start - b.start);
  if (!own.length) return Object.hasOwn(fields, name) ? el("bdi", {}, fields[name]) : `{${name}}`;
  const points = [...text];
  const words = own.map(({ start, end }) => points.slice(start, end).join(""));
  return el("bdi", { className: `highlight ${hue(name)}` }, words.join(" "));
}

/** The text with each `{name}` replaced by that highlight or field, in its own direction of writing. */
export function filled(text: string, content: Content): (Node | string)[] {
  return text.split(PLACEHOLDER).map((part, at) => (at % 2 ? valueOf(part, content) : part));
}
