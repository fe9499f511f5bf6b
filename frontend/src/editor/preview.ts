/** The workbench's own form, on a page that stores nothing. */
import { div, el, write } from "../workbench/dom";
import { Form } from "../workbench/form";
import { Keys } from "../workbench/keys";
import type { Answers, Question, Unit } from "../workbench/types";
import { sample } from "./samples";

export interface Shown {
  medium: string;
  needs: string[];
  instructions_html: string;
  questions: Question[];
  unit: Unit | null;
  unit_name: string | null;
}

export async function preview(shown: Shown): Promise<HTMLElement> {
  const stage = div("tried");
  // The server has made this from Markdown, with any HTML of the user's as text.
  const instructions = el("div", { className: "notice", innerHTML: shown.instructions_html, dir: "auto" });
  const stored = el("pre", { tabIndex: 0 });
  const status = el("span", { role: "status" });
  const source = shown.unit
    ? `On ${shown.unit_name}.`
    : "On a made-up sample, since no unit of the project was found to fit.";
  const bench = div("bench", el("p", { className: "hint" }, `${source} Nothing here is stored.`));
  const keys = new Keys(bench);
  const lines = (answers: Answers) => Object.entries(answers).map(([name, each]) => `${name}: ${JSON.stringify(each)}`);
  const changed = () => {
    write(stored, lines(form.answers()).join("\n") || "Nothing is answered yet.");
    write(status, "");
  };
  const form = new Form(stage, shown.questions, { keys, used() {}, changed });
  await form.show(shown.unit ?? (await sample(shown.medium, shown.needs)), {});
  changed();
  const check = keys.button("Try to submit", [], "Check the answers as the workbench does", () =>
    write(status, form.finish() ?? "This would be accepted."),
  );
  bench.append(
    shown.instructions_html && instructions,
    stage,
    div("media-bar", check, status),
    el("details", {}, el("summary", {}, "The answers as data"), stored),
    el("details", {}, el("summary", {}, "Keys"), keys.list()),
  );
  return bench;
}
