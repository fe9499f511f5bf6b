import type { MountViewer } from "../workbench/types";

/** One viewer per medium, in a file or folder of that name. A page loads only the one it shows. */
export const VIEWERS: Record<string, () => Promise<{ mount: MountViewer }>> = {
  curve: () => import("./curve"),
  text: () => import("./text"),
  image: () => import("./image"),
  video: () => import("./video"),
  none: () => import("./none"),
};
