import { VIEWERS } from "../viewers";
import { WIDGETS } from "../widgets";
import { div, el } from "./dom";
import { filled } from "./fill";
import type { Answers, Bench, Question, Unit, Viewer, Widget } from "./types";

async function fetchPart<Mount>(parts: Record<string, () => Promise<{ mount: Mount }>>, name: string): Promise<Mount> {
  if (!(name in parts)) throw new Error(`The workbench cannot show “${name}”. Please tell the project's researcher.`);
  return (await parts[name]()).mount;
}

interface Field {
  question: Question;
  host: HTMLElement;
  legend: HTMLElement;
  widget: Widget;
}

/** A unit's viewer with a widget for each question. They are built once and reused from unit to unit. */
export class Form {
  viewer?: Viewer;
  private medium?: string;
  private fields: Field[] = [];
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
    for (const { question, legend, widget } of this.fields) {
      const optional = question.optional ? el("small", {}, " (optional)") : "";
      legend.replaceChildren(...filled(question.prompt, unit.content), optional);
      widget.load(answers[question.name] ?? undefined, unit);
    }
    this.follow();
  }

  /** A question that is no longer asked keeps its answer in case it comes back, but does not give it. */
  answers(): Answers {
    const pairs = this.asked.map(({ question, widget }) => [question.name, widget.value()]);
    return Object.fromEntries(pairs.filter(([, answer]) => answer !== undefined));
  }

  /** Make ready to submit. If a question still needs an answer, go to it and say what it needs. */
  finish(): string | undefined {
    for (const { widget } of this.fields) widget.finish?.();
    const field = this.asked.find(({ question, widget }) => !question.optional && widget.value() === undefined);
    field?.widget.focus();
    return field && (this.fields.length > 1 ? `“${field.legend.textContent}” ` : "") + field.widget.advice;
  }

  /** Also shows the questions that only the expert came to. */
  reveal(gold: Answers): void {
    for (const field of this.fields) {
      const expected = gold[field.question.name] ?? undefined;
      if (expected !== undefined) this.ask(field, true);
      field.widget.reveal(expected);
    }
  }

  focus(): void {
    (this.viewer?.focus ? this.viewer : this.fields[0].widget).focus?.();
  }

  private get asked(): Field[] {
    return this.fields.filter(({ host }) => !host.hidden);
  }

  private ask({ host, widget }: Field, asked: boolean): void {
    if (host.hidden !== asked) return;
    host.hidden = !asked;
    widget.ask?.(asked);
  }

  /** Ask just the questions that the earlier answers lead to. */
  private follow(): void {
    const said = new Map<string, unknown>();
    for (const field of this.fields) {
      const { name, when } = field.question;
      const asked = !when || when.is.some((option) => (said.get(when.question) as string[])?.includes(option));
      this.ask(field, asked);
      if (asked) said.set(name, field.widget.value());
    }
  }

  private async build(medium: string): Promise<void> {
    const widgetOf = ({ kind }: Question) => (`${kind}-${medium}` in WIDGETS ? `${kind}-${medium}` : kind);
    const [mountViewer, mountWidgets] = await Promise.all([
      fetchPart(VIEWERS, medium),
      Promise.all(this.questions.map((question) => fetchPart(WIDGETS, widgetOf(question)))),
    ]);
    const bench: Bench = {
      ...this.bench,
      changed: () => {
        this.follow();
        this.bench.changed();
      },
      advance: (from) => this.asked[this.asked.findIndex(({ host }) => host.contains(from)) + 1]?.widget.focus(),
    };
    const stage = div("viewer");
    const hosts = this.questions.map(() => el("fieldset", { className: "question" }));
    this.host.dataset.medium = medium;
    this.host.replaceChildren(stage, div("questions", ...hosts));
    bench.keys.shortcuts.length = this.pageKeys;
    const viewer = (this.viewer = mountViewer(stage, bench));
    this.fields = this.questions.map((question, at) => {
      const legend = hosts[at].appendChild(el("legend"));
      return { question, host: hosts[at], legend, widget: mountWidgets[at](hosts[at], question, bench, viewer) };
    });
    this.medium = medium;
  }
}
