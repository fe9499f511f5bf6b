import { div, el, oncePerFrame, write } from "../../workbench/dom";
import type { Bench, MountViewer, Range, Ranges, Unit, Viewer } from "../../workbench/types";
import type { Brush } from "./brush";
import { dateName } from "./clock";
import { between, type Drag, Gestures, type Point } from "./gestures";
import { overview } from "./overview";
import { mountPlot } from "./plot";
import { crosshair, readout } from "./readout";
import { Surface } from "./surface";
import { View } from "./view";
import { weekViewer } from "./week";

/** One day of one channel, to look at. Whatever paints on it adds its tools, its hand and its layers. */
export class CurveViewer implements Viewer {
  readonly view = new View();
  readonly gestures: Gestures;
  /** The row of buttons, and the line below it. */
  readonly toolbar = div("toolbar");
  readonly toolbox = div("toolbox", this.toolbar);
  /** The plot with its axes, and the space between the axes. */
  readonly plot = el("div", { className: "plot", tabIndex: 0, role: "application", ariaLabel: "Power curve" });
  readonly area = div("area");
  /** Drawn in this order on a canvas behind the curve, so that painting neither hides nor redraws it. */
  readonly layers: ((brush: Brush) => void)[] = [];
  /** What the overview shows as marked. */
  marks: () => Ranges = () => [];
  private selection: Range | null = null;
  private readonly title = el("h2");
  private readonly source = el("span", { className: "hint" });
  private readonly date = el("span", { className: "date" });

  constructor(
    host: HTMLElement,
    readonly bench: Bench,
    { week }: { week: boolean },
  ) {
    const { view, plot, area } = this;
    const backdrop = new Surface(
      () => view.range,
      (brush) => {
        for (const layer of this.layers) layer(brush);
        if (this.selection) brush.ink("accent", 0.2).bands([this.selection]);
      },
    );
    view.on(["frame", "marks"], backdrop.redraw);
    area.append(crosshair(view), readout(view));
    mountPlot(plot, backdrop.canvas, area, view);
    this.gestures = new Gestures(plot, area, view, { press: (at) => this.zoomDrag(at) }, bench.used);

    const heading = div("curve-head", this.title, this.date, this.source, this.viewButtons());
    const panel = div(
      "panel",
      plot,
      overview(view, () => this.marks(), bench.used),
    );
    this.toolbox.dataset.zone = "toolbox";
    panel.dataset.zone = "panel";
    host.classList.add("curve");
    host.append(div("curve-main", heading, this.toolbox, panel), week ? weekViewer(view, bench) : "");
  }

  show({ curve }: Unit): void {
    const { appliance, channel, household, day } = curve!;
    write(this.title, appliance || channel);
    write(this.date, dateName(day.date));
    const repeats = !appliance || appliance.toLowerCase() === channel.toLowerCase();
    write(this.source, [repeats ? "" : channel, household].filter(Boolean).join(" · "));
    this.selection = null;
    this.view.show(curve!);
  }

  focus(): void {
    this.plot.focus({ preventScroll: true });
  }

  /** Drag to show a stretch; click to zoom in there, or out with Shift. */
  zoomDrag(start: Point): Drag {
    const select = (range: Range | null) => {
      this.selection = range;
      this.view.announce("marks");
    };
    return {
      move: (to) => select(between(start, to)),
      cancel: () => select(null),
      tap: () => this.zoom(start.modified ? 1 / 3 : 3, start.minute),
      finish: () => {
        this.view.frame(...this.selection!);
        this.bench.used("zoom");
        select(null);
      },
    };
  }

  private zoom(factor: number, pivot = this.view.pointed ?? undefined): void {
    this.view.zoom(factor, pivot);
    this.bench.used("zoom");
  }

  private viewButtons(): HTMLElement {
    const { view, bench } = this;
    const { keys } = bench;
    const span = el("span", { className: "span", title: "The hours in view" });
    const log = keys.button("Log scale", ["L"], "Show small and large powers together", () => {
      view.set({ log: !view.log });
      bench.used("log");
    });
    const group = div(
      "view-buttons",
      span,
      keys.button("In", ["+", "="], "Zoom in", () => this.zoom(2)),
      keys.button("Out", ["-"], "Zoom out", () => this.zoom(1 / 2)),
      keys.button("Whole day", ["0"], "Show the whole day", () => view.frame(0, view.length)),
      log,
    );
    keys.bind(["A", "D"], "Pan earlier or later", (_, later) => {
      view.pan(((later ? 1 : -1) * view.span) / 4);
      bench.used("pan");
    });
    const describe = () => {
      write(span, view.clock.span([Math.floor(view.from), Math.ceil(view.to)]));
      log.ariaPressed = String(view.log);
    };
    view.on(["frame"], oncePerFrame(describe));
    group.dataset.zone = "toolbox";
    return group;
  }
}

export const mount: MountViewer = (host, bench) => new CurveViewer(host, bench, { week: true });
