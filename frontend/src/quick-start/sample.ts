/** A simulated week of a kitchen socket, to try the tools on. */
import type { Day, Range, Unit } from "../workbench/types";

const MINUTES = 1440;

export const USES = {
  toaster: [420, 480],
  cooker: [690, 790],
  kettle: [1000, 1003],
  grill: [1110, 1200],
} satisfies Record<string, Range>;
const WATTS = { toaster: 900, cooker: 1400, kettle: 2000, grill: 1100 };

function day(number: number): Day {
  const date = `2024-03-${String(4 + number).padStart(2, "0")}`;
  const watts = Array.from({ length: MINUTES }, (_, minute) => 3 + 0.3 * Math.sin(minute * 1.7));
  (Object.keys(USES) as (keyof typeof USES)[]).forEach((use, at) => {
    if (number && (number + at) % 3 === 0) return;
    const shift = Math.round(70 * Math.sin(number * (at + 2)));
    const [start, end] = USES[use];
    for (let minute = start; minute < end; minute++)
      watts[minute + shift] = WATTS[use] * (1 + 0.04 * Math.sin(minute / 3));
  });
  return { date, start: `${date}T00:00:00Z`, clock: [[0, 0]], watts };
}

const [today, ...week] = Array.from({ length: 8 }, (_, number) => day(number));

export const SAMPLE: Unit = {
  medium: "curve",
  length: MINUTES,
  gaps: [],
  content: {},
  curve: { appliance: "Kitchen socket", channel: "Simulated", household: "", day: today, week },
};
