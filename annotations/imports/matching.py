"""Decides which channel each series goes into, and what each of its days means for what is stored there."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import batched
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from annotations.errors import BadInput
from annotations.models import Channel, Project, Unit
from annotations.readings.types import Day, Series

Fate = Literal["new", "known", "fills", "differs"]
BATCH = 500


@dataclass(frozen=True)
class Target:
    """What the researcher chose for a series."""

    series: Series
    household: str
    name: str
    appliance: str
    include: bool = True
    label: bool = True
    """Whether its days go into the job that the import makes."""

    def channel(self, project: Project) -> Channel | None:
        return project.channels.filter(household=self.household, name=self.name).first()


def source_name(series: Series) -> str:
    return f"{series.household}/{series.name}"


def targets(project: Project, all_series: Sequence[Series], options: Mapping[str, Any]) -> list[Target]:
    """`options` are an upload's: choices per channel under `channels`, and perhaps one `household` for all."""
    chosen = {choice["key"]: choice for choice in options.get("channels", [])}
    only_mains = all(series.appliance == "whole house" for series in all_series)
    found = []
    for series in all_series:
        named = _renamed_before(project, series) or series
        label = only_mains or series.appliance != "whole house"
        target = Target(series, named.household[:200], named.name[:200], named.appliance, label=label)
        choice = dict(chosen.get(series.key, {}))
        if options.get("household") and choice.get("household", "") in ("", target.household):
            choice["household"] = options["household"]
        changes = {
            name: choice[name] for name in ("household", "name", "appliance", "include", "label") if name in choice
        }
        found.append(replace(target, **changes))
    return found


def check_distinct(chosen: Sequence[Target]) -> None:
    seen = set()
    for target in chosen:
        if (target.household, target.name) in seen:
            raise BadInput(f"Two channels are both named “{target.name}”. Rename one, or give them two households.")
        seen.add((target.household, target.name))


def fates(channel: Channel | None, series: Series) -> Iterator[list[tuple[Day, Unit | None, Fate]]]:
    """The series' days in batches, each with the unit that is stored for its date."""
    for batch in batched(series.days, BATCH, strict=False):
        units = channel.units.filter(date__range=(batch[0].date, batch[-1].date)) if channel else []
        stored = {unit.date: unit for unit in units}
        yield [(day, stored.get(day.date), _fate(day, stored.get(day.date))) for day in batch]


def filled(stored: NDArray[np.float32], day: Day) -> NDArray[np.float32]:
    return np.where(np.isnan(stored), day.watts, stored)


def _fate(day: Day, unit: Unit | None) -> Fate:
    if unit is None:
        return "new"
    if unit.length != len(day.watts) or dt.datetime.fromisoformat(unit.content["start"]) != day.start:
        return "differs"
    stored = unit.watts
    shared = ~np.isnan(stored) & ~np.isnan(day.watts)
    # A minute at the edge of a file or a gap was averaged over only part of its readings, so it may differ.
    inner = shared & np.roll(shared, 1) & np.roll(shared, -1)
    inner[[0, 1, 2, -1]] = False
    if np.count_nonzero(~np.isclose(stored[inner], day.watts[inner], rtol=0.01, atol=0.5)) > 2:
        return "differs"
    return "fills" if (np.isnan(stored) & ~np.isnan(day.watts)).any() else "known"


def _renamed_before(project: Project, series: Series) -> Channel | None:
    """A channel that an earlier import made from these very readings, under whatever name it has now."""
    for channel in project.channels.filter(source=source_name(series)).order_by("pk"):
        met = {fate for batch in fates(channel, series) for _, _, fate in batch}
        if met - {"new"} and "differs" not in met:
            return channel
    return None
