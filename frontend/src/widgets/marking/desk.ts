/** Questions that are answered by marking the unit itself. They share its viewer, and one is marked at a time. */
import { Marks } from "../../workbench/marks";
import type { Bench, Question, Viewer } from "../../workbench/types";

export interface Sheet<Item> {
  readonly question: Question;
  readonly marks: Marks<Item>;
  /** Holds the focus while the keyboard marks. */
  readonly pad: HTMLElement;
  asked: boolean;
  refresh(): void;
}

export abstract class Desk<Item> {
  readonly sheets: Sheet<Item>[] = [];
  active?: Sheet<Item>;

  constructor(readonly bench: Bench) {
    const { keys } = bench;
    keys.bind(["N"], "Answer that there is nothing to mark", () => this.toggleNothing());
    keys.bind(["C"], "Remove every mark", () => this.edit("clear", undefined));
    keys.bind(["Ctrl+Z"], "Undo", () => this.travel("undo"));
    keys.bind(["Ctrl+Y", "Ctrl+Shift+Z"], "Redo", () => this.travel("redo"));
  }

  /** Draw the marks on the viewer. */
  protected abstract draw(): void;
  /** Drop whatever is half done. */
  protected abstract release(): void;

  get items(): readonly Item[] {
    return this.active?.marks.ranges ?? [];
  }

  get editable(): boolean {
    return this.active !== undefined && !this.active.marks.locked;
  }

  refresh(): void {
    for (const sheet of this.sheets) sheet.refresh();
    this.draw();
  }

  /** Without a sheet, the first that waits for an answer. */
  turnTo(sheet?: Sheet<Item>): void {
    const asked = this.sheets.filter((each) => each.asked);
    this.active = sheet ?? asked.find(({ marks }) => !marks.answer) ?? asked[0];
    this.release();
    this.refresh();
  }

  focus(): void {
    this.active?.pad.focus({ preventScroll: true });
  }

  /** Removing the last mark leaves the question unanswered: only "Nothing to mark" says that there is none. */
  edit(tool: string, items: readonly Item[] | undefined): void {
    const marks = this.active?.marks;
    if (marks?.set(items?.length || (items && marks.idle) ? items : undefined)) this.bench.used(tool);
    if (!items) this.release();
    this.refresh();
  }

  toggleNothing(): void {
    const sheet = this.active;
    if (!sheet || sheet.question.nonempty || !sheet.marks.set(sheet.marks.idle ? undefined : [])) return;
    this.bench.used("nothing");
    this.turnTo(sheet);
    if (sheet.marks.idle) this.bench.advance?.(sheet.pad);
  }

  travel(way: "undo" | "redo"): void {
    if (this.active?.marks[way]()) this.bench.used(way);
    this.turnTo(this.active);
  }
}

const desks = new WeakMap<Viewer, unknown>();

/** The viewer's one desk, made when the first question asks for it. */
export function deskOf<Made>(viewer: Viewer, make: () => Made): Made {
  if (!desks.has(viewer)) desks.set(viewer, make());
  return desks.get(viewer) as Made;
}
