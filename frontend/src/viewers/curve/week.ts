import { div, el, oncePerFrame, write } from "../../workbench/dom";
import type { Bench } from "../../workbench/types";
import { dateName } from "./clock";
import { PowerScale, reading } from "./power";
import { Surface } from "./surface";
import type { View } from "./view";

const KEYS = [..."1234567"];

/** Seven other days on one scale, over the same hours as the plot. Pressing one lays it over the curve. */
export function weekViewer(view: View, bench: Bench): HTMLElement {
  let power: PowerScale;
  const toggle = (at: number) => {
    if (at >= view.week.length) return;
    view.set({ overlaid: view.overlaid === at ? null : at });
    bench.used("overlay");
  };
  bench.keys.bind(KEYS, "Lay a day of the week over the curve", (_, at) => toggle(at));

  const days = KEYS.map((key, at) => {
    const surface = new Surface(
      () => view.range,
      (brush) => view.week[at] && brush.trace(view.week[at], power, view.overlaid === at ? "series-4" : "series-1"),
    );
    const name = el("span");
    const button = bench.keys.button("", [], "Lay this day over the curve", () => toggle(at));
    button.append(div("day-name", name, el("kbd", { ariaHidden: "true" }, key)), div("day-curve", surface.canvas));
    return { button, name, surface };
  });
  const heading = el("h3");
  const scale = el("p", { className: "hint" });
  const panel = el("section", { className: "week", ariaLabel: "Week viewer" }, div("week-head", heading, scale));
  panel.append(...days.map(({ button }) => button));
  panel.dataset.zone = "week";

  view.on(["curve"], () => {
    const { day, week } = view.curve;
    panel.hidden = !week.length;
    write(heading, week[0]?.date > day.date ? "The next days" : "Nearby days");
    days.forEach(({ button, name }, at) => {
      button.hidden = at >= week.length;
      if (!button.hidden) write(name, dateName(week[at].date, true));
    });
  });
  const describe = oncePerFrame(() => {
    write(scale, `One scale, to ${reading(power.peak)}`);
    days.forEach(({ button }, at) => (button.ariaPressed = String(view.overlaid === at)));
  });
  view.on(["frame"], () => {
    power = new PowerScale(
      view.log,
      view.week.map(({ watts }) => watts),
      view.range,
    );
    for (const { surface } of days) surface.redraw();
    describe();
  });
  return panel;
}
