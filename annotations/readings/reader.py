"""Reads meter files in two passes: rows to a spool on disk, then the spool to minutes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from annotations.errors import BadInput
from annotations.readings.channels import Channels
from annotations.readings.columns import find_header
from annotations.readings.day_rows import with_a_row_for_each_time
from annotations.readings.gather import Gatherer
from annotations.readings.households import separate_households
from annotations.readings.layouts import COMPANION, Companions
from annotations.readings.meter_table import MeterTable
from annotations.readings.notes import Notes
from annotations.readings.sections import sections
from annotations.readings.series import make_series
from annotations.readings.spelling import DateOrders
from annotations.readings.types import CHOICES, UNITS, Options, Reading
from annotations.tabular import NotATable, Source, find_sources, open_tables

FIRST_PASS = 0.85
"""Its share of the work."""


def read_files(paths: Sequence[Path], options: Options, progress: Callable[[float], None]) -> Reading:
    zone = _zone(options.timezone)
    _check(options)
    # Once glibc has seen so large a block freed, it reuses smaller ones instead of asking the system for each anew.
    np.empty(30 << 20, np.uint8)
    meters, skipped = _open(find_sources(paths))
    gatherer = _gather(meters, options, zone, progress, apart={})
    if apart := separate_households(meters, gatherer.channels):
        gatherer = _gather(meters, options, zone, progress, apart)
        for name in apart:
            gatherer.notes.add(
                "These disagree on one channel at one time, so they are different households: {about}.", name
            )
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
        if meters and (sibling := meters[-1].sibling(source, companions)):
            meters.append(sibling)
            continue
        try:
            if source.start(8) == b"\x89HDF\r\n\x1a\n":
                from annotations.readings import nilmtk

                meters += [MeterTable(table, companions, layout) for table, layout in nilmtk.open_meters(source)]
                continue
            tables = [part for table in open_tables(source, find_header) for part in sections(table)]
        except NotATable as error:
            tables, skipped[source.name] = [], error
        for table in tables:
            try:
                meters.append(MeterTable(with_a_row_for_each_time(table), companions))
            except NotATable as error:
                skipped[table.name] = error
    if not meters:
        raise BadInput(" ".join(map(str, islice(skipped.values(), 3))) or "There is no file of readings to read.")
    return meters, list(skipped)


def _gather(
    meters: Sequence[MeterTable],
    options: Options,
    zone: ZoneInfo,
    progress: Callable[[float], None],
    apart: Mapping[str, str],
) -> Gatherer:
    notes = Notes()
    gatherer = Gatherer(Channels(options), zone, DateOrders(meters, options, notes), notes, apart)
    sizes = np.array([meter.table.source.size + 1 for meter in meters])
    shares = FIRST_PASS * sizes / sizes.sum()
    for meter, done, share in zip(meters, np.cumsum(shares) - shares, shares, strict=True):
        gatherer.add(meter, lambda part, done=done, share=share: progress(float(done + share * part)))  # type: ignore[misc]
    gatherer.finish()
    return gatherer
