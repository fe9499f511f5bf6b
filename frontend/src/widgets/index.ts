import type { MountWidget } from "../workbench/types";

/**
 * One widget per kind of question, in a file or folder of that name; `kind-medium` takes its place on that medium.
 * A page loads only those it asks.
 */
export const WIDGETS: Record<string, () => Promise<{ mount: MountWidget }>> = {
  intervals: () => import("./intervals"),
  choice: () => import("./choice"),
  spans: () => import("./spans"),
  boxes: () => import("./boxes"),
  "intervals-video": () => import("./intervals-video"),
  tags: () => import("./tags"),
};
