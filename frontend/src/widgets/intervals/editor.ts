import type { CurveViewer } from "../../viewers/curve";
import { rounded } from "../../viewers/curve/power";
import { rangeAt, subtract, union } from "../../workbench/ranges";
import type { View } from "../../viewers/curve/view";
import type { Range, Ranges } from "../../workbench/types";
import type { Answer, Marks } from "../../workbench/marks";
import { Shapes } from "./shapes";

export type ToolName = "pencil" | "eraser" | "zoom" | "burst" | "threshold";

/** The state of painting, and every edit. The pointer and the keyboard both work through this. */
export class Editor {
  readonly view: View;
  tool: ToolName = "pencil";
  snapping = true;
  /** The marks as they will be if the stroke under way is finished. */
  preview: Ranges | null = null;
  /** The stroke under way, or the burst that a click would mark. */
  outline: Range | null = null;
  /** The keyboard's place: a boundary between two minutes. */
  caret: number | null = null;
  /** Whether the caret carries the edge that it stands on. */
  holding = false;
  /** Where a stroke made with the keyboard began. */
  anchor: number | null = null;
  readonly threshold = { watts: 0, shortest: 1, bridge: 0 };
  /** Moving the line again replaces what it marked, and leaves what was there before. */
  private lastThreshold: { before: Ranges; after: Answer } | null = null;
  private found: Shapes | null = null;

  constructor(
    readonly viewer: CurveViewer,
    public marks: Marks,
  ) {
    this.view = viewer.view;
    this.view.on(["curve"], () => {
      this.found = this.lastThreshold = this.caret = null;
      if (this.tool === "threshold") this.placeLine();
      this.release();
    });
  }

  get shapes(): Shapes {
    return (this.found ??= new Shapes(this.view.day.watts));
  }

  get shown(): Ranges {
    return this.preview ?? this.marks.ranges;
  }

  update(
    state: Partial<Pick<Editor, "snapping" | "preview" | "outline" | "caret" | "holding" | "anchor" | "marks">> = {},
  ): void {
    Object.assign(this, state);
    this.view.announce("marks");
  }

  /** Drop whatever is half done. */
  release(): void {
    this.update({ preview: null, outline: null, anchor: null, holding: false });
  }

  choose(tool: ToolName): void {
    if (tool === "threshold" && !this.lastThreshold) this.placeLine();
    this.tool = tool;
    this.viewer.gestures.cancel();
    this.release();
  }

  /** Make an edit and count the tool. If `hold` is then an edge, the arrow keys move it. */
  apply(tool: string, answer: Answer, hold?: number): void {
    if (this.marks.set(answer)) this.viewer.bench.used(tool);
    this.release();
    if (hold !== undefined) this.update({ caret: hold, holding: this.marks.ranges.flat().includes(hold) });
  }

  /** Erasing the last mark leaves the day unanswered: only "Idle all day" says that it is idle. */
  paint(tool: string, ranges: Ranges, hold?: number): void {
    this.apply(tool, ranges.length || this.marks.idle ? ranges : undefined, hold);
  }

  stroked(range: Range, erasing: boolean): Ranges {
    return (erasing ? subtract : union)(this.marks.ranges, [range]);
  }

  /** The range that has this edge, or else this minute. */
  rangeOf(edge: number): Range | undefined {
    return rangeAt(this.marks.ranges, edge) ?? rangeAt(this.marks.ranges, edge - 1);
  }

  /** The marks with one edge moved. Taken past the other edge, it extends the range on that side. */
  withEdgeMoved(edge: number, to: number): Ranges {
    const range = this.rangeOf(edge)!;
    const other = range[0] === edge ? range[1] : range[0];
    const crossed = (to - other) * (edge - other) < 0;
    const rest = this.marks.ranges.filter((each) => crossed || each !== range);
    return union(rest, [[Math.min(other, to), Math.max(other, to)]]);
  }

  /** Mark the burst, or unmark it if all of it is marked. */
  toggleBurst(burst: Range | undefined): void {
    if (burst) this.paint("burst", this.stroked(burst, !subtract([burst], this.marks.ranges).length));
  }

  previewThreshold(watts = this.threshold.watts): void {
    const { bridge, shortest } = this.threshold;
    this.threshold.watts = rounded(watts);
    this.update({ preview: union(this.beforeThreshold, this.shapes.above(this.threshold.watts, bridge, shortest)) });
  }

  applyThreshold(watts?: number): void {
    const before = this.beforeThreshold;
    this.previewThreshold(watts);
    this.paint("threshold", this.preview!);
    this.lastThreshold = { before, after: this.marks.answer };
  }

  private get beforeThreshold(): Ranges {
    const last = this.lastThreshold;
    return last && last.after === this.marks.answer ? last.before : this.marks.ranges;
  }

  private placeLine(): void {
    this.threshold.watts = rounded(this.shapes.quiet);
  }
}
