"""Places what the files say on the project's channels and days."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from annotations.kinds.intervals import merge, without
from annotations.models import Channel, Unit
from annotations.readings.arrays import Ints
from annotations.readings.clock import Clock
from annotations.readings.headers import without_unit, words
from annotations.readings.limits import DAY, MINUTE
from annotations.readings.naming import without_period
from scoring.label_imports.said import ACTIVE, IDLE, Said, Speaker, plain

ENOUGH = 0.9
"""An answer speaks for a whole day, so the labels must reach this share of the minutes that have a reading."""
Ranges = list[list[int]]


@dataclass
class Placed:
    answers: dict[tuple[Unit, str], Ranges] = field(default_factory=dict)
    """By unit and the worker's name. Minutes without a reading are not marked."""
    left_out: Counter[str] = field(default_factory=Counter)


def matching_channel(speaker: Speaker, channels: Sequence[Channel]) -> Channel | None:
    """By household and name, as it is now or as its meter file had it; by name alone if one side has no household."""

    def same(one: str, other: str) -> bool:
        return _letters(one) in (_letters(other), _letters(without_unit(without_period(other))))

    whole = [each for each in channels if same(f"{each.household} {each.name}", speaker.series)]
    earlier = [each for each in channels if same(each.source, speaker.series)]
    named = [e for e in channels if same(e.name, speaker.channel) and not (e.household and speaker.household)]
    found = (whole or earlier or named) if speaker.series else channels
    return found[0] if len(found) == 1 else None


def _letters(name: str) -> str:
    return words(plain(name)).replace(" ", "")


class ChannelDays:
    def __init__(self, channel: Channel) -> None:
        self.units = list(channel.units.defer("readings").order_by("date"))
        self.by_date = {unit.date: unit for unit in self.units}
        starts = [int(dt.datetime.fromisoformat(unit.content["start"]).timestamp()) * 1000 for unit in self.units]
        self.starts = np.array(starts, np.int64)
        self.ends = self.starts + np.array([unit.length for unit in self.units], np.int64) * MINUTE
        clocks = zip(starts, (unit.content["clock"] for unit in self.units), strict=True)
        changes = [(start + minute * MINUTE, offset * MINUTE) for start, clock in clocks for minute, offset in clock]
        at, offsets = np.array(changes or [(0, 0)], np.int64).T
        self.clock = Clock(at[1:], offsets)

    def place(self, said: Said, worker: str, placed: Placed) -> None:
        for unit, marks in [*self._by_day(said, placed.left_out), *self._by_span(said, placed.left_out)]:
            placed.answers[unit, worker] = without(marks, unit.gaps)

    def _by_day(self, said: Said, left_out: Counter[str]) -> Iterator[tuple[Unit, Ranges]]:
        for date, (length, marks) in said.days.items():
            unit = self.by_date.get(date)
            if unit is None:
                left_out["no_day"] += 1
            elif length not in (None, unit.length) or any(not 0 <= start < end <= unit.length for start, end in marks):
                left_out["other_length"] += 1
            else:
                yield unit, merge(marks)

    def _by_span(self, said: Said, left_out: Counter[str]) -> Iterator[tuple[Unit, Ranges]]:
        start, end, state, on_wall = np.concatenate([np.zeros((0, 4), np.int64), *said.spans]).T
        start, end = (np.where(on_wall, self._instants(edge), edge) for edge in (start, end))
        first, last = self.ends.searchsorted(start, "right"), self.starts.searchsorted(end)
        left_out["no_day"] += len(np.unique(start[(first >= last) & (end > start)] // DAY))
        spans: dict[int, list[int]] = {}
        for row in np.flatnonzero((first < last) & (end > start)).tolist():
            for day in range(first[row], last[row]):
                spans.setdefault(day, []).append(row)
        whole_days = said.whole_days and not (state == IDLE).any()
        for day, rows in spans.items():
            unit = self.units[day]
            edges = _minutes(start[rows] - self.starts[day], end[rows] - self.starts[day], unit.length)
            spoken = sum(high - low for low, high in without(merge(edges.tolist()), unit.gaps))
            if whole_days or spoken >= ENOUGH * unit.covered:
                yield unit, merge(edges[state[rows] == ACTIVE].tolist())
            else:
                left_out["partial"] += 1

    def _instants(self, wall: Ints) -> Ints:
        """A time that came twice is taken at its first pass."""
        instants, moved = self.clock.instants(wall)
        return instants + np.minimum(moved, 0)


def _minutes(start: Ints, end: Ints, length: int) -> Ints:
    """To the nearest minute, but never to nothing."""
    low = np.clip((start + MINUTE // 2) // MINUTE, 0, length - 1)
    return np.column_stack([low, np.clip((end + MINUTE // 2) // MINUTE, low + 1, length)])
