/** Drawing, moving and resizing boxes, by pointer or keyboard. */
import type { ImageViewer } from "../../viewers/image";
import type { Point, Stroke } from "../../viewers/image/gestures";
import { outline } from "../../viewers/image/outline";
import { div } from "../../workbench/dom";
import { clamp } from "../../workbench/ranges";
import type { Bench, Box, Edges } from "../../workbench/types";
import { Desk } from "../marking/desk";

/** In pixels of the screen. */
const [SLIP, NUDGE, FRESH] = [4, 6, 80];
const THINNEST = 0.0005;
const HANDLES = ["nw", "ne", "sw", "se", "move"];

const tidy = (edge: number) => Math.round(clamp(edge, 0, 1) * 1e5) / 1e5;
const area = ([left, top, right, bottom]: Edges) => (right - left) * (bottom - top);
const solid = ([left, top, right, bottom]: Edges) => Math.min(right - left, bottom - top) >= THINNEST;

function between([x1, y1]: Point, [x2, y2]: Point): Edges {
  return [tidy(Math.min(x1, x2)), tidy(Math.min(y1, y2)), tidy(Math.max(x1, x2)), tidy(Math.max(y1, y2))];
}

function moved([left, top, right, bottom]: Edges, byX: number, byY: number): Edges {
  const [x, y] = [clamp(byX, -left, 1 - right), clamp(byY, -top, 1 - bottom)];
  return between([left + x, top + y], [right + x, bottom + y]);
}

function pulled(edges: Edges, handle: string, x: number, y: number): Edges {
  if (handle === "move") return moved(edges, x, y);
  const [left, top, right, bottom] = edges;
  const [west, north] = [Number(handle.includes("w")), Number(handle.includes("n"))];
  return between([left + west * x, top + north * y], [right + (1 - west) * x, bottom + (1 - north) * y]);
}

export class BoxDesk extends Desk<Box> {
  selected: number | null = null;
  /** The box that the pointer is changing; a new one has the index after the last. */
  private draft: { at: number; edges: Edges } | null = null;
  private readonly layer = div("boxes");

  constructor(
    private readonly viewer: ImageViewer,
    bench: Bench,
  ) {
    super(bench);
    viewer.sheet.append(this.layer);
    viewer.hand = (from, event) => (this.editable ? this.begin(from, event) : undefined);
    viewer.onArrow = (way, shift) => this.nudge(way, shift);
    const { keys } = bench;
    keys.bind(["B"], "Add a box in the middle of the view", () => this.addInView());
    keys.bind([",", "."], "Select the previous or next box", (_, later) => {
      const count = this.items.length;
      if (count) this.select(((this.selected ?? -later) + (later ? 1 : count - 1)) % count, true);
    });
    keys.bind(["A", "F2"], "Name the selected box", () => this.focusName());
    keys.bind(["Delete", "Backspace"], "Remove the selected box", () => this.remove(this.selected));
    keys.bind(["Escape"], "Let go of the box", () => this.turnTo(this.active));
  }

  select(at: number | null, reach = false): void {
    this.selected = at;
    if (reach && at !== null) this.viewer.reach(this.items[at].box);
    this.refresh();
  }

  remove(at: number | null): void {
    this.selected = null;
    this.edit(
      "delete",
      this.items.filter((_, index) => index !== at),
    );
  }

  protected release(): void {
    this.selected = this.draft = null;
  }

  protected draw(): void {
    const { draft } = this;
    const own = this.items.map(({ box, name }, at) => {
      const element = outline(at === draft?.at ? draft.edges : box, "answer", `${at + 1} ${name ?? ""}`);
      element.classList.toggle("selected", at === this.selected);
      if (at === this.selected && this.editable) element.append(...HANDLES.map((handle) => div(`handle ${handle}`)));
      return element;
    });
    if (draft?.at === own.length) own.push(outline(draft.edges, "answer selected"));
    const others = this.sheets
      .filter((each) => each.asked && each !== this.active)
      .flatMap(({ marks }) => marks.ranges);
    const gold = (this.active?.marks.gold ?? []).map(({ box, name }) => outline(box, "gold", `Expert ${name ?? ""}`));
    this.layer.replaceChildren(...others.map(({ box }) => outline(box, "excluded")), ...own, ...gold);
    this.viewer.frame.classList.toggle("drawing", this.editable);
  }

  /** A drag on a handle changes the selected box, and anywhere else draws one, so that boxes can overlap. */
  private begin(from: Point, event: PointerEvent): Stroke {
    const handle = HANDLES.find((name) => (event.target as Element).matches(`.handle.${name}`));
    const at = handle ? this.selected! : this.items.length;
    const [width, height] = this.viewer.pixels;
    this.focus();
    this.draft = null;
    let dragged = false;
    return {
      move: ([x, y]) => {
        const [byX, byY] = [x - from[0], y - from[1]];
        if (dragged ? !this.draft : Math.hypot(byX * width, byY * height) < (handle ? 1 : SLIP)) return;
        dragged = true;
        this.draft = { at, edges: handle ? pulled(this.items[at].box, handle, byX, byY) : between(from, [x, y]) };
        this.draw();
      },
      finish: () => {
        const { draft } = this;
        this.draft = null;
        if (!dragged) return this.select(handle ? at : this.smallestAt(from));
        if (!draft || !solid(draft.edges)) return this.draw();
        this.put(handle ? "adjust" : "box", at, draft.edges);
        // On a touch screen the keyboard would cover the picture after every box.
        if (!handle && event.pointerType !== "touch") this.focusName();
      },
      cancel: () => this.turnTo(this.active),
    };
  }

  private smallestAt([x, y]: Point): number | null {
    const around = this.items.filter(({ box }) => box[0] <= x && x <= box[2] && box[1] <= y && y <= box[3]);
    return around.length ? this.items.indexOf(around.sort((a, b) => area(a.box) - area(b.box))[0]) : null;
  }

  /** Among options, a new box is of the same kind as the last. */
  private put(tool: string, at: number, box: Edges): void {
    const options = this.active!.question.options;
    const fresh = options ? { box, name: this.items.at(-1)?.name ?? options[0] } : { box };
    this.selected = at;
    this.edit(tool, at < this.items.length ? this.items.with(at, { ...this.items[at], box }) : [...this.items, fresh]);
  }

  private addInView(): void {
    if (!this.editable) return;
    const [x, y] = this.viewer.middle;
    const [wide, high] = this.viewer.pixels.map((side) => FRESH / 2 / side);
    this.focus();
    this.put("keyboard", this.items.length, between([x - wide, y - high], [x + wide, y + high]));
  }

  private nudge([x, y]: Point, resizing: boolean): boolean {
    if (this.selected === null || !this.editable) return false;
    const [width, height] = this.viewer.pixels;
    const { box } = this.items[this.selected];
    const edges = pulled(box, resizing ? "se" : "move", (x * NUDGE) / width, (y * NUDGE) / height);
    if (solid(edges)) this.put("keyboard", this.selected, edges);
    this.viewer.reach(edges);
    return true;
  }

  private focusName(): void {
    this.active?.pad.querySelector<HTMLElement>(".selected :is(input, select)")?.focus({ preventScroll: true });
  }
}
