import { VIEWERS } from "../viewers";
import { WIDGETS } from "../widgets";
import { div, el } from "./dom";
import type { Answers, Bench, Question, Unit, Viewer, Widget } from "./types";

async function fetchPart<Mount>(parts: Record<string, () => Promise<{ mount: Mount }>>, name: string): Promise<Mount> {
  if (!(name in parts)) throw new Error(`The workbench cannot show “${name}”. Please tell the project's researcher.`);
  return (await parts[name]()).mount;
}

/** A unit's viewer with a widget for each question. They are built once and reused from unit to unit. */
export class Form {
  private medium?: string;
  private viewer?: Viewer;
  private fields: { question: Question; widget: Widget }[] = [];
  private readonly pageKeys: number;

  constructor(
    private readonly host: HTMLElement,
    private readonly questions: Question[],
    private readonly bench: Bench,
  ) {
    this.pageKeys = bench.keys.shortcuts.length;
  }

  async show(unit: Unit, answers: Answers): Promise<void> {
    if (unit.medium !== this.medium) await this.build(unit.medium);
    this.viewer?.show(unit);
    for (const { question, widget } of this.fields) widget.load(answers[question.name] ?? undefined);
  }

  answers(): Answers {
    const pairs = this.fields.map(({ question, widget }) => [question.name, widget.value()]);
    return Object.fromEntries(pairs.filter(([, answer]) => answer !== undefined));
  }

  /** Go to the first question that still needs an answer, and say what it needs. */
  findMissing(): string | undefined {
    const field = this.fields.find(({ question, widget }) => !question.optional && widget.value() === undefined);
    field?.widget.focus();
    return field && (this.fields.length > 1 ? `“${field.question.prompt}” ` : "") + field.widget.advice;
  }

  reveal(gold: Answers): void {
    for (const { question, widget } of this.fields) widget.reveal(gold[question.name] ?? undefined);
  }

  focus(): void {
    (this.viewer?.focus ? this.viewer : this.fields[0].widget).focus?.();
  }

  private async build(medium: string): Promise<void> {
    const [mountViewer, mountWidgets] = await Promise.all([
      fetchPart(VIEWERS, medium),
      Promise.all(this.questions.map(({ kind }) => fetchPart(WIDGETS, kind))),
    ]);
    const stage = div("viewer");
    const hosts = this.questions.map(() => el("fieldset", { className: "question" }));
    this.host.dataset.medium = medium;
    this.host.replaceChildren(stage, div("questions", ...hosts));
    this.bench.keys.shortcuts.length = this.pageKeys;
    const viewer = (this.viewer = mountViewer(stage, this.bench));
    this.fields = this.questions.map((question, at) => {
      hosts[at].append(el("legend", {}, question.prompt, question.optional ? el("small", {}, " (optional)") : ""));
      return { question, widget: mountWidgets[at](hosts[at], question, this.bench, viewer) };
    });
    this.medium = medium;
  }
}
