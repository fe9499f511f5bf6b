/** What the server sends, and what the workbench asks of a viewer and a widget. */
import type { Keys } from "./keys";

/** Half-open: the start belongs to it, the end does not. */
export type Range = readonly [start: number, end: number];
export type Ranges = readonly Range[];
export type Watts = readonly (number | null)[];
export type Answers = Record<string, unknown>;

export interface Day {
  date: string;
  start: string;
  /** From which minute on each offset from UTC is in force. */
  clock: [minute: number, offset: number][];
  watts: Watts;
}

export interface Curve {
  channel: string;
  household: string;
  appliance: string;
  day: Day;
  week: Day[];
}

export interface Content {
  text?: string;
  /** In code points, as all positions in a text are. */
  highlights?: { name: string; start: number; end: number }[];
  fields?: Record<string, string>;
  title?: string;
  description?: string;
  width?: number;
  height?: number;
}

/** Left, top, right and bottom, as fractions of the picture. */
export type Edges = readonly [left: number, top: number, right: number, bottom: number];
export interface Box {
  box: Edges;
  name?: string;
}

export interface Unit {
  medium: string;
  length: number;
  gaps: Ranges;
  content: Content;
  /** The address of the picture or video. */
  media?: string;
  curve?: Curve;
}

export interface Question {
  name: string;
  kind: string;
  prompt: string;
  options?: string[];
  many?: boolean;
  alone?: string[];
  hints?: Record<string, string>;
  named?: boolean;
  extends?: string;
  optional?: boolean;
  nonempty?: boolean;
  when?: { question: string; is: string[] };
}

export interface Assignment {
  id: string;
  answers: Answers | null;
  comment: string;
  suggestion: Answers | null;
  previous: string | null;
  unit: Unit;
}

export interface Turn {
  assignment: Assignment | null;
  message: string;
  done: number;
}

export interface Receipt {
  outcome: "counted" | "repeated" | "late";
  message: string;
  feedback_url: string | null;
  next: Turn;
}

export interface Feedback {
  gold: Answers;
  note: string;
  score: number | null;
}

export interface Boot {
  csrf: string;
  worker: number;
  job: { id: number; name: string };
  template: { questions: Question[] };
  urls: Record<"next" | "assignments", string>;
  turn: Turn;
}

/** What a page lends to the viewer and widgets on it. */
export interface Bench {
  keys: Keys;
  used(tool: string): void;
  changed(): void;
  /** Move the focus to the question after this one. */
  advance?(from: HTMLElement): void;
}

export interface Viewer {
  show(unit: Unit): void;
  focus?(): void;
}

export interface Widget<Answer = unknown> {
  /** Start on a new unit. Here and in `value`, `undefined` is no answer, which an empty list is not. */
  load(answer: Answer | undefined, unit: Unit): void;
  /** Earlier answers have brought the question up, or taken it away. */
  ask?(asked: boolean): void;
  value(): Answer | undefined;
  /** Submit was pressed: take in whatever is shown but only half done. */
  finish?(): void;
  /** What to do about a missing answer. */
  readonly advice: string;
  /** Show the expected answer beside the given one, and take no changes until the next `load`. */
  reveal(gold: Answer | undefined): void;
  focus(): void;
}

export type MountViewer = (host: HTMLElement, bench: Bench) => Viewer;
export type MountWidget = (host: HTMLElement, question: Question, bench: Bench, viewer: Viewer) => Widget;
