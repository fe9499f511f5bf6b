/** One sitting: from unit to unit, with nothing lost on the way. */
import { type Draft, Drafts, newKey } from "./drafts";
import { Form } from "./form";
import { Keys } from "./keys";
import { Page } from "./page";
import { Refused, Server } from "./server";
import { Telemetry } from "./telemetry";
import type { Assignment, Boot, Feedback, Receipt, Turn } from "./types";

export class Session {
  private readonly telemetry = new Telemetry();
  private readonly drafts: Drafts;
  private readonly page: Page;
  private readonly form: Form;
  private readonly server: Server;
  private busy = false;
  /** The assignment being answered. */
  private current: Assignment | null = null;
  private edited = false;
  /** The turn that waits while a practice unit's feedback is shown. */
  private waiting: Turn | null = null;

  constructor(private readonly boot: Boot) {
    const keys = new Keys(document.body);
    this.drafts = new Drafts(boot.worker, boot.job.id);
    this.server = new Server(boot.csrf, (obstacle) => this.page.showObstacle(obstacle));
    this.page = new Page(keys, {
      // The second half of a double click must not send the next unit's suggestion unseen.
      submit: (event) => (event.detail < 2 || this.edited) && this.act(() => this.submit()),
      back: () => this.act(() => this.back()),
      resume: () => this.act(() => this.resume()),
      skip: (reason, badData) => this.act(() => this.skip(reason, badData)),
      briefed: () => this.drafts.note("briefed", "yes"),
    });
    this.form = new Form(this.page.unit, boot.template.questions, {
      keys,
      used: (tool) => this.telemetry.used(tool),
      changed: () => {
        if (this.busy) return;
        this.edited = true;
        this.page.say("");
        this.keepDraft();
      },
    });
    document.addEventListener("visibilitychange", () => this.edited && !this.busy && this.keepDraft());
  }

  start(): Promise<void> {
    this.page.brief(!this.drafts.noted("briefed"));
    return this.act(async () => {
      this.page.showProgress(this.boot.turn.done);
      if (!(await this.recover())) await this.take(this.boot.turn);
    });
  }

  /** One action at a time; a refusal is shown, and leaves the answer as it was. */
  private async act(action: () => Promise<void>): Promise<void> {
    if (this.busy) return;
    this.page.setBusy((this.busy = true));
    const before = this.current;
    try {
      await action();
    } catch (error) {
      this.page.say((error as Error).message, "bad");
    } finally {
      this.page.setBusy((this.busy = false));
      if (this.current && this.current !== before) this.form.focus();
    }
  }

  private url(assignment: string, action = ""): string {
    return `${this.boot.urls.assignments}${assignment}/${action}`;
  }

  private keepDraft(key?: string): Draft | undefined {
    if (!this.current) return;
    const { id, answers } = this.current;
    const draft = { answers: this.form.answers(), telemetry: this.telemetry.read(), correction: answers !== null, key };
    if (!this.drafts.put(id, draft))
      this.page.say("This browser keeps no drafts, so submit before you leave the page.");
    return draft;
  }

  /** Pick up what an earlier visit left unsent. Tells whether there was any. */
  private async recover(): Promise<boolean> {
    const held = this.boot.turn.assignment;
    // The unit that is held comes up anyway, so any other goes first.
    for (const id of this.drafts.assignments().sort((a, b) => Number(a === held?.id) - Number(b === held?.id))) {
      const draft = this.drafts.get(id);
      const assignment = id === held?.id ? held : await this.fetchIfOurs(id);
      if (!assignment || !draft) {
        this.drafts.drop(id);
        continue;
      }
      await this.open(assignment, assignment !== held && assignment.answers !== null);
      if (draft.key) await this.send(assignment, draft);
      return true;
    }
    return false;
  }

  private fetchIfOurs(id: string): Promise<Assignment | null> {
    return this.server.call<Assignment>(this.url(id)).catch(() => null);
  }

  private async take(turn: Turn): Promise<void> {
    this.waiting = null;
    this.page.showProgress(turn.done);
    if (turn.assignment) return this.open(turn.assignment, false);
    this.current = null;
    this.page.showNothing(turn.message, Boolean(this.drafts.noted("answered")));
  }

  private async open(assignment: Assignment, revisiting: boolean): Promise<void> {
    const draft = this.drafts.get(assignment.id);
    this.page.showAssignment(assignment, revisiting);
    await this.form.show(assignment.unit, draft?.answers ?? assignment.answers ?? assignment.suggestion ?? {});
    this.current = assignment;
    this.edited = draft !== undefined;
    this.telemetry.start(draft?.telemetry);
    if (draft) this.page.say("Your draft is restored.");
    else if (revisiting) this.page.say("This is your earlier answer. Change it and save the correction.");
    else if (assignment.suggestion && !assignment.answers)
      this.page.say("This starts from a suggestion. Check it before you submit.");
  }

  private async submit(): Promise<void> {
    this.page.say("");
    if (this.waiting) return this.take(this.waiting);
    if (!this.current) return;
    const missing = this.form.finish();
    if (missing) return this.page.say(missing, "bad");
    await this.send(this.current, this.keepDraft(newKey())!);
  }

  private async send({ id }: Assignment, draft: Draft): Promise<void> {
    const receipt = await this.server.call<Receipt>(this.url(id, "submit/"), draft).catch(async (error: Refused) => {
      this.keepDraft();
      // If it was answered in another tab meanwhile, this answer is offered as a correction.
      const fresh = error.status === 409 ? await this.fetchIfOurs(id) : null;
      if (!fresh?.answers) throw error;
      await this.open(fresh, true);
      throw draft.correction
        ? error
        : new Error("You have answered this one already. Save this as a correction, or leave it unchanged.");
    });
    this.drafts.drop(id);
    this.current = null;
    this.edited = false;
    if (receipt.outcome !== "late" && !draft.correction) this.drafts.note("answered", id);
    if (!this.drafts.noted("briefed")) this.page.brief(false);
    this.page.say(receipt.message, receipt.outcome === "late" ? "" : "good");
    if (!receipt.feedback_url) return this.take(receipt.next);
    this.waiting = receipt.next;
    this.page.showProgress(receipt.next.done);
    const feedback = await this.server.call<Feedback>(receipt.feedback_url);
    this.form.reveal(feedback.gold);
    this.page.showFeedback(feedback);
  }

  private async skip(reason: string, badData: boolean): Promise<void> {
    const { id } = this.current!;
    const turn = await this.server.call<Turn>(this.url(id, "skip/"), { reason, bad_data: badData });
    this.drafts.drop(id);
    this.page.say(badData ? "Flagged. Thank you." : "Skipped.", "good");
    await this.take(turn);
  }

  private async back(): Promise<void> {
    const id = this.current ? this.current.previous : this.drafts.noted("answered");
    if (!id || this.waiting) return;
    const earlier = await this.server.call<Assignment>(this.url(id));
    if (this.edited) this.keepDraft();
    await this.open(earlier, true);
  }

  /** Leave a correction unsaved, or ask again for work. */
  private async resume(): Promise<void> {
    const turn = await this.server.call<Turn>(this.boot.urls.next, {});
    if (this.current) this.drafts.drop(this.current.id);
    this.page.say("");
    await this.take(turn);
  }
}
