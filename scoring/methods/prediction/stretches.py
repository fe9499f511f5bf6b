"""Cuts a channel's days into stretches of steady power, and describes each by its shape and surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotations.kinds.vectors import Bools, Floats, Ints

Watts = NDArray[np.floating[Any]]

STEP = 0.1
"""The change in log power that starts a new stretch."""
LONGEST = 30
"""Minutes. Steady power is cut on the half hour, because use can start or stop without a step."""
QUIET = np.log(20)
"""The height of 10 W above the floor."""
WINDOWS = (3, 10, 30, 90)
NEIGHBOURS = (-2, -1, 1, 2)


@dataclass(frozen=True)
class Stretches:
    """All are (stretches,), in order of day and minute. Minutes without a reading belong to none."""

    day: Ints
    start: Ints
    end: Ints
    features: NDArray[np.float32]
    """(stretches, features) The first is the height: the logarithm of 10 more than the watts above the floor."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def take(self, rows: Bools) -> Self:
        return type(self)(self.day[rows], self.start[rows], self.end[rows], self.features[rows])


def describe(days: Sequence[Watts]) -> Stretches:
    """The days of one channel. Heights and lengths are also given against the channel's usual ones, which is what
    carries over to another household."""
    offset = np.concatenate([[0], np.cumsum([len(day) for day in days])])
    watts = np.concatenate(days, dtype=np.float64)
    read = ~np.isnan(watts)
    floor = np.percentile(watts[read], 5) if read.any() else 0.0
    # Against the floor, so that standby and an always-on base load do not count.
    excess = np.where(read, watts - floor, 0).clip(0)
    power = np.log(excess + 10)
    opens = (np.abs(np.diff(power, prepend=0)) > STEP) | np.diff(read, prepend=False)
    opens[np.concatenate([np.arange(first, last, LONGEST) for first, last in pairwise(offset)])] = True
    start = np.flatnonzero(opens)
    end, day = np.append(start[1:], len(watts)), np.searchsorted(offset, start, side="right") - 1
    first, last = offset[day], offset[day + 1]

    running, energy = (np.concatenate([[0], np.cumsum(each)]) for each in (power, excess))

    def mean(total: Floats, left: Ints, right: Ints) -> Floats:
        left, right = np.clip(left, first, last - 1), np.clip(right, first + 1, last)
        return (total[right] - total[left]) / np.maximum(right - left, 1)

    height, minutes = mean(running, start, end), end - start
    drawing = excess > max(10, 0.05 * floor)
    usual = np.median(power[drawing]) if drawing.any() else np.log(10)
    columns = [height, height - usual, np.log1p(mean(energy, start, end) / max(floor, 1)), start - first]
    for window in WINDOWS:
        before, after = mean(running, start - window, start), mean(running, end, end + window)
        columns += [before - height, after - height, np.minimum(before, after), np.maximum(before, after) - usual]
    for shift in NEIGHBOURS:
        other = np.clip(np.arange(len(start)) + shift, 0, len(start) - 1)
        columns += [np.where(day[other] == day, height[other] - height, 0)]
    for level in (np.log(13), QUIET, usual - 0.3, usual + 0.3):
        columns += _runs(height > level, start == first, minutes, height)
    return Stretches(day, start - first, end - first, np.array(columns, np.float32).T).take(read[start])


def _runs(above: Bools, new_day: Bools, minutes: Ints, height: Floats) -> list[np.ndarray]:
    """Of the unbroken run above or below a level that each stretch lies in: its length, also against the usual one,
    its peak and mean, and the lower peak of the runs on either side. Runs below have negative lengths."""
    opens = new_day | np.diff(above, prepend=False)
    first, run = np.flatnonzero(opens), np.cumsum(opens) - 1
    length, peak, on = np.add.reduceat(minutes, first), np.maximum.reduceat(height, first), above[first]
    signed, mean = np.where(on, length, -length), np.add.reduceat(height * minutes, first) / length
    usual_length, usual_mean = (np.median(each[on]) if on.any() else 1 for each in (length, mean))
    at_midnight = new_day[first] | np.roll(new_day[first], -1)
    sides = np.where(at_midnight, 0, np.minimum(np.roll(peak, 1), np.roll(peak, -1)))
    return [each[run] for each in (signed, signed / usual_length, peak, mean - usual_mean, sides)]
