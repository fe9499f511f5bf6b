import { el } from "../workbench/dom";
import type { MountWidget, Widget } from "../workbench/types";

export const mount: MountWidget = (host, { nonempty }, bench): Widget<string[]> => {
  const lines = el("textarea", { rows: 3, dir: "auto" });
  const none = el("input", { type: "checkbox" });
  const expected = el("p", { className: "expected" });
  const help = el("p", { className: "hint" }, "One answer a line. Ctrl+Enter submits.");
  host.append(lines, help, el("label", { hidden: Boolean(nonempty) }, none, " Nothing to add"), expected);
  const typed = () =>
    lines.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  // Ticking the box sets what was typed aside, and unticking brings it back.
  let aside = "";
  lines.oninput = () => {
    none.checked = false;
    bench.changed();
  };
  none.onchange = () => {
    [aside, lines.value] = none.checked ? [lines.value, ""] : ["", aside];
    bench.changed();
  };

  return {
    advice: nonempty ? "Write an answer." : "Write an answer, or tick “Nothing to add”.",
    load(answer) {
      lines.ariaLabel = host.querySelector("legend")!.textContent;
      lines.value = answer?.join("\n") ?? "";
      none.checked = answer?.length === 0;
      expected.textContent = aside = "";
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
