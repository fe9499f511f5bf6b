/** The controls for one question. They write straight into it. */
import { div, el } from "../workbench/dom";
import type { Question } from "../workbench/types";

export type Kinds = Record<string, { media: string[]; settings: string[] }>;

export interface Draft {
  questions: Question[];
  kinds: Kinds;
  medium(): string;
  needs(): string[];
  /** Draw the cards anew, and put the focus on this control of this question. */
  rebuild(question?: Question, control?: string): void;
}

const KIND_NAMES: Record<string, string> = {
  choice: "Choice of options",
  spans: "Spans of words",
  boxes: "Boxes on the picture",
  tags: "Tags in own words",
  intervals: "Intervals of time",
};

function field(label: string, control: HTMLElement, help = ""): HTMLElement {
  control.ariaLabel = control.dataset.control = label;
  return div("field", el("label", {}, el("span", {}, label), control), help && el("small", {}, help));
}

function select(choices: [value: string, text: string][], value: string, pick: (value: string) => void) {
  const control = el("select", {}, ...choices.map(([each, text]) => el("option", { value: each }, text)));
  control.value = value;
  control.oninput = () => pick(control.value);
  return control;
}

function tick(label: string, checked: boolean, set: (checked: boolean) => void): HTMLElement {
  const box = el("input", { type: "checkbox", checked, oninput: () => set(box.checked) });
  return el("label", {}, box, " ", label);
}

/** What is picked but no longer an option stays in the list, so that it can be unticked. */
function someOf(legend: string, options: string[], picked: string[], set: (picked: string[]) => void): HTMLElement {
  const all = [...new Set([...options, ...picked])];
  const boxes = all.map((option) =>
    tick(option, picked.includes(option), (on) =>
      set((picked = all.filter((each) => (each === option ? on : picked.includes(each))))),
    ),
  );
  return el("fieldset", { className: "field" }, el("legend", {}, legend), div("options", ...boxes));
}

function optionsField(question: Question): HTMLElement {
  const isChoice = question.kind === "choice";
  const hints = new Map(Object.entries(question.hints ?? {}));
  const lines = (question.options ?? []).map((each) => (hints.has(each) ? `${each} | ${hints.get(each)}` : each));
  const area = el("textarea", {
    rows: Math.min(lines.length + 2, 10),
    value: lines.join("\n"),
    dir: "auto",
    wrap: "off",
  });
  area.oninput = () => {
    const rows = area.value
      .split("\n")
      .map((line) =>
        [line.split("|")[0], line.split("|").slice(1).join("|")].map((part) => part.trim().replace(/\s+/g, " ")),
      )
      .filter(([option]) => option);
    const hinted = rows.filter(([, hint]) => hint && isChoice);
    question.options = rows.length || isChoice ? rows.map(([option]) => option) : undefined;
    question.hints = hinted.length ? Object.fromEntries(hinted) : undefined;
  };
  return isChoice
    ? field("Options", area, "One a line. A hint may follow a bar: treats | One cures the other.")
    : field("Names to pick from", area, "One a line, or none. With these, boxes agree only if their names do.");
}

function changeKind(question: Question, kind: string, draft: Draft): void {
  for (const setting of draft.kinds[question.kind].settings) delete question[setting as "options"];
  Object.assign(question, { kind }, kind === "choice" && { options: ["yes", "no"] });
  draft.rebuild(question, "Kind");
}

/** The parts that list other questions or options, and so change as those are typed. */
function dependentParts(question: Question, draft: Draft): (HTMLElement | string)[] {
  const { when, many, alone = [], options = [] } = question;
  const earlier = draft.questions.slice(0, draft.questions.indexOf(question)).filter(({ kind }) => kind === "choice");
  const optionsOf = (name: string) => earlier.find((each) => each.name === name)?.options ?? [];
  const names = [...new Set([...earlier.map(({ name }) => name), ...(when ? [when.question] : [])])];
  const asked = select(
    [["", "Always"], ...names.map((name): [string, string] => [name, `Depending on ${name}`])],
    when?.question ?? "",
    (name) => {
      question.when = name ? { question: name, is: optionsOf(name).slice(0, 1) } : undefined;
      draft.rebuild(question, "Asked");
    },
  );
  const starts = [...new Set(["", ...draft.needs(), question.extends ?? ""])];
  const start = select(
    starts.map((name) => [name, name || "Nothing"]),
    question.extends ?? "",
    (name) => (question.extends = name || undefined),
  );
  return [
    many
      ? someOf(
          "Options that rule out all others",
          options,
          alone,
          (some) => (question.alone = some.length ? some : undefined),
        )
      : "",
    question.kind === "spans" && starts.length > 1 ? field("Marking starts from the highlight", start) : "",
    names.length ? field("Asked", asked) : "",
    when ? someOf("When its answer is any of", optionsOf(when.question), when.is, (some) => (when.is = some)) : "",
  ];
}

function order(question: Question, draft: Draft): HTMLElement[] {
  const { questions } = draft;
  const at = questions.indexOf(question);
  const button = (label: string, disabled: boolean, to?: number) => {
    const onclick = () => {
      questions.splice(at, 1);
      if (to !== undefined) questions.splice(to, 0, question);
      draft.rebuild(to === undefined ? questions.at(at - 1) : question, "Prompt");
    };
    return el(
      "button",
      { type: "button", className: "link", ariaLabel: `${label}: question ${at + 1}`, disabled, onclick },
      label,
    );
  };
  return [
    button("Up", !at, at - 1),
    button("Down", at === questions.length - 1, at + 1),
    button("Remove", questions.length < 2),
  ];
}

export function card(question: Question, draft: Draft): { element: HTMLElement; refresh(): void } {
  const prompt = el("input", { value: question.prompt, required: true, dir: "auto" });
  prompt.oninput = () => (question.prompt = prompt.value);
  const name = el("input", { value: question.name, required: true, spellcheck: false });
  // Those that depend on this question follow its name, even while it passes through another's.
  let followers: Question[] = [];
  name.onfocus = () => (followers = draft.questions.filter(({ when }) => when?.question === question.name));
  name.oninput = () => {
    question.name = name.value.trim();
    for (const { when } of followers) when!.question = question.name;
  };
  const kinds = Object.keys(draft.kinds).filter(
    (each) => draft.kinds[each].media.includes(draft.medium()) || each === question.kind,
  );
  const kind = select(
    kinds.map((each) => [each, KIND_NAMES[each] ?? each]),
    question.kind,
    (each) => changeKind(question, each, draft),
  );

  const { settings } = draft.kinds[question.kind];
  const flag = (key: "many" | "named" | "optional" | "nonempty", label: string) =>
    tick(label, Boolean(question[key]), (on) => {
      question[key] = on || undefined;
      if (!question.many) delete question.alone;
      if (key === "many") refresh();
    });
  const flags = div(
    "flags field",
    settings.includes("many") ? flag("many", "Several may be picked") : "",
    settings.includes("named") ? flag("named", "Workers may name boxes freely") : "",
    flag("optional", "May be left out"),
    flag("nonempty", "“Nothing” is no answer"),
  );
  const dependent = el("div");
  const refresh = () => dependent.replaceChildren(...dependentParts(question, draft));
  const title = `Question ${draft.questions.indexOf(question) + 1}`;
  const element = el(
    "section",
    { className: "card", ariaLabel: title },
    div("heading", el("h2", {}, title), ...order(question, draft)),
    field("Prompt", prompt),
    div("pair", field("Kind", kind), field("Name in results", name)),
    settings.includes("options") ? optionsField(question) : "",
    flags,
    dependent,
  );
  refresh();
  return { element, refresh };
}
