import { div, el } from "../workbench/dom";
import { filled } from "../workbench/fill";
import { keycap } from "../workbench/keys";
import type { Bench, MountWidget, Widget } from "../workbench/types";

const DIGITS = [..."1234567890"];
/** Those that no viewer or widget of texts, pictures or videos uses. */
const LETTERS = [..."QWETYDGJLZXV"];
const LONG = 16;
const GROUP = ": ";

/** The choice in focus, or else the first that waits for an answer. */
function current(event: Event): Element | undefined {
  const root = (event.target as Element).closest(".bench") ?? document;
  const shown = [...root.querySelectorAll(".choice:not([hidden])")];
  const waiting = shown.find((each) => !each.querySelector(":checked"));
  return shown.find((each) => each.contains(document.activeElement)) ?? waiting ?? shown[0];
}

/** Tells whether the keys are the choices' own: beside a curve, the digits belong to the week viewer. */
function bindHotkeys(bench: Bench, wanted: string[]): boolean {
  const does = "Pick an option of the question in focus";
  const bind = (keys: string[]) =>
    bench.keys.bind(keys, does, (event, which) => {
      const box = current(event)?.querySelector<HTMLInputElement>(`[data-key="${keys[which]}"]:enabled`);
      box?.focus();
      box?.click();
      if (box?.type === "radio") bench.advance?.(box);
    });
  if (!bench.keys.find(DIGITS[0])) bind(DIGITS);
  if (bench.keys.find(DIGITS[0])?.does !== does) return false;
  if (wanted.includes(LETTERS[0]) && !bench.keys.find(LETTERS[0])) bind(LETTERS);
  return true;
}

/** A digit is its own key, as it would be confusing to press 3 for "2". */
function keysOf(options: string[], count: number): string[] {
  const own = options.map((option) => (DIGITS.includes(option) ? option : ""));
  const spare = own.some(Boolean) ? [...LETTERS] : [...DIGITS, ...LETTERS];
  return Array.from({ length: count }, (_, at) => own[at] || spare.shift() || "");
}

const plain = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function searchField(labels: HTMLLabelElement[], bench: Bench): HTMLInputElement {
  const search = el("input", { type: "search", placeholder: "Find an option ( / )", ariaLabel: "Find an option" });
  const matches = (label: HTMLLabelElement) => {
    const text = plain(`${label.querySelector("input")!.value} ${label.querySelector("span")!.textContent}`);
    return plain(search.value)
      .split(" ")
      .every((word) => text.includes(word));
  };
  // What is ticked stays in view, so that nothing is sent unseen.
  search.oninput = () =>
    labels.forEach((label) => (label.hidden = !matches(label) && !label.querySelector(":checked")));
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    const box = search.value ? labels.find(matches)?.querySelector("input") : undefined;
    if (!box) return;
    if (!box.checked) box.click();
    search.value = "";
    search.dispatchEvent(new Event("input"));
    box.focus();
  };
  if (!bench.keys.find("/"))
    bench.keys.bind(["/"], "Find an option in a long list; Enter picks the first", (event) =>
      current(event)?.querySelector<HTMLElement>("[type=search]")?.focus(),
    );
  return search;
}

export const mount: MountWidget = (host, question, bench): Widget<string[]> => {
  const { name, options = [], many, optional, nonempty, alone = [], hints = {} } = question;
  const type = many ? "checkbox" : "radio";
  const boxes = options.map((value) => el("input", { type, name, value }));
  const texts = options.map(() => el("span", { dir: "auto" }));
  const labels = boxes.map((box, at) => el("label", {}, box, texts[at]));
  // Ticking nothing is an answer only when it is meant.
  const none = el("input", { type, name, value: "" });
  const offersNone = many ? !nonempty : optional;
  if (offersNone) labels.push(el("label", {}, none, el("span", {}, many ? "None of these" : "No answer")));

  // In a long list, options such as "building: school" stand under a heading.
  const long = options.length > LONG;
  const groupOf = (at: number) => (long && options[at]?.includes(GROUP) ? options[at].split(GROUP)[0] : "");
  const lists: HTMLElement[] = [];
  labels.forEach((label, at) => {
    const group = groupOf(at);
    if (!at || group !== groupOf(at - 1)) lists.push(div("options", group && el("b", { dir: "auto" }, group)));
    if (group) Object.assign(lists.at(-1)!, { role: "group", ariaLabel: group });
    lists.at(-1)!.append(label);
  });
  const search = long ? searchField(labels, bench) : undefined;
  const expected = el("p", { className: "expected" });
  const brief = options.every((option) => option.length <= 24 && !/[{]/.test(option)) && !question.hints;
  host.classList.add("choice", long || brief ? "brief" : options.length > 6 ? "several" : "few");
  host.append(search ?? "", ...lists, expected);

  const hotkeys = keysOf(options, labels.length);
  if (bindHotkeys(bench, hotkeys)) {
    hotkeys.forEach((key, at) => {
      if (!key) return;
      (boxes[at] ?? none).dataset.key = key;
      if (key !== options[at]) labels[at].append(Object.assign(keycap(key), { ariaHidden: "true" }));
    });
  }
  const standsAlone = (box: EventTarget | null) => box === none || alone.includes((box as HTMLInputElement).value);
  host.onchange = ({ target }) => {
    if (target === search) return;
    for (const box of [...boxes, none])
      if (box !== target && (standsAlone(target) || standsAlone(box))) box.checked = false;
    bench.changed();
  };
  const lock = (locked: boolean) => [...boxes, none].forEach((box) => (box.disabled = locked));
  let say = (option: string): (Node | string)[] => [option];

  return {
    advice: !many
      ? "Pick one option."
      : offersNone
        ? "Tick all that apply, or “None of these”."
        : "Tick all that apply.",
    load(answer, { content }) {
      say = (text) => filled(text, content);
      options.forEach((option, at) => {
        boxes[at].checked = answer?.includes(option) ?? false;
        labels[at].hidden = false;
        labels[at].classList.remove("expert");
        const shown = groupOf(at) ? option.slice(groupOf(at).length + GROUP.length) : option;
        const hint = Object.hasOwn(hints, option) ? el("small", {}, " ", ...say(hints[option])) : "";
        texts[at].replaceChildren(...say(shown), hint);
      });
      none.checked = answer?.length === 0;
      none.parentElement?.removeAttribute("hidden");
      if (search) search.value = "";
      expected.textContent = "";
      lock(false);
    },
    value() {
      const picked = boxes.filter((box) => box.checked).map((box) => box.value);
      return picked.length || (many && none.checked) ? picked : undefined;
    },
    reveal(gold) {
      options.forEach((option, at) => labels[at].classList.toggle("expert", gold?.includes(option) ?? false));
      if (gold) expected.replaceChildren("The expert's answer: ", ...say(gold.join(", ") || "none of these"));
      lock(true);
    },
    focus: () => (boxes.find((box) => box.checked) ?? boxes[0]).focus(),
  };
};
