import { div, el, oncePerFrame, write } from "../../workbench/dom";
import type { Editor, ToolName } from "./editor";
import { TOOLS } from "./tools";

function thresholdFields(editor: Editor): { fields: HTMLElement; refresh(): void } {
  const field = (name: keyof Editor["threshold"], before: string, after: string, limits: Partial<HTMLInputElement>) => {
    const input = el("input", { type: "number", required: true, name, ...limits });
    input.setAttribute("form", ""); // Settings of a tool, which a form around the figure must not check or send.
    input.oninput = () => {
      if (!input.validity.valid) return;
      editor.threshold[name] = input.valueAsNumber;
      editor.applyThreshold();
    };
    input.onkeydown = (event) => {
      if (event.key !== "Enter" || !input.reportValidity()) return;
      event.preventDefault();
      editor.applyThreshold();
      editor.viewer.focus();
    };
    return { name, input, label: el("label", {}, before, input, after) };
  };
  const all = [
    field("watts", "Above", "W", { step: "any" }),
    field("shortest", "At least", "min long", { min: "1" }),
    field("bridge", "Bridge dips up to", "min", { min: "0" }),
  ];
  return {
    fields: div("fields", ...all.map(({ label }) => label)),
    refresh() {
      for (const { name, input } of all)
        if (input !== document.activeElement) input.valueAsNumber = editor.threshold[name];
    },
  };
}

export function mountToolbar(editor: Editor): void {
  const { viewer, view } = editor;
  const { keys, used } = viewer.bench;
  const group = (ariaLabel: string, ...buttons: HTMLElement[]) =>
    el("div", { className: "group", role: "group", ariaLabel }, ...buttons);
  const travel = (way: "undo" | "redo") => () => {
    if (editor.marks[way]()) used(way);
    editor.release();
  };

  const names = Object.keys(TOOLS) as ToolName[];
  const tools = names.map((name) =>
    keys.button(TOOLS[name].label, [TOOLS[name].key], `${TOOLS[name].label} tool`, () => editor.choose(name)),
  );
  const snap = keys.button("Snap", ["S"], "Snap strokes to the nearest power step, or not", () =>
    editor.update({ snapping: !editor.snapping }),
  );
  const undo = keys.button("Undo", ["Ctrl+Z"], "Undo", travel("undo"));
  const redo = keys.button("Redo", ["Ctrl+Y", "Ctrl+Shift+Z"], "Redo", travel("redo"));
  const clear = keys.button("Clear", ["C"], "Remove every mark", () => editor.apply("clear", undefined));
  const idle = keys.button("Idle all day", ["I"], "Answer that it was never active", () =>
    editor.apply("idle", editor.marks.idle ? undefined : []),
  );
  const hint = el("p", { className: "hint" });
  const threshold = thresholdFields(editor);
  viewer.toolbar.append(group("Tools", ...tools), snap, group("History", undo, redo), clear, idle);
  viewer.toolbox.append(div("tool-options", hint, threshold.fields));

  const refresh = () => {
    const { marks } = editor;
    const tool = marks.locked ? "zoom" : editor.tool;
    names.forEach((name, at) => (tools[at].ariaPressed = String(name === tool)));
    for (const button of [...tools, snap, idle]) button.disabled = marks.locked;
    snap.ariaPressed = String(editor.snapping);
    idle.ariaPressed = String(marks.idle);
    undo.disabled = !marks.canUndo;
    redo.disabled = !marks.canRedo;
    clear.disabled = marks.locked || !marks.answer;
    viewer.plot.dataset.tool = tool;
    write(hint, TOOLS[tool].hint);
    threshold.fields.hidden = tool !== "threshold";
    if (tool === "threshold") threshold.refresh();
  };
  view.on(["marks"], oncePerFrame(refresh));
}
