"""The second pass: each channel's rows become minutes, kept by UTC day and handed out by local day."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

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


class Calendar:
    """The local days of a clock, each worked out once for all the channels that share it."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.day = cache(self._day)

    def _day(self, day: int) -> tuple[int, int, dt.date, dt.datetime, list[tuple[int, int]]]:
        """Its first minute since 1970 and the next day's; then its date, start and clock as in Day."""
        start, end = self.clock.midnights(np.array([day, day + 1])).tolist()
        date, instant = (_EPOCH + dt.timedelta(day)).date(), _EPOCH + dt.timedelta(milliseconds=start)
        return start // MINUTE, end // MINUTE, date, instant, self.clock.within(start, end)


@dataclass
class Curve:
    spool: Spool
    calendar: Calendar
    places: dict[int, int] = field(default_factory=dict)
    """Where the minutes of each UTC day are."""

    def add(self, days: np.ndarray, watts: Floats) -> None:
        covered = ~np.isnan(watts).all(axis=1)
        if covered.any():
            place = self.spool.put(watts[covered])
            places = range(place, place + watts.nbytes, watts[0].nbytes)
            self.places.update(zip(days[covered].tolist(), places, strict=False))

    def __iter__(self) -> Iterator[Day]:
        for day in sorted({day + near for day in self.places for near in (-1, 0, 1)}):
            start, end, date, instant, clock = self.calendar.day(day)
            watts = self._minutes(start, end)
            if not np.isnan(watts).all():
                yield Day(date, instant, clock, watts)

    def _minutes(self, start: int, end: int) -> np.ndarray:
        watts = np.empty(max(end - start, 0), np.float32)
        for day in range(start // _MINUTES, (end - 1) // _MINUTES + 1):
            first, last = max(start, day * _MINUTES), min(end, (day + 1) * _MINUTES)
            part = watts[first - start : last - start]
            if day in self.places:
                self.spool.fill(part, self.places[day] + (first - day * _MINUTES) * watts.itemsize)
            else:
                part.fill(np.nan)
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
