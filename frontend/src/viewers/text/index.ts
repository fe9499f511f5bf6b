import { el } from "../../workbench/dom";
import { hue } from "../../workbench/fill";
import type { MountViewer, Unit, Viewer } from "../../workbench/types";
import { cut, type Piece } from "./pieces";

export class TextViewer implements Viewer {
  readonly passage = el("p", { className: "passage", dir: "auto" });
  pieces: Piece[] = [];
  /** One for each piece. */
  elements: HTMLElement[] = [];

  constructor(readonly host: HTMLElement) {
    host.dataset.zone = "panel";
    host.append(this.passage);
    // A passage that scrolls must be within the keyboard's reach.
    new ResizeObserver(() => this.allowFocus()).observe(this.passage);
  }

  show({ content }: Unit): void {
    this.pieces = cut(content);
    this.elements = this.pieces.map(({ text, blank, highlights }) => {
      const element = el(highlights.length ? "mark" : "span", { className: blank ? "" : "word" }, text);
      if (highlights.length) element.classList.add("highlight", ...highlights.map(hue));
      return element;
    });
    const all = document.createDocumentFragment();
    for (const element of this.elements) all.append(element);
    this.passage.replaceChildren(all);
    requestAnimationFrame(() => {
      const first = this.passage.querySelector("mark");
      this.passage.scrollTop = first ? first.offsetTop - this.passage.clientHeight / 3 : 0;
      this.allowFocus();
    });
  }

  private allowFocus(): void {
    this.passage.tabIndex = this.passage.scrollHeight > this.passage.clientHeight ? 0 : -1;
  }
}

export const mount: MountViewer = (host) => new TextViewer(host);
