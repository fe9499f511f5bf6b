"""How a channel was logged: in steps of some usual length, or only when its value changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotations.readings.arrays import Floats, Ints
from annotations.readings.channels import Channel
from annotations.readings.limits import LONGEST_STEP, MINUTE
from annotations.readings.minutes import hold_ends
from annotations.readings.spool import Stretch, Window

SAMPLED_STRETCHES = 5


@dataclass(frozen=True)
class Pace:
    step: int
    on_change: bool
    own_rows: bool
    """The channel has a reading in few of its table's rows, and the others mean nothing for it."""


def find_pace(channels: Sequence[Channel], stretches: Sequence[Stretch], own_rows: bool = False) -> Pace:
    """For channels that share their rows. Judged on a few stretches, spread evenly over the rows."""
    first = channels[0]
    rows = np.cumsum([stretch.rows for stretch in stretches])
    chosen = np.unique(rows.searchsorted((np.arange(SAMPLED_STRETCHES) + 0.5) / SAMPLED_STRETCHES * rows[-1]))
    windows = [Window(first.chunks, stretches[index].start, stretches[index].end) for index in chosen]
    times = [window.times[~np.isnan(window.values(first.key))] if own_rows else window.times for window in windows]
    waits = np.concatenate([np.diff(part) for part in times])
    if not len(waits):
        return Pace(MINUTE, bool(first.on_change), own_rows)
    step = int(np.partition(waits, (len(waits) - 1) // 2)[(len(waits) - 1) // 2])
    if first.on_change is not None or own_rows or any(_per_interval(channel) for channel in channels):
        return Pace(step, bool(first.on_change), own_rows)
    window = max(windows, key=lambda window: len(window.times))
    return Pace(step, _looks_logged_on_change(window, channels, step), own_rows)


def _per_interval(channel: Channel) -> bool:
    return channel.is_energy and not channel.unit.endswith("total")


def _looks_logged_on_change(window: Window, channels: Sequence[Channel], step: int) -> bool:
    """No row repeats the one before, much of the time lies between rows, and that is not for a fault now and then."""
    times = window.times
    waits = np.diff(times)
    if len(waits) < 3:
        return False
    gaps = hold_ends(times, step, on_change=False)[:-1] < times[1:]
    if waits[gaps].sum() < waits.sum() / 4 and step <= LONGEST_STEP:
        return False
    changed, load = np.zeros(len(waits), bool), np.zeros(len(times))
    for channel in channels:
        values = window.values(channel.key)
        changed |= values[1:] != values[:-1]
        load += np.abs(np.nan_to_num(values))
    return bool(changed.mean() >= 0.9) and (_uneven(waits, step) or _silent_when_idle(load, gaps))


def _uneven(waits: Ints, step: int) -> bool:
    return bool((np.abs(waits - step) <= step / 2).mean() < 0.4 and (waits % step != 0).mean() > 0.4 and step > 30_000)


def _silent_when_idle(load: Floats, gaps: np.ndarray) -> bool:
    idle = load[:-1] <= load.max() / 20
    return bool(gaps.sum() >= 2 and idle[gaps].mean() >= 0.5 and idle[~gaps].sum() <= (~gaps).sum() / 2)
