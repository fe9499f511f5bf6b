/** Stretches of a video, marked on a lane under its timeline. */
import type { VideoViewer } from "../viewers/video";
import { stretch } from "../viewers/video/clock";
import { div, el } from "../workbench/dom";
import { nearest, rangeAt, subtract, union } from "../workbench/ranges";
import type { Bench, MountWidget, Range, Ranges } from "../workbench/types";
import { Desk, deskOf } from "./marking/desk";
import { markingWidget, removeButton } from "./marking/widget";

/** In pixels of the screen. */
const [SLIP, GRIP] = [3, 8];
const ordered = (a: number, b: number): Range => [Math.min(a, b), Math.max(a, b)];

class TimeDesk extends Desk<Range> {
  /** Where the stretch that follows the playhead began. */
  private anchor: number | null = null;
  private preview: Ranges | null = null;
  private readonly lane = div("lane");
  private readonly begin: HTMLButtonElement;
  private readonly end: HTMLButtonElement;

  constructor(
    private readonly viewer: VideoViewer,
    bench: Bench,
  ) {
    super(bench);
    const { keys } = bench;
    this.begin = keys.button("Start here", ["I"], "Start a stretch at the playhead", () => {
      this.anchor = this.editable ? viewer.position : null;
      this.draw();
    });
    this.end = keys.button("End here", ["O"], "End the stretch at the playhead", () => this.close(union));
    keys.bind([",", "."], "Go to the previous or next edge", (_, later) => {
      const edges = this.items.flat();
      const edge = later ? edges.find((at) => at > viewer.position) : edges.findLast((at) => at < viewer.position);
      if (edge !== undefined) viewer.seek(edge);
    });
    keys.bind(["Delete", "Backspace"], "Remove the stretch at the playhead; after Start, unmark up to here", () => {
      const range = rangeAt(this.items, viewer.position) ?? rangeAt(this.items, viewer.position - 1);
      if (this.anchor !== null) this.close(subtract);
      else if (range) this.edit("delete", subtract(this.items, [range]));
    });
    keys.bind(["Escape"], "Drop the stretch that was started", () => this.turnTo(this.active));
    viewer.timeline.append(this.lane);
    viewer.timeline.after(div("media-bar", this.begin, this.end));
    viewer.onMove = () => this.anchor !== null && this.draw();
    this.lane.addEventListener("mousedown", (event) => event.preventDefault());
    this.lane.onpointerdown = (event) => this.drag(event);
  }

  protected release(): void {
    this.anchor = this.preview = null;
  }

  protected draw(): void {
    const { viewer, anchor } = this;
    const bands = (ranges: Ranges, tone: string) => ranges.map((range) => viewer.band(range, `band ${tone}`));
    this.lane.replaceChildren(
      ...bands(this.preview ?? this.items, "answer"),
      ...bands(anchor === null ? [] : [ordered(anchor, viewer.position)], "answer started"),
      ...bands(this.active?.marks.gold ?? [], "gold"),
    );
    this.lane.classList.toggle("drawing", this.editable);
    this.begin.disabled = !this.editable;
    this.begin.ariaPressed = String(anchor !== null);
    this.end.disabled = anchor === null;
  }

  close(combine: typeof union): void {
    if (this.anchor === null) return;
    const range = ordered(this.anchor, this.viewer.position);
    this.release();
    this.edit("keyboard", combine(this.items, [range]));
  }

  /** From an edge, the drag moves that edge. From anywhere else it marks, and the picture follows either way. */
  private drag(down: PointerEvent): void {
    const { lane, viewer } = this;
    const from = viewer.positionAt(down);
    viewer.seek(from);
    if (!this.editable || down.button) return;
    this.focus();
    const reach = (GRIP * viewer.length) / lane.clientWidth;
    const edge = nearest(this.items.flat(), (at) => Math.abs(at - from), reach);
    const held = this.items.find((range) => range.includes(edge!));
    const fixed = held ? held[Number(held[0] === edge)] : from;
    const rest = this.items.filter((range) => range !== held);
    lane.setPointerCapture(down.pointerId);
    lane.onpointermove = (event) => {
      if (!this.preview && Math.abs(event.clientX - down.clientX) < SLIP) return;
      const to = viewer.positionAt(event);
      this.preview = union(rest, [ordered(fixed, to)]);
      viewer.seek(to);
      this.draw();
    };
    lane.onpointerup = lane.onpointercancel = ({ type }) => {
      const { preview } = this;
      lane.onpointermove = this.preview = null;
      if (preview && type === "pointerup") this.edit(held ? "nudge" : "pencil", preview);
      else this.draw();
    };
  }
}

export const mount: MountWidget = (host, question, bench, shown) => {
  const viewer = shown as VideoViewer;
  const desk = deskOf(viewer, () => new TimeDesk(viewer, bench));
  const widget = markingWidget(host, question, desk, {
    advice: "Mark the stretches under the video",
    hint: "Drag along the lane under the video, or press I and O as it plays. Drag an edge to move it.",
    list(into, { marks }) {
      const chips = marks.ranges.map((range) => {
        const onclick = () => viewer.play(range);
        const play = el(
          "button",
          { type: "button", title: "Play this stretch", tabIndex: -1, onclick },
          stretch(range),
        );
        const remove = removeButton(stretch(range), () => desk.edit("delete", subtract(marks.ranges, [range])));
        return el("span", { className: "chip" }, play, remove);
      });
      into.replaceChildren(...chips);
    },
    describe: (gold) => gold.map(stretch).join(", "),
  });
  return { ...widget, finish: () => desk.close(union) };
};
