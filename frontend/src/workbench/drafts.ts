/** Answers that the server does not have yet, kept in the browser so that they outlast the page. */
import type { Measures } from "./telemetry";
import type { Answers } from "./types";

export interface Draft {
  answers: Answers;
  telemetry: Measures;
  correction: boolean;
  /** Set once Submit is pressed. The draft is then sent, unchanged, until the server replies. */
  key?: string;
}

/** That the instructions have been seen here, and which assignment was answered last. */
type Note = "briefed" | "answered";

/** Storage may be full or turned off. The work goes on without it, and the caller is told. */
function attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export class Drafts {
  private readonly scope: string;

  constructor(worker: number, job: number) {
    this.scope = `cafed:${worker}:${job}:`;
  }

  get(assignment: string): Draft | undefined {
    return attempt((storage) => JSON.parse(storage[`${this.scope}draft:${assignment}`]));
  }

  /** Whether it could be kept. */
  put(assignment: string, draft: Draft): boolean {
    return Boolean(attempt((storage) => (storage[`${this.scope}draft:${assignment}`] = JSON.stringify(draft))));
  }

  drop(assignment: string): void {
    attempt((storage) => storage.removeItem(`${this.scope}draft:${assignment}`));
  }

  assignments(): string[] {
    const prefix = `${this.scope}draft:`;
    const names = attempt(Object.keys) ?? [];
    return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  }

  note(name: Note, value: string): void {
    attempt((storage) => storage.setItem(this.scope + name, value));
  }

  noted(name: Note): string | undefined {
    return attempt((storage) => storage[this.scope + name]);
  }
}

/** A version 4 UUID. `crypto.randomUUID` does not exist on pages served over plain HTTP. */
export function newKey(): string {
  const random = crypto.getRandomValues(new Uint8Array(36));
  const digit = (place: string, at: number) => (place === "y" ? 8 + (random[at] % 4) : random[at] % 16).toString(16);
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, digit);
}
