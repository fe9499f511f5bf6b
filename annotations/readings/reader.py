"""Reads meter files in two passes: rows to a spool on disk, then the spool to minutes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, islice
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from annotations.errors import BadInput
from annotations.readings.channels import Channel, Channels
from annotations.readings.columns import find_header
from annotations.readings.gather import Gatherer
from annotations.readings.layouts import COMPANION, Companions
from annotations.readings.meter_table import MeterTable
from annotations.readings.notes import Notes, listed
from annotations.readings.series import make_series
from annotations.readings.spelling import DateOrders
from annotations.readings.spool import Window
from annotations.readings.types import CHOICES, UNITS, Options, Reading
from annotations.tabular import NotATable, Source, find_sources, open_tables

FIRST_PASS = 0.85
"""Its share of the work."""


def read_files(paths: Sequence[Path], options: Options, progress: Callable[[float], None]) -> Reading:
    zone = _zone(options.timezone)
    _check(options)
    meters, skipped = _open(find_sources(paths))
    gatherer = _gather(meters, options, zone, progress, apart=False)
    if clash := next(filter(None, map(_clash, _one_of_each(gatherer.channels))), None):
        gatherer = _gather(meters, options, zone, progress, apart=True)
        gatherer.notes.add("{about} give one channel different readings, so each file is a household.", clash)
    channels, notes = gatherer.channels, gatherer.notes
    series = make_series(channels, zone, notes, lambda share: progress(FIRST_PASS + (1 - FIRST_PASS) * share))
    gatherer.spool.close()
    kept = {one.key for one in series}
    left_out = [column for column in channels.left_out.values() if column.key not in kept]
    if not series:
        causes = [f"{column.name}: {column.reason}" for column in left_out[:5]]
        raise BadInput(" ".join(["No power readings were found.", *causes, *(n for n in notes if "left out" in n)]))
    for name in skipped:
        notes.add("Passed over, for want of a table with times and numbers: {about}.", name)
    progress(1.0)
    return Reading(series, left_out, list(notes))


def _zone(name: str | None) -> ZoneInfo:
    try:
        return ZoneInfo(name or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise BadInput(f"{name!r} is not a time zone. Use a name such as Europe/London or UTC.") from error


def _check(options: Options) -> None:
    chosen = [("unit", unit, UNITS) for unit in [options.unit, *options.units.values()]]
    for name, value, choices in chosen + [(name, getattr(options, name), CHOICES[name]) for name in CHOICES]:
        if value and value not in choices:
            raise BadInput(f"The {name.replace('_', ' ')} must be one of {', '.join(choices)}, not {value!r}.")


def _open(sources: Sequence[Source]) -> tuple[list[MeterTable], list[str]]:
    """The tables of readings, and the names of the files and sheets that are something else."""
    companions = Companions(sources)
    meters: list[MeterTable] = []
    skipped: dict[str, NotATable] = {}
    for source in sources:
        if COMPANION.fullmatch(source.path.name):
            continue
        try:
            if source.start(8) == b"\x89HDF\r\n\x1a\n":
                from annotations.readings import nilmtk

                meters += [MeterTable(table, companions, layout) for table, layout in nilmtk.open_meters(source)]
                continue
            tables = open_tables(source, find_header)
        except NotATable as error:
            tables, skipped[source.name] = [], error
        for table in tables:
            try:
                meters.append(MeterTable(table, companions))
            except NotATable as error:
                skipped[table.name] = error
    if not meters:
        raise BadInput(" ".join(map(str, islice(skipped.values(), 3))) or "There is no file of readings to read.")
    return meters, list(skipped)


def _gather(
    meters: Sequence[MeterTable], options: Options, zone: ZoneInfo, progress: Callable[[float], None], apart: bool
) -> Gatherer:
    notes = Notes()
    gatherer = Gatherer(Channels(options), zone, DateOrders(meters, options, notes), notes, apart)
    sizes = np.array([meter.table.source.size + 1 for meter in meters])
    shares = FIRST_PASS * sizes / sizes.sum()
    for meter, done, share in zip(meters, np.cumsum(shares) - shares, shares, strict=True):
        gatherer.add(meter, lambda part, done=done, share=share: progress(float(done + share * part)))  # type: ignore[misc]
    gatherer.finish()
    return gatherer


def _one_of_each(channels: Channels) -> Iterable[Channel]:
    return (channel for channel in channels.by_key.values() if channel.readings)


def _clash(channel: Channel) -> str | None:
    """Two files that give the channel different readings for the same time. They cannot be of one meter."""
    origins = defaultdict(list)
    for chunk in channel.chunks:
        origins[chunk.origin].append(chunk)
    by_day = defaultdict(list)
    for origin, chunks in origins.items() if len(origins) > 1 else ():
        for day in np.unique(np.concatenate([chunk.days for chunk in chunks])).tolist():
            by_day[day].append(origin)
    shared = [(day, pair) for day, found in by_day.items() for pair in islice(combinations(found, 2), 3)]
    for day, pair in shared[:: len(shared) // 20 + 1]:
        one, other = (Window(origins[origin], day, day) for origin in pair)
        inside = (one.times > other.times[0]) & (one.times < other.times[-1])
        rows = other.times.searchsorted(one.times[inside])
        near = other.times[rows] - other.times[rows - 1] <= 3 * np.median(np.diff(other.times, prepend=0))
        mine, theirs = one.values(channel.key)[inside][near], other.values(channel.key)[rows][near]
        if np.nansum(np.abs(mine - theirs)) > 0.01 * np.nansum(np.abs(mine)):
            return listed([origin or "a file" for origin in pair])
    return None
