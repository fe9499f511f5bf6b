type Tags = HTMLElementTagNameMap;

/** A new element. Strings among the children stay text. */
export function el<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Tags[Tag]> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const div = (className: string, ...children: (Node | string)[]) => el("div", { className }, ...children);

export const byId = <Found extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Found;

export const readJson = <Data>(id: string): Data => JSON.parse(byId(id).textContent);

/** Writing the same text again would cost a layout, and a screen reader would repeat it. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** However often the result is called, `draw` runs once before the next frame. */
export function oncePerFrame(draw: () => void): () => void {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}
