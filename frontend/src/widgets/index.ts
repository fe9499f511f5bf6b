import type { MountWidget } from "../workbench/types";

/** One widget per kind of question, in a file or folder of that name. A page loads only those it asks. */
export const WIDGETS: Record<string, () => Promise<{ mount: MountWidget }>> = {
  intervals: () => import("./intervals"),
  choice: () => import("./choice"),
  tags: () => import("./tags"),
};
