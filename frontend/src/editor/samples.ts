/** Made-up units, for previewing a template in a project that has none that fit. */
import type { Unit } from "../workbench/types";

const MEDICAL = "Low dose aspirin lowers the risk of a second heart attack in older patients.";
const NEWS = "The mayor opened a new bridge over the Tagus on Friday, and thousands walked across it.";
const WORDS: Record<string, string> = { term1: "aspirin", term2: "heart attack", event: "opened", entity: "Tagus" };
const FIELDS: Record<string, string> = { relation: "prevents", entity_type: "location" };

function text(needs: string[]): Unit {
  const sentence = needs.some((need) => need.startsWith("term")) ? MEDICAL : NEWS;
  const highlights = needs.flatMap((name) => {
    const start = Object.hasOwn(WORDS, name) ? sentence.indexOf(WORDS[name]) : -1;
    return start < 0 ? [] : { name, start, end: start + WORDS[name].length };
  });
  const fields = { ...Object.fromEntries(needs.map((need) => [need, `[${need}]`])), ...FIELDS };
  return { medium: "text", length: sentence.length, gaps: [], content: { text: sentence, highlights, fields } };
}

function flower(x: number, y: number, colour: string): string {
  const petal = (turn: number) => `<ellipse cy="-38" rx="20" ry="34" fill="${colour}" transform="rotate(${turn})"/>`;
  const bloom = `${[0, 60, 120, 180, 240, 300].map(petal).join("")}<circle r="18" fill="#6b4a1e"/>`;
  return `<g transform="translate(${x} ${y})"><path d="M0 0V600" stroke="#3d7a45" stroke-width="8"/>${bloom}</g>`;
}

function image(): Unit {
  const flowers = flower(180, 260, "#d1495b") + flower(430, 170, "#edae49") + flower(640, 330, "#d1495b");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 600"><path d="M0 0H800V600H0" fill="#dcebf5"/>${flowers}</svg>`;
  const content = { title: "Three flowers", width: 800, height: 600 };
  return { medium: "image", length: 0, gaps: [], content, media: `data:image/svg+xml,${encodeURIComponent(svg)}` };
}

export async function sample(medium: string, needs: string[]): Promise<Unit> {
  if (medium === "curve") return (await import("../quick-start/sample")).SAMPLE;
  if (medium === "text") return text(needs);
  if (medium === "image") return image();
  const content = { title: "A blank half minute", description: "Add a video to the project to see it play here." };
  return { medium, length: 300, gaps: [], content };
}
