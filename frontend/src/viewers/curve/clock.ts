/** A day's minutes are counted from its start; the clock on the wall may skip or repeat an hour of them. */
import type { Day, Range, Watts } from "../../workbench/types";

const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const MONTHS = "January February March April May June July August September October November December".split(" ");

const hoursAndMinutes = (minutes: number) =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");

export class Clock {
  private readonly origin: number;

  constructor(private readonly day: Day) {
    this.origin = (Date.parse(day.start) - Date.parse(day.date)) / 60_000;
  }

  /** Minutes after midnight, as the wall clock has it. */
  wall(minute: number): number {
    return this.origin + minute + this.offset(minute);
  }

  time(minute: number): string {
    return hoursAndMinutes(this.wall(minute));
  }

  /** With the offset from UTC where the clocks change that day, since a time may then come twice. */
  exactTime(minute: number): string {
    const offset = this.offset(minute);
    const zone = ` (UTC${offset < 0 ? "−" : "+"}${hoursAndMinutes(Math.abs(offset))})`;
    return this.time(minute) + (this.day.clock.length > 1 ? zone : "");
  }

  span([start, end]: Range): string {
    return `${this.time(start)}–${hoursAndMinutes(this.wall(end - 1) + 1)}`;
  }

  changes(): { minute: number; text: string }[] {
    return this.day.clock.slice(1).map(([minute]) => {
      const before = this.wall(minute - 1) + 1;
      const way = this.wall(minute) > before ? "forward" : "back";
      return { minute, text: `Clocks go ${way}, ${hoursAndMinutes(before)} to ${this.time(minute)}` };
    });
  }

  /** Another day's readings at this day's times of day. Of an hour that it had twice, the higher reading shows. */
  align(other: Day): Watts {
    const theirs = new Clock(other);
    const plain = ({ day }: Clock) => day.clock.length === 1 && day.watts.length === 1440;
    if (plain(this) && plain(theirs)) return other.watts;
    const byWall: number[] = [];
    other.watts.forEach((watts, minute) => {
      const wall = theirs.wall(minute);
      if (watts !== null) byWall[wall] = Math.max(watts, byWall[wall] ?? watts);
    });
    return this.day.watts.map((_, minute) => byWall[this.wall(minute)] ?? null);
  }

  private offset(minute: number): number {
    const { clock } = this.day;
    let at = clock.length - 1;
    while (at > 0 && clock[at][0] > minute) at--;
    return clock[at][1];
  }
}

/** "Monday 4 March 2024", or "Mon 4 Mar". */
export function dateName(iso: string, short = false): string {
  const date = new Date(iso);
  const [weekday, month] = [WEEKDAYS[date.getUTCDay()], MONTHS[date.getUTCMonth()]];
  const day = date.getUTCDate();
  return short
    ? `${weekday.slice(0, 3)} ${day} ${month.slice(0, 3)}`
    : `${weekday} ${day} ${month} ${date.getUTCFullYear()}`;
}

export function duration(minutes: number): string {
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
}
