import type { MountViewer } from "../workbench/types";

/** A survey has only its questions. */
export const mount: MountViewer = (host) => {
  host.hidden = true;
  return { show() {} };
};
