import { el } from "./dom";

interface Shortcut {
  keys: string[];
  does: string;
  run(event: KeyboardEvent | MouseEvent, which: number): void;
}

const SHOWN: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  Escape: "Esc",
};
const REPEATING = /Arrow|^[-+=,.AD]$|^Ctrl\+.*[ZY]$/;

/** "P", "Ctrl+Shift+Z" or "←". The Command key counts as Ctrl. */
function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const control = ctrlKey || metaKey;
  return (
    (control ? "Ctrl+" : "") + (control && shiftKey ? "Shift+" : "") + (key.length === 1 ? key.toUpperCase() : key)
  );
}

/** Whether the focused element has a use of its own for this key. */
function taken(target: Element, name: string): boolean {
  if (target.closest("dialog")) return true;
  if (target.matches("[type=radio], [type=checkbox]")) return name === " " || name.startsWith("Arrow");
  if (target.matches("input, textarea, select")) return name !== "Ctrl+Enter";
  return target.matches("button, a, summary") && (name === " " || name === "Enter");
}

export const keycap = (key: string) => el("kbd", {}, SHOWN[key] ?? key);

/** The hotkeys of a page or a figure. Each is declared once, for its button, its action and the list of keys. */
export class Keys {
  shortcuts: Shortcut[] = [];
  enabled = true;

  constructor(scope: HTMLElement) {
    scope.addEventListener("keydown", (event) => {
      if (!this.enabled || event.altKey || event.defaultPrevented || !event.key) return;
      const name = nameOf(event);
      const shortcut = this.find(name);
      if (!shortcut || taken(event.target as Element, name)) return;
      event.preventDefault();
      if (!event.repeat || REPEATING.test(name)) shortcut.run(event, shortcut.keys.indexOf(name));
    });
  }

  find(key: string): Shortcut | undefined {
    return this.shortcuts.find((shortcut) => shortcut.keys.includes(key));
  }

  /** `run` is told which of the keys was pressed. */
  bind(keys: string[], does: string, run: Shortcut["run"]): void {
    this.shortcuts.push({ keys, does, run });
  }

  /** A button that shows its first key. */
  button(label: string, keys: string[], does: string, run: Shortcut["run"]): HTMLButtonElement {
    if (keys.length) this.bind(keys, does, run);
    const button = el("button", { type: "button", title: does, onclick: (event) => run(event, 0) }, label);
    // A click leaves the focus where it was, so that Enter still submits.
    button.onmousedown = (event) => event.preventDefault();
    if (keys.length) {
      button.append(Object.assign(keycap(keys[0]), { ariaHidden: "true" }));
      button.ariaKeyShortcuts = keys[0].replace("Ctrl", "Control");
    }
    return button;
  }

  list(): HTMLElement {
    const rows = this.shortcuts.map(({ keys, does }) =>
      el("div", {}, el("dt", {}, ...keys.map(keycap)), el("dd", {}, does)),
    );
    return el("dl", { className: "keys" }, ...rows);
  }
}
