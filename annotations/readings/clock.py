"""Local clocks: which instant a wall-clock time is, and where each day starts."""

import datetime as dt
from bisect import bisect_left
from dataclasses import dataclass
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from annotations.readings.arrays import Ints, Mask, run_starts
from annotations.readings.limits import DAY, HOUR, MINUTE, SECOND


@dataclass(frozen=True)
class Clock:
    changes: Ints
    """The instants at which the offset changes, in order."""
    offsets: Ints
    """In milliseconds: before the first change, and after each."""

    def offset_at(self, instants: Ints) -> Ints:
        return self.offsets[np.searchsorted(self.changes, instants, "right")]

    def instants(self, wall: Ints) -> tuple[Ints, Ints]:
        """Each time's instant, and by how much the clocks moved if it lies in the stretch that they moved over.

        That is positive for a time that was skipped. For one that came twice it is negative, the instant is the
        later of the two, and their sum is the earlier.
        """
        if not len(self.changes):
            return wall - self.offsets[0], np.zeros(len(wall), np.int64)
        before, after = self.offsets[:-1], self.offsets[1:]
        period = np.searchsorted(self.changes + np.minimum(before, after), wall, "right")
        settled = np.r_[np.iinfo(np.int64).min, self.changes + np.maximum(before, after)]
        return wall - self.offsets[period], np.where(wall < settled[period], np.r_[0, after - before][period], 0)

    def midnights(self, days: Ints) -> Ints:
        instants, moved = self.instants(days * DAY)
        return instants + moved

    def within(self, start: int, end: int) -> list[tuple[int, int]]:
        """(minutes after `start`, offset in minutes from then on)."""
        first, last = self.changes.searchsorted([start + 1, end]).tolist()
        moments = [start, *self.changes[first:last].tolist()]
        return [((at - start) // MINUTE, int(self.offsets[first + i]) // MINUTE) for i, at in enumerate(moments)]


def year_of(instant: int) -> int:
    return dt.datetime.fromtimestamp(instant // SECOND, dt.UTC).year


def zone_clock(zone: ZoneInfo, first: int, last: int) -> Clock:
    """The zone's clock from a little before the instant `first` to a little after `last`."""
    years = [_year(zone, year) for year in range(year_of(first - 3 * DAY), year_of(last + 3 * DAY) + 1)]
    offsets = [years[0][0], *(offset for _, changes in years for _, offset in changes)]
    return Clock(np.array([at for _, changes in years for at, _ in changes], np.int64), np.array(offsets))


@lru_cache(maxsize=1024)
def _year(zone: ZoneInfo, year: int) -> tuple[int, list[tuple[int, int]]]:
    """The offset at the start of the year, and each change in it. zoneinfo does not list these, so search."""

    def offset(instant: int) -> int:
        return (dt.datetime.fromtimestamp(instant // SECOND, zone).utcoffset() or dt.timedelta()) // _MILLISECOND

    start, end = (int(dt.datetime(y, 1, 1, tzinfo=dt.UTC).timestamp()) * SECOND for y in (year, year + 1))
    changes = []
    for day in range(start, end, DAY):
        if (after := offset(day + DAY)) != offset(day):
            minutes = range(day, day + DAY + 1, MINUTE)
            changes.append((minutes[bisect_left(minutes, True, key=lambda at: offset(at) == after)], after))
    return offset(start), changes


_MILLISECOND = dt.timedelta(milliseconds=1)


def written_clock(instants: Ints, offsets: Ints) -> Clock | None:
    """The clock that the offsets written at these instants describe, unless they hop about as no clock does."""
    order = np.argsort(instants, kind="stable")
    instants, offsets = instants[order], offsets[order]
    starts = run_starts(offsets)
    before, after, new = instants[starts[1:] - 1], instants[starts[1:]], offsets[starts[1:]]
    if (np.diff(after) < 7 * DAY).any():
        return None
    # Clocks change on the hour. If that was in a long gap, keep it away from the days that have readings.
    about = np.where(after - before > DAY, (before + after) // 2, after)
    return Clock((about + new) // HOUR * HOUR - new, offsets[starts])


def second_pass(wall: Ints) -> Mask:
    """Among the rows of one repeated hour, oldest first, those that were written after the clocks went back."""
    back = np.diff(wall) <= -10 * MINUTE
    if back.any() and back.sum() <= max(3, len(wall) // 20):
        return np.r_[0, np.cumsum(back)] % 2 == 1
    # Sorted by the wall clock, or a row an hour: each time is there twice.
    order = np.argsort(wall, kind="stable")
    second = np.zeros(len(wall), bool)
    if len(wall) % 2 == 0 and (wall[order[::2]] == wall[order[1::2]]).all():
        second[order[1::2]] = True
    return second
