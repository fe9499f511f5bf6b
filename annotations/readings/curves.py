"""The second pass: each channel's rows become minutes, kept by UTC day and handed out by local day."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from annotations.readings.arrays import Floats
from annotations.readings.channels import Channel
from annotations.readings.clock import Clock
from annotations.readings.limits import DAY, MINUTE
from annotations.readings.minutes import Minutes, hold_ends, watts_from_energy, watts_from_total
from annotations.readings.pace import Pace
from annotations.readings.spool import Spool, Stretch, Window
from annotations.readings.types import Day

_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_MINUTES = DAY // MINUTE


@dataclass
class Curve:
    spool: Spool
    clock: Clock
    places: dict[int, int] = field(default_factory=dict)
    """Where the minutes of each UTC day are."""

    def add(self, days: np.ndarray, watts: Floats) -> None:
        covered = ~np.isnan(watts).all(axis=1)
        if covered.any():
            place = self.spool.put(watts[covered])
            self.places |= {day: place + row * watts[0].nbytes for row, day in enumerate(days[covered].tolist())}

    def __iter__(self) -> Iterator[Day]:
        days = np.unique(np.add.outer(list(self.places), [-1, 0, 1]))
        starts, ends = (self.clock.midnights(days + later).tolist() for later in (0, 1))
        for day, start, end in zip(days.tolist(), starts, ends, strict=True):
            watts = self._minutes(start // MINUTE, end // MINUTE)
            if not np.isnan(watts).all():
                date, instant = (_EPOCH + dt.timedelta(day)).date(), _EPOCH + dt.timedelta(milliseconds=start)
                yield Day(date, instant, self.clock.within(start, end), watts)

    def _minutes(self, start: int, end: int) -> np.ndarray:
        watts = np.full(max(end - start, 0), np.nan, np.float32)
        for day in range(start // _MINUTES, (end - 1) // _MINUTES + 1):
            if day in self.places:
                first, last = max(start, day * _MINUTES), min(end, (day + 1) * _MINUTES)
                place = self.places[day] + (first - day * _MINUTES) * watts.itemsize
                self.spool.fill(watts[first - start : last - start], place)
        return watts


def resample(channels: Sequence[Channel], curves: Sequence[Curve], pace: Pace, stretch: Stretch) -> int:
    """Adds the stretch to the curves of channels that share their rows. Returns how many rows repeated a time."""
    window = Window(channels[0].chunks, stretch.before, stretch.after)
    rows = ~np.isnan(window.values(channels[0].key)) if pace.own_rows else slice(None)
    times = window.times[rows]
    if not len(times):
        return 0
    ends = hold_ends(times, pace.step, pace.on_change)
    minutes = Minutes(times, ends, stretch.start, stretch.end)
    for channel, curve in zip(channels, curves, strict=True):
        values = window.values(channel.key)[rows]
        if channel.unit.endswith("total"):
            values = watts_from_total(times, values)
        elif channel.is_energy:
            values = watts_from_energy(times, ends, values)
        curve.add(minutes.days, minutes.means(values))
    return int(np.diff(window.repeated.searchsorted([stretch.start * DAY, stretch.end * DAY]))[0])
