import type { Range } from "../../workbench/types";

/** "1:05.3" */
export const clock = (at: number) => `${Math.floor(at / 600)}:${((at % 600) / 10).toFixed(1).padStart(4, "0")}`;
export const stretch = ([start, end]: Range) => `${clock(start)}–${clock(end)}`;
