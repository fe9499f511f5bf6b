/** The time taken, and the pointer's moves and time over each part of the page marked with `data-zone`. */
type Zone = "toolbox" | "panel" | "week";

export type Measures = Record<"seconds" | `${Zone}_${"moves" | "ms"}`, number> & { tools: Record<string, number> };

const blank = (): Measures => ({
  seconds: 0,
  toolbox_moves: 0,
  panel_moves: 0,
  week_moves: 0,
  toolbox_ms: 0,
  panel_ms: 0,
  week_ms: 0,
  tools: {},
});

export class Telemetry {
  private measures = blank();
  private zone: Zone | undefined;
  private since = performance.now();
  private inView = !document.hidden;

  constructor() {
    document.addEventListener("pointerover", ({ target }) => {
      this.settle();
      this.zone = (target as Element).closest<HTMLElement>("[data-zone]")?.dataset.zone as Zone | undefined;
    });
    document.addEventListener("pointerout", () => {
      this.settle();
      this.zone = undefined;
    });
    document.addEventListener("pointermove", () => {
      if (this.zone && this.inView) this.measures[`${this.zone}_moves`]++;
    });
    document.addEventListener("visibilitychange", () => {
      this.settle();
      this.inView = !document.hidden;
    });
  }

  /** Begin a unit, or carry on from a draft's measures. */
  start(measures = blank()): void {
    this.measures = measures;
    this.since = performance.now();
  }

  used(tool: string): void {
    this.measures.tools[tool] = (this.measures.tools[tool] ?? 0) + 1;
  }

  read(): Measures {
    this.settle();
    const measures = structuredClone(this.measures);
    for (const name of ["toolbox_ms", "panel_ms", "week_ms"] as const) measures[name] = Math.round(measures[name]);
    return { ...measures, seconds: Math.round(measures.seconds * 1000) / 1000 };
  }

  private settle(): void {
    const now = performance.now();
    const passed = this.inView ? now - this.since : 0;
    this.since = now;
    this.measures.seconds += passed / 1000;
    if (this.zone) this.measures[`${this.zone}_ms`] += passed;
  }
}
