"""Files with the same columns are taken for one meter's, unless they give different readings for the same time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from annotations.readings.channels import Channel, Channels
from annotations.readings.meter_table import MeterTable
from annotations.readings.naming import folders, stem
from annotations.readings.spool import Chunk, Window

DAYS_COMPARED = 20


def separate_households(meters: Sequence[MeterTable], channels: Channels) -> dict[str, str]:
    """A household for each table that needs its own, by the table's name."""
    by_name = {meter.table.name: meter for meter in meters}
    apart: dict[str, str] = {}
    for channel in channels.by_key.values() if len(meters) > 1 else ():
        tables = defaultdict(list)
        for chunk in channel.chunks:
            tables[chunk.origin].append(chunk)
        tables.pop("", None)
        if clashes := list(_clashes(channel, tables)):
            by_subject = all("" != by_name[one].subject != by_name[other].subject != "" for one, other in clashes)
            apart |= {name: by_name[name].subject if by_subject else _path(by_name[name]) for name in tables}
    return apart


def _path(meter: MeterTable) -> str:
    return " ".join([*folders(meter.table.source), stem(meter.table.source), meter.table.sheet]).strip()


def _clashes(channel: Channel, tables: dict[str, list[Chunk]]) -> Iterator[tuple[str, str]]:
    by_day = defaultdict(list)
    for name, chunks in tables.items() if len(tables) > 1 else ():
        for day in np.unique(np.concatenate([chunk.days for chunk in chunks])).tolist():
            by_day[day].append(name)
    shared = [(day, pair) for day, names in by_day.items() for pair in pairwise(names)]
    for day, pair in shared[:: len(shared) // DAYS_COMPARED + 1]:
        one, other = (Window(tables[name], day, day) for name in pair)
        inside = (one.times > other.times[0]) & (one.times < other.times[-1])
        if inside.sum() < 3:
            continue
        rows = other.times.searchsorted(one.times[inside])
        near = other.times[rows] - other.times[rows - 1] <= 3 * np.median(np.diff(other.times))
        mine, theirs = one.values(channel.key)[inside][near], other.values(channel.key)[rows][near]
        if np.nansum(np.abs(mine - theirs)) > 0.02 * np.nansum(np.abs(mine)):
            yield pair
