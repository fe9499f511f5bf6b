"""Simulated days of power readings, each with its true answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotations.kinds.intervals import merge
from annotations.kinds.vectors import Floats, Ints, Ranges, Vectors
from scoring.methods.settings import DIFFICULTY
from scoring.methods.simulation.appliances import APPLIANCES, Home, Sketch

AWAY = 0.04
"""The share of days on which nobody is home."""


@dataclass(frozen=True)
class Day:
    appliance: str
    household: int
    watts: Floats
    """(minutes,)"""
    truth: list[list[int]]
    """The active minutes, as half-open ranges."""
    decoys: list[list[int]]
    """Minutes that look active and are not."""

    @property
    def difficulty(self) -> str:
        return APPLIANCES[self.appliance].difficulty

    @property
    def note(self) -> str:
        return APPLIANCES[self.appliance].note

    def above(self, share: float) -> list[list[int]]:
        """The minutes that rise from the day's floor by over 10 W and over this share of its range."""
        rise = self.watts - self.watts.min()
        return np.flatnonzero(np.diff(rise > max(share * rise.max(), 10), prepend=0, append=0)).reshape(-1, 2).tolist()


@dataclass(frozen=True)
class Curves:
    """Days as units, numbered in their order."""

    days: Sequence[Day]

    def __len__(self) -> int:
        return len(self.days)

    @cached_property
    def length(self) -> Ints:
        return np.array([len(day.watts) for day in self.days], np.int64)

    @cached_property
    def difficulty(self) -> Floats:
        """(units,) The number D."""
        return np.array([DIFFICULTY[day.difficulty] for day in self.days])

    @cached_property
    def truth(self) -> Vectors:
        """The true answers, in the form of gold."""
        marks = Ranges.from_lists([day.truth for day in self.days])
        return Vectors("sequence", np.arange(len(self)), np.full(len(self), -1), marks, self.length)


def channel_days(appliance: str, household: int, lengths: Sequence[int], seed: int) -> list[Day]:
    """Days of one of the APPLIANCES in one household; `lengths` gives the minutes of each."""
    wake = int(np.random.default_rng([seed, household]).integers(12, 17)) * 30
    rng = np.random.default_rng([seed, household, 1 + list(APPLIANCES).index(appliance)])
    home = Home(power=rng.uniform(0.75, 1.25), pace=rng.uniform(0.75, 1.3), wake=wake)
    days = []
    for minutes in lengths:
        sketch = Sketch(home, rng, np.zeros(minutes), away=rng.random() < AWAY)
        APPLIANCES[appliance].draw(sketch)
        days.append(Day(appliance, household, sketch.watts.round(1), merge(sketch.uses), merge(sketch.decoys)))
    return days


def mixed_curves(count: int, seed: int, days_per_channel: int = 1) -> Curves:
    """Days of 1,440 minutes that go through the appliances in turn, and then on to the next household."""
    names, days = list(APPLIANCES), list[Day]()
    for channel in range(-(-count // days_per_channel)):
        household, appliance = divmod(channel, len(names))
        days += channel_days(names[appliance], household, [1440] * days_per_channel, seed)
    return Curves(days[:count])
