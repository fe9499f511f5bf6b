import { div, el } from "../workbench/dom";
import type { MountWidget, Widget } from "../workbench/types";

const DIGITS = [..."123456789"];

function pick(_: Event, which: number): void {
  const options = document.activeElement?.closest(".options") ?? document.querySelector(".options");
  options?.querySelectorAll("input")[which]?.click();
}

export const mount: MountWidget = (host, { name, options = [], many, optional }, bench): Widget<string[]> => {
  const boxes = options.map((value) => el("input", { type: many ? "checkbox" : "radio", name, value }));
  // Ticking nothing is an answer only when it is meant.
  const none = el("input", { type: many ? "checkbox" : "radio", name });
  const expected = el("p", { className: "expected" });
  const labels = boxes.map((box) => el("label", {}, box, el("span", { dir: "auto" }, box.value)));
  if (many || optional) labels.push(el("label", {}, none, el("span", {}, many ? "None of these" : "No answer")));
  host.append(div("options", ...labels), expected);

  // Beside a curve the digits belong to the week viewer.
  if (!bench.keys.find(DIGITS[0])) bench.keys.bind(DIGITS, "Pick an option of the question in focus", pick);
  if (bench.keys.find(DIGITS[0])?.run === pick) {
    DIGITS.forEach((key, at) => labels[at]?.append(el("kbd", { ariaHidden: "true" }, key)));
  }
  host.onchange = ({ target }) => {
    for (const box of target === none ? boxes : [none]) box.checked = false;
    bench.changed();
  };
  const lock = (locked: boolean) => [...boxes, none].forEach((box) => (box.disabled = locked));

  return {
    advice: many ? "Tick all that apply, or “None of these”." : "Pick one option.",
    load(answer) {
      for (const box of boxes) box.checked = answer?.includes(box.value) ?? false;
      none.checked = answer?.length === 0;
      expected.textContent = "";
      lock(false);
    },
    value() {
      const picked = boxes.filter((box) => box.checked).map((box) => box.value);
      return picked.length || (many && none.checked) ? picked : undefined;
    },
    reveal(gold) {
      if (gold) expected.textContent = `The expert's answer: ${gold.join(", ") || "none of these"}`;
      lock(true);
    },
    focus: () => boxes[0].focus(),
  };
};
