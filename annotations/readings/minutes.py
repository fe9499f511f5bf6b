"""The rule that turns readings into minutes. Times are in order, without repeats."""

import numpy as np

from annotations.readings.arrays import Floats, Ints
from annotations.readings.limits import DAY, HOUR, LONGEST_HOLD, LONGEST_STEP, MINUTE

NEIGHBOURS = 7
RESET_WATTS = 30_000
"""A counter that restarts from zero cannot have gained more than this by its next reading."""


def hold_ends(times: Ints, step: int, on_change: bool) -> Ints:
    """Until when each reading holds.

    That is until the next, unless that is more than two minutes and more than three usual steps away; then it holds
    for one step. In a log written on change it holds until the next row, and the last to the end of its minute.
    """
    waits = np.r_[np.diff(times), 2 * LONGEST_HOLD]
    ends = times + waits
    if on_change:
        last = waits > LONGEST_HOLD
        ends[last] = (times[last] // MINUTE + 1) * MINUTE
        return ends
    slow = np.flatnonzero(waits > 2 * MINUTE)
    around = np.arange(1, NEIGHBOURS + 1)
    padded = np.pad(waits, NEIGHBOURS)
    before = _steady_step(padded[slow[:, None] + NEIGHBOURS - around])
    after = _steady_step(padded[slow[:, None] + NEIGHBOURS + around])
    usual = np.where(before > 0, before, np.where(after > 0, after, step))
    gap = (waits[slow] > 3 * usual) & (np.abs(waits[slow] - after) > after // 10)
    ends[slow[gap]] = times[slow[gap]] + usual[gap]
    return ends


def _steady_step(waits: Ints) -> Ints:
    """(rows, neighbours) -> the step that most neighbours keep, or 0. A meter may change its step within a file."""
    middle = np.sort(waits, axis=1)[:, NEIGHBOURS // 2, None]
    steady = (np.abs(waits - middle) <= middle // 20).sum(axis=1) >= NEIGHBOURS - 2
    return np.where(steady & (middle[:, 0] <= LONGEST_STEP), middle[:, 0], 0)


def watts_from_energy(times: Ints, ends: Ints, wh: Floats) -> Floats:
    """Each reading's energy is spread over the time that it holds, so a day's energy is the sum of its rows."""
    return wh * (HOUR / (ends - times))


def watts_from_total(times: Ints, wh: Floats) -> Floats:
    """The mean power from each reading of a counter to the next."""
    known = np.flatnonzero(~np.isnan(wh))
    total = wh[known]
    # A counter that drops for one reading and is then back where it was has not been reset.
    blip = np.flatnonzero((total[1:-1] < total[:-2] / 2) & (total[2:] >= total[:-2])) + 1
    known, total = np.delete(known, blip), np.delete(total, blip)
    hours = np.diff(times[known]) / HOUR
    power = np.diff(total) / hours
    since_reset = total[1:] / hours
    fell = power < 0
    reset = fell & (total[1:] < 0.9 * total[:-1]) & (since_reset <= RESET_WATTS)
    power[reset] = since_reset[reset]
    power[fell & (power < -RESET_WATTS)] = np.nan
    watts = np.full(len(times), np.nan)
    watts[known[:-1]] = power
    watts[known[blip - np.arange(len(blip)) - 1] + 1] = power[blip - np.arange(len(blip)) - 1]
    return watts


class Minutes:
    """How readings fall into the minutes of the UTC days from `start` up to `end`; shared by a table's columns."""

    def __init__(self, times: Ints, ends: Ints, start: int, end: int) -> None:
        days = np.arange(start, end)
        last_row = times.searchsorted((days + 1) * DAY) - 1
        self.days = days[(last_row >= 0) & (ends[last_row] > days * DAY)]
        edges = (self.days[:, None] * DAY + np.arange(0, DAY, MINUTE)).ravel()
        self._rows = slice(*times.searchsorted([start * DAY, end * DAY]))
        own = times[self._rows]
        # A minute is covered by the rows that start in it, and by the one row that reaches into it from before.
        minute = own // MINUTE
        self._lasts = (np.minimum(ends[self._rows], (minute + 1) * MINUTE) - own).astype(np.float64)
        first = times.searchsorted(edges)
        self._has_rows = np.diff(first, append=self._rows.stop) > 0
        self._firsts = first[self._has_rows] - self._rows.start
        self._earlier = np.maximum(first - 1, 0)
        self._reach = np.where(first > 0, np.clip(ends[self._earlier] - edges, 0, MINUTE), 0).astype(np.float64)
        self._covered = self._integral(np.ones(len(times), bool))

    def _integral(self, values: np.ndarray) -> Floats:
        total = values[self._earlier] * self._reach
        total[self._has_rows] += np.add.reduceat(values[self._rows] * self._lasts, self._firsts)
        return total

    def means(self, watts: Floats) -> Floats:
        """(readings,) -> (days, 1440): the time-weighted mean of each minute's covered part, NaN if it has none."""
        unknown = np.isnan(watts)
        if unknown.any():
            total, covered = self._integral(np.where(unknown, 0, watts)), self._integral(~unknown)
        else:
            total, covered = self._integral(watts), self._covered
        with np.errstate(invalid="ignore"):
            return (total / covered).astype(np.float32).reshape(-1, DAY // MINUTE)
