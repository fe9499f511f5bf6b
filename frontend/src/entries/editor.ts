// A template's form, beside a preview that follows every change. The server checks the draft, as it does on saving.
import { card, type Draft } from "../editor/card";
import { preview, type Shown } from "../editor/preview";
import { send } from "../site/request";
import { byId, readJson, write } from "../workbench/dom";

const PAUSE = 250;
const form = byId<HTMLFormElement>("draft");
const unit = byId<HTMLInputElement>("unit-id");
const control = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
let cards: ReturnType<typeof card>[] = [];

const draft: Draft = {
  questions: readJson("draft-questions"),
  kinds: readJson("kinds"),
  medium: () => control("medium").value,
  needs: () =>
    draft.medium() === "text"
      ? byId<HTMLInputElement>("needed")
          .value.split(/[\s,;{}]+/)
          .filter(Boolean)
      : [],
  rebuild(question, name) {
    cards = draft.questions.map((each) => card(each, draft));
    byId("questions").replaceChildren(...cards.map(({ element }) => element));
    byId("needs-field").hidden = draft.medium() !== "text";
    if (question)
      cards[draft.questions.indexOf(question)].element.querySelector<HTMLElement>(`[data-control="${name}"]`)?.focus();
    changed();
  },
};

let timer = 0;
let asked = 0;

function changed(): void {
  control("questions").value = JSON.stringify(draft.questions);
  control("needs").value = JSON.stringify(draft.needs());
  clearTimeout(timer);
  timer = setTimeout(showPreview, asked ? PAUSE : 0);
}

async function showPreview(): Promise<void> {
  const turn = ++asked;
  const data = new FormData(form);
  data.set("unit", unit.value);
  const { ok, body } = await send("POST", form.dataset.preview!, data);
  const shown = ok && (await preview(body as unknown as Shown));
  if (turn !== asked) return;
  if (shown) byId("preview").replaceChildren(shown);
  byId("preview").classList.toggle("stale", !ok);
  byId("fault").hidden = ok;
  write(byId("fault"), ok ? "" : String(body.detail));
}

form.addEventListener("input", ({ target }) => {
  if (target === control("medium")) return draft.rebuild();
  if ((target as Element).matches("textarea, input:not([type])")) for (const { refresh } of cards) refresh();
  changed();
});
unit.oninput = changed;
byId("add").onclick = () => {
  let number = draft.questions.length + 1;
  while (draft.questions.some(({ name }) => name === `question_${number}`)) number++;
  const question = { name: `question_${number}`, kind: "choice", prompt: "", options: ["yes", "no"] };
  draft.questions.push(question);
  draft.rebuild(question, "Prompt");
};
draft.rebuild();

const state = () => JSON.stringify([...new FormData(form)]);
const loaded = state();
let sent = loaded;
form.addEventListener("submit", () => (sent = state()));
addEventListener("beforeunload", (event) => {
  if (state() !== (form.querySelector(".error") ? loaded : sent)) event.preventDefault();
});
