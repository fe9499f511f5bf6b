import { el } from "../workbench/dom";
import type { MountViewer } from "../workbench/types";

export const mount: MountViewer = (host) => {
  const text = host.appendChild(el("p", { className: "passage", dir: "auto" }));
  host.dataset.zone = "panel";
  return { show: (unit) => (text.textContent = unit.content.text ?? "") };
};
