import type { Content } from "../../workbench/types";

/** A word, a sign or the space between them, in code points. */
export interface Piece {
  start: number;
  end: number;
  text: string;
  blank: boolean;
  highlights: string[];
}

const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** The text cut at the ends of words, also in scripts without spaces, and at the ends of highlights. */
export function cut({ text = "", highlights = [] }: Content): Piece[] {
  const cuts = new Set([0, ...highlights.flatMap(({ start, end }) => [start, end])]);
  let reached = 0;
  // JavaScript counts an emoji as two, so its own indexes would drift from the server's.
  for (const { segment } of words.segment(text)) cuts.add((reached += [...segment].length));
  const edges = [...cuts].filter((edge) => edge <= reached).sort((a, b) => a - b);
  const points = [...text];
  return edges.slice(1).map((end, at) => {
    const start = edges[at];
    const own = points.slice(start, end).join("");
    const names = highlights.filter((each) => each.start <= start && end <= each.end).map(({ name }) => name);
    return { start, end, text: own, blank: /^[\s\p{Cf}]+$/u.test(own), highlights: names };
  });
}
