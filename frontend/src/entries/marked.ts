// A text, a picture or a video on each `<div data-marked="id of a json_script">`. With a question, it shows everyone's
// answers, and the workbench's widget writes the right one into an input.
import { OVERLAYS, type Row } from "../marked/overlays";
import { byId, div, el, readJson } from "../workbench/dom";
import { Form } from "../workbench/form";
import { Keys } from "../workbench/keys";
import type { Question, Unit } from "../workbench/types";

interface Figure {
  unit: Unit;
  question?: Question;
  rows: Row[];
  edit: string;
}

async function mount(host: HTMLElement): Promise<void> {
  const { unit, question, rows, edit } = readJson<Figure>(host.dataset.marked!);
  const stage = div("tried");
  const keys = new Keys(host);
  const input = byId<HTMLInputElement>(edit);
  const changed = () => (input.value = JSON.stringify(form.answers()[question!.name] ?? null));
  const form = new Form(stage, question ? [question] : [], { keys, used() {}, changed });
  host.classList.add("bench", "marked");
  host.replaceChildren(stage);
  if (!question) return form.show(unit, {});

  const show = async (answer: unknown) => {
    for (const old of host.querySelectorAll(".overlay")) old.remove();
    await form.show(unit, { [question.name]: answer });
    changed();
    return OVERLAYS[unit.medium](form.viewer as never, rows);
  };
  let overlay = await show(JSON.parse(input.value || "null"));
  if (rows.length) stage.querySelector(".viewer")!.append(overlay.key);
  host.append(
    el("details", {}, el("summary", { className: "hint" }, "Keys, once the figure has the focus"), keys.list()),
  );

  host.parentElement!.querySelectorAll("tbody tr").forEach((line, at) => {
    const onclick = async () => (overlay = await show(rows[at].answer));
    const ariaLabel = `Use this: ${rows[at].label}`;
    line.lastElementChild!.append(el("button", { type: "button", className: "link", ariaLabel, onclick }, "Use this"));
    for (const type of ["pointerenter", "focusin"]) line.addEventListener(type, () => overlay.point(at));
    for (const type of ["pointerleave", "focusout"]) line.addEventListener(type, () => overlay.point());
  });
}

document.querySelectorAll<HTMLElement>("[data-marked]").forEach(mount);
