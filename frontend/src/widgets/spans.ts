/** Picking words. Words that stand next to each other become one span, with the space between them. */
import type { TextViewer } from "../viewers/text";
import { el, write } from "../workbench/dom";
import { clamp, subtract } from "../workbench/ranges";
import type { Bench, MountWidget, Range, Ranges } from "../workbench/types";
import { Desk, deskOf } from "./marking/desk";
import { markingWidget, removeButton } from "./marking/widget";

const touches = (ranges: Ranges, { start, end }: { start: number; end: number }) =>
  ranges.some(([from, to]) => from < end && start < to);

class WordDesk extends Desk<Range> {
  /** Places are indexes into the viewer's pieces. */
  private caret: number | null = null;
  private stroke: { from: number; to: number } | null = null;
  private readonly spoken = el("p", { className: "unseen", ariaLive: "polite" });

  constructor(
    private readonly viewer: TextViewer,
    bench: Bench,
  ) {
    super(bench);
    viewer.host.append(this.spoken);
    this.bindPointer(viewer.passage);
    bench.keys.bind(["ArrowLeft", "ArrowRight"], "Go to the next word; with Shift, mark on the way", (event, right) => {
      const forward = Boolean(right) !== (getComputedStyle(viewer.passage).direction === "rtl");
      this.goTo(this.neighbour(forward ? 1 : -1), event.shiftKey);
    });
    bench.keys.bind(["ArrowUp", "ArrowDown"], "Go to the line above or below", (event, down) =>
      this.goTo(this.onNextLine(down ? 1 : -1), event.shiftKey),
    );
    bench.keys.bind([" "], "Mark or unmark the word", () => {
      if (this.caret === null) this.goTo(this.neighbour(1), false);
      else this.edit("keyboard", this.stroked(this.caret, this.caret));
    });
  }

  wordsOf(range: Range): string {
    const own = this.viewer.pieces.filter((piece) => touches([range], piece));
    return own.map(({ text }) => text).join("");
  }

  protected release(): void {
    this.caret = this.stroke = null;
  }

  protected draw(): void {
    const { pieces, elements, passage } = this.viewer;
    const shown = this.stroke ? this.stroked(this.stroke.from, this.stroke.to) : this.items;
    const others = this.sheets
      .filter((each) => each.asked && each !== this.active)
      .flatMap(({ marks }) => marks.ranges);
    const gold = this.active?.marks.gold ?? [];
    passage.classList.toggle("picking", this.editable);
    pieces.forEach((piece, at) => {
      const { classList } = elements[at];
      classList.toggle("picked", touches(shown, piece));
      classList.toggle("elsewhere", touches(others, piece));
      classList.toggle("expert", touches(gold, piece));
      classList.toggle("caret", at === this.caret);
    });
  }

  /** The marks after a stroke, which unmarks if it starts on a marked word. */
  private stroked(from: number, to: number, marking = !touches(this.items, this.viewer.pieces[from])): Ranges {
    const seed = this.items.length ? undefined : this.active?.question.extends;
    const spans: [number, number][] = [];
    let open = false;
    this.viewer.pieces.forEach((piece, at) => {
      if (piece.blank) return;
      const inside = Math.min(from, to) <= at && at <= Math.max(from, to);
      const picked = inside ? marking : touches(this.items, piece) || piece.highlights.includes(seed!);
      if (picked && open) spans.at(-1)![1] = piece.end;
      else if (picked) spans.push([piece.start, piece.end]);
      open = picked;
    });
    return spans;
  }

  private bindPointer(passage: HTMLElement): void {
    const under = ({ clientX, clientY }: PointerEvent) => {
      const word = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".word");
      return word ? this.viewer.elements.indexOf(word) : -1;
    };
    passage.addEventListener("mousedown", (event) => this.editable && event.preventDefault());
    passage.onpointerdown = (event) => {
      const at = under(event);
      if (!this.editable || event.button || at < 0) return;
      passage.setPointerCapture(event.pointerId);
      this.focus();
      this.caret = null;
      this.stroke = { from: at, to: at };
      this.draw();
    };
    passage.onpointermove = (event) => {
      const at = this.stroke ? under(event) : -1;
      if (at < 0 || at === this.stroke!.to) return;
      this.stroke!.to = at;
      this.draw();
    };
    passage.onpointerup = () => {
      const { stroke } = this;
      this.stroke = null;
      if (stroke) this.edit("words", this.stroked(stroke.from, stroke.to));
    };
    passage.onpointercancel = () => this.turnTo(this.active);
  }

  /** The caret appears on the highlight that is being completed, or else on the first word. */
  private neighbour(step: number): number {
    const { pieces } = this.viewer;
    if (this.caret === null) {
      const seed = pieces.findIndex(({ highlights }) => highlights.includes(this.active?.question.extends!));
      return seed >= 0 ? seed : pieces.findIndex(({ blank }) => !blank);
    }
    let at = this.caret + step;
    while (pieces[at]?.blank) at += step;
    return pieces[at] ? at : this.caret;
  }

  private onNextLine(step: number): number {
    if (this.caret === null) return this.neighbour(step);
    const { pieces, elements } = this.viewer;
    const { offsetLeft, offsetTop } = elements[this.caret];
    const aside = (at: number) => Math.abs(elements[at].offsetLeft - offsetLeft);
    let best = this.caret;
    for (let at = this.caret; pieces[at]; at += step) {
      if (pieces[at].blank || elements[at].offsetTop === offsetTop) continue;
      if (best !== this.caret && elements[at].offsetTop !== elements[best].offsetTop) break;
      if (best === this.caret || aside(at) < aside(best)) best = at;
    }
    return best;
  }

  private goTo(at: number, marking: boolean): void {
    if (!this.editable || at < 0) return;
    const from = this.caret ?? at;
    this.caret = at;
    if (marking) this.edit("keyboard", this.stroked(from, at, true));
    else this.draw();
    const { passage, elements, pieces } = this.viewer;
    const { offsetTop, offsetHeight } = elements[at];
    passage.scrollTop = clamp(
      passage.scrollTop,
      offsetTop + 2 * offsetHeight - passage.clientHeight,
      offsetTop - offsetHeight,
    );
    write(this.spoken, pieces[at].text + (touches(this.items, pieces[at]) ? ", marked" : ""));
  }
}

export const mount: MountWidget = (host, question, bench, viewer) => {
  const desk = deskOf(viewer, () => new WordDesk(viewer as TextViewer, bench));
  return markingWidget(host, question, desk, {
    advice: "Mark the words in the text",
    hint: "Click words, or drag across them; again to unmark. Or use the arrow keys and Space.",
    list(into, { marks }) {
      const chips = marks.ranges.map((range) => {
        const words = desk.wordsOf(range);
        const remove = removeButton(words, () => desk.edit("delete", subtract(marks.ranges, [range])));
        return el("span", { className: "chip" }, el("bdi", {}, words), remove);
      });
      into.replaceChildren(...chips);
    },
    describe: (gold) => gold.map((range) => `“${desk.wordsOf(range)}”`).join(", "),
  });
};
