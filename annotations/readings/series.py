"""Makes the result from the gathered channels, and says what was decided about each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from zoneinfo import ZoneInfo

import numpy as np

from annotations.errors import BadInput
from annotations.readings import limits
from annotations.readings.channels import Channel, Channels
from annotations.readings.clock import Clock, written_clock, zone_clock
from annotations.readings.curves import Calendar, Curve, resample
from annotations.readings.headers import appliance_of
from annotations.readings.limits import DAY, HOUR, LONGEST_HOLD, LONGEST_STEP, SECOND
from annotations.readings.notes import Notes
from annotations.readings.pace import Pace, find_pace
from annotations.readings.spool import Spool, stretches
from annotations.readings.types import UNITS, Series
from annotations.tabular.text import THREADS


def make_series(channels: Channels, zone: ZoneInfo, notes: Notes, progress: Callable[[float], None]) -> list[Series]:
    filled = list(_filled(channels, notes))
    paced = list(_paced(filled))
    _check_days(paced)
    spool, series, done = Spool(), {}, 0
    with ThreadPoolExecutor(THREADS) as pool:
        for group, pace in paced:
            if pace.step > LONGEST_STEP and not pace.on_change:
                for channel in group:
                    reason = f"Readings are {pace.step / HOUR:.3g} hours apart; the longest step is an hour."
                    channels.leave_out(channel.household, channel.name, reason)
                continue
            calendar, parts = Calendar(_clock(group[0], zone, notes)), stretches(group[0].chunks)
            curves = [Curve(spool, calendar) for _ in group]
            for number, repeats in enumerate(pool.map(partial(resample, group, curves, pace), parts), 1):
                if repeats:
                    notes.add("Rows that repeat a time are averaged: {count} for {about}.", _shown(group[0]), repeats)
                progress((done + len(group) * number / len(parts)) / len(filled))
            done += len(group)
            for channel, curve in zip(group, curves, strict=True):
                if curve.places:
                    series[channel] = _series(channel, pace, curve, notes)
                else:
                    channels.leave_out(channel.household, channel.name, "A running total needs two readings.")
    households = {name: place for place, name in enumerate(dict.fromkeys(channel.household for channel in filled))}
    return sorted((series[each] for each in filled if each in series), key=lambda one: households[one.household])


def _filled(channels: Channels, notes: Notes) -> Iterator[Channel]:
    for channel in channels.by_key.values():
        if not channel.readings:
            channels.leave_out(channel.household, channel.name, "No readings.")
            continue
        if channel.settle_unit():
            notes.add(f"From its values, taken as {UNITS[channel.unit]}: {{about}}.", _shown(channel))
        yield channel


def _paced(channels: Sequence[Channel]) -> Iterator[tuple[list[Channel], Pace]]:
    """Channels that share their rows, which are resampled together."""
    sharing = defaultdict(list)
    for channel in channels:
        if channel.readings >= 10 and 2 * channel.lonely > channel.readings and not channel.on_change:
            pace = find_pace([channel], stretches(channel.chunks), own_rows=True)
            if pace.step <= LONGEST_STEP:
                yield [channel], pace
                continue
        sharing[tuple(channel.chunks)].append(channel)
    for chunks, group in sharing.items():
        yield group, find_pace(group, stretches(chunks))


def _check_days(paced: Sequence[tuple[list[Channel], Pace]]) -> None:
    total = 0
    for group, pace in paced:
        days = np.unique(np.concatenate([chunk.days for chunk in group[0].chunks]))
        waits = np.diff(days)
        total += len(group) * (1 + int(waits[waits <= LONGEST_HOLD // DAY + 1].sum()) if pace.on_change else len(days))
    if total > limits.CHANNEL_DAYS:
        raise BadInput(
            f"The files hold {total:,} days over all channels; the limit is {limits.CHANNEL_DAYS:,}. "
            "Take them in several parts."
        )


def _clock(channel: Channel, zone: ZoneInfo, notes: Notes) -> Clock:
    """The one that the file's own offsets describe, or else the zone's."""
    first, last = min(chunk.days[0] for chunk in channel.chunks), max(chunk.days[-1] for chunk in channel.chunks)
    zoned = zone_clock(zone, int(first) * DAY, int(last) * DAY)
    instants, offsets = (np.concatenate(part) for part in zip(*(c.offsets for c in channel.chunks), strict=True))
    if not len(offsets):
        return zoned
    if (zoned.offset_at(instants) == offsets).all():
        notes.add("The times carry the offsets of the time zone {about}.", zone.key)
        return zoned
    if offsets.any() and (written := written_clock(instants, offsets)):
        notes.add("Times that carry a local offset keep their own day, whatever the time zone.")
        return written
    notes.add("Times in UTC are cut into days in the time zone {about}.", zone.key)
    return zoned


def _series(channel: Channel, pace: Pace, curve: Curve, notes: Notes) -> Series:
    shown = _shown(channel)
    if channel.unit_source == "assumed":
        notes.add("No unit is given for {about}, so watts are assumed.", shown)
    elif channel.unit_source == "layout" and channel.unit != "W":
        notes.add(f"By the layout, taken as {UNITS[channel.unit]}: {{about}}.", shown)
    if channel.unit.endswith("total") and channel.falls:
        notes.add("A running total that falls far is taken to have been reset: {about}.", shown)
    if pace.on_change:
        notes.add("Taken as logged on change, so that each reading holds until the next row: {about}.", shown)
    if pace.own_rows:
        notes.add("Logged less often than the table has rows, so that empty cells are no gaps: {about}.", shown)
    facts = channel.name, channel.household, appliance_of(channel.name), channel.unit, channel.unit_source
    return Series(channel.key, *facts, pace.step / SECOND, curve)


def _shown(channel: Channel) -> str:
    return f"{channel.household} {channel.name}".strip()
