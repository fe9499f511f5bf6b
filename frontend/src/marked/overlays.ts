/** Everyone's answers, drawn on the unit. */
import type { ImageViewer } from "../viewers/image";
import { outline } from "../viewers/image/outline";
import type { TextViewer } from "../viewers/text";
import type { VideoViewer } from "../viewers/video";
import { div, el } from "../workbench/dom";
import type { Box, Ranges } from "../workbench/types";

export interface Row<Answer = never> {
  label: string;
  answer: Answer;
  tone: "gold" | "consensus" | "answer" | "excluded";
}

interface Overlay {
  /** Single out a row, or none. */
  point(row?: number): void;
  key: HTMLElement;
}

const key = (...parts: (Node | string)[]) => el("p", { className: "hint media-bar" }, ...parts);
const swatch = (tone: string, text: string) => el("span", { className: `swatch ${tone}` }, text);

function words({ pieces, elements }: TextViewer, rows: Row<Ranges>[]): Overlay {
  const marks = (ranges: Ranges, at: number) =>
    ranges.some(([from, to]) => from < pieces[at].end && pieces[at].start < to);
  const voters = rows.filter(({ tone }) => tone === "answer");
  elements.forEach((element, at) => {
    const votes = voters.filter(({ answer }) => marks(answer, at)).length;
    if (!votes) return;
    element.classList.add("voted");
    element.style.setProperty("--share", String(votes / voters.length));
    element.title = `Marked by ${votes} of ${voters.length}`;
  });
  return {
    key: key(swatch("consensus", "Workers' marks, darker for more"), swatch("answer", "The right answer")),
    point: (row) =>
      elements.forEach(({ classList }, at) =>
        classList.toggle("pointed", row !== undefined && marks(rows[row].answer, at)),
      ),
  };
}

function boxes({ sheet }: ImageViewer, rows: Row<Box[]>[]): Overlay {
  const looks = { gold: "gold", consensus: "consensus", answer: "voter faint", excluded: "excluded faint" };
  const layers = rows.map(({ label, answer, tone }) =>
    div("overlay", ...answer.map(({ box, name }) => outline(box, looks[tone], `${label} ${name ?? ""}`))),
  );
  sheet.querySelector("img")!.after(...layers.toReversed());
  return {
    key: key(
      swatch("gold", "Gold"),
      swatch("consensus", "Consensus"),
      swatch("voter", "Workers"),
      swatch("answer", "The right answer"),
    ),
    point(row) {
      sheet.classList.toggle("pointing", row !== undefined);
      layers.forEach((layer, at) => layer.classList.toggle("pointed", at === row));
    },
  };
}

function stretches(viewer: VideoViewer, rows: Row<Ranges>[]): Overlay {
  const lanes = rows.map(({ label, answer, tone }) =>
    div("lane overlay", ...answer.map((range) => viewer.band(range, `band ${tone}`)), el("bdi", {}, label)),
  );
  viewer.timeline.append(...lanes);
  return {
    key: key("The first lane holds the right answer."),
    point: (row) => lanes.forEach((lane, at) => lane.classList.toggle("pointed", at === row)),
  };
}

export const OVERLAYS: Record<string, (viewer: never, rows: Row[]) => Overlay> = {
  text: words,
  image: boxes,
  video: stretches,
};
