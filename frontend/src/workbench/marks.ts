import type { Range } from "./types";

/** An empty list marks nothing, as in "idle all day"; `undefined` is no answer yet. */
export type Answer<Item = Range> = readonly Item[] | undefined;

/** The answer to one question, with its history. */
export class Marks<Item = Range> {
  answer: Answer<Item>;
  /** The expected answer, once a practice unit has been answered. */
  gold: Answer<Item>;
  locked = false;
  private past: Answer<Item>[] = [];
  private future: Answer<Item>[] = [];

  constructor(private readonly onChange: () => void) {}

  get ranges(): readonly Item[] {
    return this.answer ?? [];
  }

  get idle(): boolean {
    return this.answer?.length === 0;
  }

  get canUndo(): boolean {
    return !this.locked && this.past.length > 0;
  }

  get canRedo(): boolean {
    return !this.locked && this.future.length > 0;
  }

  reset(answer: Answer<Item>): void {
    Object.assign(this, { answer, gold: undefined, locked: false, past: [], future: [] });
  }

  /** Tells whether that changed anything. */
  set(answer: Answer<Item>): boolean {
    if (this.locked || JSON.stringify(answer) === JSON.stringify(this.answer)) return false;
    this.future = [];
    this.move(answer, this.past);
    return true;
  }

  undo(): boolean {
    return this.canUndo && this.move(this.past.pop(), this.future);
  }

  redo(): boolean {
    return this.canRedo && this.move(this.future.pop(), this.past);
  }

  private move(answer: Answer<Item>, history: Answer<Item>[]): true {
    history.push(this.answer);
    this.answer = answer;
    this.onChange();
    return true;
  }
}
