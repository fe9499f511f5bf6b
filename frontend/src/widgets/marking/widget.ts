/** What a marking question shows among the other questions: its marks as a list, and the buttons that all share. */
import { div, el, write } from "../../workbench/dom";
import { keycap } from "../../workbench/keys";
import { Marks } from "../../workbench/marks";
import type { Question, Widget } from "../../workbench/types";
import type { Desk, Sheet } from "./desk";

interface Look<Item> {
  advice: string;
  hint: string;
  /** Bring the list up to date with the sheet's marks. */
  list(into: HTMLElement, sheet: Sheet<Item>): void;
  /** The expected answer, in words. */
  describe(gold: readonly Item[]): string;
}

export function removeButton(what: string, remove: () => void): HTMLButtonElement {
  const button = el("button", { type: "button", className: "remove", ariaLabel: `Remove ${what}`, tabIndex: -1 }, "×");
  button.onclick = remove;
  return button;
}

export function markingWidget<Item>(
  host: HTMLElement,
  question: Question,
  desk: Desk<Item>,
  look: Look<Item>,
): Widget<readonly Item[]> {
  const marks = new Marks<Item>(desk.bench.changed);
  const list = div("marks");
  const empty = el("span", { className: "hint" });
  const pad = el("div", { className: "pad", tabIndex: 0, role: "application" }, list, empty);
  const button = (label: string, key: string, onclick: () => void) =>
    el("button", { type: "button", tabIndex: -1, onclick }, label, Object.assign(keycap(key), { ariaHidden: "true" }));
  const nothing = button("Nothing to mark", "N", () => desk.toggleNothing());
  const undo = button("Undo", "Ctrl+Z", () => desk.travel("undo"));
  const redo = button("Redo", "Ctrl+Y", () => desk.travel("redo"));
  const clear = button("Clear", "C", () => desk.edit("clear", undefined));
  const hint = el("p", { className: "hint how" }, look.hint);
  const expected = el("p", { className: "expected", dir: "auto" });
  nothing.hidden = Boolean(question.nonempty);
  host.classList.add("marking");
  host.append(pad, div("buttons", nothing, undo, redo, clear), hint, expected);

  const sheet: Sheet<Item> = {
    question,
    marks,
    pad,
    asked: true,
    refresh() {
      host.classList.toggle("active", desk.active === sheet);
      host.classList.toggle("locked", marks.locked);
      look.list(list, sheet);
      const waiting = desk.active === sheet ? "Nothing marked yet." : "Click here, then mark.";
      write(empty, marks.ranges.length ? "" : marks.idle ? "There is nothing to mark." : waiting);
      nothing.ariaPressed = String(marks.idle);
      nothing.disabled = marks.locked;
      undo.disabled = !marks.canUndo;
      redo.disabled = !marks.canRedo;
      clear.disabled = marks.locked || !marks.answer;
    },
  };
  desk.sheets.push(sheet);
  const activate = () => desk.active !== sheet && desk.turnTo(sheet);
  host.addEventListener("focusin", activate);
  // A press on a button gives the focus to the pad, so that Enter still submits.
  host.addEventListener("mousedown", (event) => {
    if ((event.target as Element).closest("input, select")) return;
    event.preventDefault();
    pad.focus({ preventScroll: true });
  });

  return {
    advice: look.advice + (question.nonempty ? "." : ", or press “Nothing to mark”."),
    load(answer) {
      marks.reset(answer);
      pad.ariaLabel = host.querySelector("legend")!.textContent;
      write(expected, "");
      desk.turnTo();
    },
    ask(asked) {
      sheet.asked = asked;
      // An unfinished question keeps its turn.
      const busy = desk.active?.asked && (!asked || !desk.active.marks.answer);
      desk.turnTo(busy ? desk.active : asked ? sheet : undefined);
    },
    value: () => marks.answer,
    reveal(gold) {
      Object.assign(marks, { gold, locked: true });
      if (gold) write(expected, `The expert's answer: ${gold.length ? look.describe(gold) : "nothing to mark"}`);
      desk.turnTo(desk.active);
    },
    focus: () => pad.focus(),
  };
}
