import { el } from "../workbench/dom";
import type { MountWidget, Widget } from "../workbench/types";

export const mount: MountWidget = (host, { prompt }, bench): Widget<string[]> => {
  const lines = el("textarea", { rows: 3, dir: "auto", ariaLabel: prompt, oninput: bench.changed });
  const none = el("input", { type: "checkbox", onchange: bench.changed });
  const expected = el("p", { className: "expected" });
  const help = el("p", { className: "hint" }, "One answer a line. Ctrl+Enter submits.");
  host.append(lines, help, el("label", {}, none, " Nothing to add"), expected);
  lines.addEventListener("input", () => (none.checked = false));
  const typed = () =>
    lines.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);

  return {
    advice: "Write an answer, or tick “Nothing to add”.",
    load(answer) {
      lines.value = answer?.join("\n") ?? "";
      none.checked = answer?.length === 0;
      expected.textContent = "";
      lines.disabled = none.disabled = false;
    },
    value: () => (typed().length || none.checked ? typed() : undefined),
    reveal(gold) {
      if (gold) expected.textContent = `The expert's answer: ${gold.join(", ") || "nothing"}`;
      lines.disabled = none.disabled = true;
    },
    focus: () => lines.focus(),
  };
};
