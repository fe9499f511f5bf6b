/** The parts of work.html around the unit: buttons, messages and dialogs. */
import { byId, el, write } from "./dom";
import type { Keys } from "./keys";
import type { Obstacle } from "./server";
import type { Assignment, Feedback } from "./types";

/** A wait shorter than this is not shown. */
const BLINK_MS = 250;

export interface Actions {
  submit(event: KeyboardEvent | MouseEvent): void;
  back(): void;
  resume(): void;
  skip(reason: string, badData: boolean): void;
  briefed(): void;
}

export class Page {
  readonly unit = byId("unit");
  private readonly buttons: Record<"back" | "skip" | "flag" | "resume" | "submit", HTMLButtonElement>;
  private readonly briefing: HTMLButtonElement;
  private dimming?: number;

  constructor(
    private readonly keys: Keys,
    private readonly actions: Actions,
  ) {
    this.buttons = {
      submit: keys.button("Submit", ["Enter", "Ctrl+Enter"], "Submit and go on", actions.submit),
      back: keys.button(
        "Back",
        ["U"],
        "Go back and correct your previous answer",
        () => this.buttons.back.hidden || actions.back(),
      ),
      skip: keys.button("Skip", ["K"], "Skip this one, with a reason", () => this.askWhy(false)),
      flag: keys.button("Flag bad data", ["F"], "Report that the data is wrong, and skip it", () => this.askWhy(true)),
      resume: keys.button(
        "Leave unchanged",
        [],
        "Keep your earlier answer and return to where you were",
        actions.resume,
      ),
    };
    const { back, skip, flag, resume, submit } = this.buttons;
    submit.className = "primary";
    back.hidden = document.body.dataset.purpose === "practice"; // Its gold has been shown, so the answer is final.
    byId("leave").append(back, skip, flag, resume);
    byId("go-on").append(submit);

    this.briefing = keys.button("Instructions", ["H"], "Show or hide the instructions", () =>
      this.brief(Boolean(byId("briefing").hidden)),
    );
    byId("help").prepend(
      this.briefing,
      keys.button("Keys", ["?"], "List the keys", () => this.listKeys()),
    );
    byId("briefed").onclick = () => this.brief(false);
    byId("look-again").onclick = actions.resume;
  }

  brief(open: boolean): void {
    byId("briefing").hidden = !open;
    this.briefing.ariaExpanded = String(open);
    if (!open) this.actions.briefed();
  }

  say(message: string, tone: "good" | "bad" | "" = ""): void {
    byId("status").dataset.tone = tone;
    write(byId("status"), message);
  }

  showProgress(done: number): void {
    write(byId("done"), `${done.toLocaleString("en")} done`);
  }

  showObstacle(obstacle: Obstacle | null): void {
    byId("no-connection").hidden = obstacle !== "connection";
    byId("no-login").hidden = obstacle !== "login";
  }

  /** While the server is being asked, nothing can change what it was sent. */
  setBusy(busy: boolean): void {
    this.keys.enabled = !busy;
    document.body.ariaBusy = String(busy);
    clearTimeout(this.dimming);
    if (busy) this.dimming = setTimeout(() => (this.unit.inert = true), BLINK_MS);
    else this.unit.inert = false;
  }

  showAssignment({ id, answers, comment, previous, unit }: Assignment, revisiting: boolean): void {
    const { back, skip, flag, resume, submit } = this.buttons;
    this.unit.dataset.assignment = id;
    this.unit.hidden = submit.hidden = false;
    byId("nothing").hidden = byId("feedback").hidden = true;
    byId("comment").hidden = !comment;
    write(byId("comment-text"), comment);
    back.disabled = !previous;
    skip.hidden = flag.hidden = answers !== null || unit.medium === "none";
    resume.hidden = !revisiting;
    submit.firstChild!.textContent = answers ? "Save correction" : "Submit";
  }

  showNothing(message: string, canGoBack: boolean): void {
    const { back, skip, flag, resume, submit } = this.buttons;
    delete this.unit.dataset.assignment;
    this.unit.hidden = skip.hidden = flag.hidden = resume.hidden = submit.hidden = true;
    byId("comment").hidden = byId("feedback").hidden = true;
    byId("nothing").hidden = false;
    write(byId("nothing-text"), message);
    back.disabled = !canGoBack;
  }

  showFeedback({ note, score }: Feedback): void {
    const { back, skip, flag, resume, submit } = this.buttons;
    const verdict =
      score === null ? "Compare your answer with the expert's." : `Your score: ${Math.round(100 * score)}%.`;
    byId("feedback").replaceChildren(el("strong", {}, verdict), note && ` The expert's note: ${note}`);
    byId("feedback").hidden = false;
    back.disabled = skip.hidden = flag.hidden = resume.hidden = true;
    submit.firstChild!.textContent = "Continue";
  }

  private listKeys(): void {
    byId("key-list").replaceChildren(this.keys.list());
    byId<HTMLDialogElement>("keys").showModal();
  }

  private askWhy(badData: boolean): void {
    if (this.buttons.skip.hidden) return;
    const dialog = byId<HTMLDialogElement>(badData ? "flag" : "skip");
    const form = dialog.querySelector("form")!;
    form.reset();
    form.querySelector<HTMLElement>("[data-cancel]")!.onclick = () => dialog.close();
    form.onsubmit = () => this.actions.skip([...new FormData(form).values()].filter(Boolean).join(": "), badData);
    dialog.showModal();
  }
}
