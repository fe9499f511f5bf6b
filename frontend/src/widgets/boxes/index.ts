import type { ImageViewer } from "../../viewers/image";
import { div, el } from "../../workbench/dom";
import type { Box, MountWidget } from "../../workbench/types";
import { deskOf } from "../marking/desk";
import { markingWidget, removeButton } from "../marking/widget";
import { BoxDesk } from "./desk";

type Field = HTMLInputElement | HTMLSelectElement;
const LONGEST_NAME = 200;

export const mount: MountWidget = (host, question, bench, viewer) => {
  const desk = deskOf(viewer, () => new BoxDesk(viewer as ImageViewer, bench));
  const { named, options } = question;
  const usedNames = el("datalist", { id: `names-${question.name}` });
  host.append(usedNames);

  function nameField(at: number): Field {
    const field = options
      ? el("select", {}, ...options.map((value) => el("option", { value }, value)))
      : el("input", { placeholder: "Name, if known", maxLength: LONGEST_NAME, dir: "auto", autocomplete: "off" });
    if (!options) field.setAttribute("list", usedNames.id);
    field.ariaLabel = `Name of box ${at + 1}`;
    field.oninput = () => desk.edit("name", desk.items.with(at, { box: desk.items[at].box, name: field.value }));
    field.onchange = () => {
      if (![...usedNames.options].some(({ value }) => value === field.value))
        usedNames.append(el("option", { value: field.value }));
    };
    field.onkeydown = (event) => {
      if (!["Enter", "Escape"].includes(event.key) || event.ctrlKey || event.metaKey || event.isComposing) return;
      event.preventDefault();
      desk.focus();
    };
    return field;
  }

  function row(at: number): HTMLElement {
    const remove = removeButton(`box ${at + 1}`, () => desk.remove(at));
    const element = div("chip", el("b", {}, `${at + 1}`), named || options ? nameField(at) : "", remove);
    const select = ({ target }: Event) => {
      if (target === remove) return;
      // The question must have its turn before one of its boxes can be selected.
      desk.turnTo(desk.sheets.find((sheet) => sheet.question === question));
      desk.select(at, true);
    };
    element.addEventListener("click", select);
    element.addEventListener("focusin", select);
    return element;
  }

  return markingWidget<Box>(host, question, desk, {
    advice: "Draw a box on the picture",
    hint: "Drag to draw a box, or press B. Click one to adjust it. The wheel zooms; Shift and drag, or two fingers, pan.",
    // Rows are kept, since one may be typed in.
    list(into, sheet) {
      const boxes = sheet.marks.ranges;
      while (into.children.length > boxes.length) into.lastChild!.remove();
      while (into.children.length < boxes.length) into.append(row(into.children.length));
      boxes.forEach(({ name = "" }, at) => {
        into.children[at].classList.toggle("selected", desk.active === sheet && desk.selected === at);
        const field = into.children[at].querySelector<Field>("input, select");
        if (field && field.value !== name) field.value = name;
        if (field) field.disabled = sheet.marks.locked;
      });
    },
    describe(gold) {
      const names = gold.flatMap(({ name }) => name ?? []).join(", ");
      return `${gold.length} ${gold.length > 1 ? "boxes" : "box"}, dashed in green${names && `: ${names}`}`;
    },
  });
};
