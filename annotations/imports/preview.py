"""What an import would do, for the researcher to check."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from annotations.imports.matching import Target, fates, targets
from annotations.jobs import NEARLY_EMPTY
from annotations.models import Project
from annotations.readings.types import Day, Reading

PLOT_POINTS = 180


def describe(project: Project, reading: Reading, options: Mapping[str, Any]) -> dict[str, Any]:
    lost = [column for column in reading.left_out if not column.can_return]
    return {
        "channels": [_channel(project, target) for target in targets(project, reading.series, options)],
        "left_out": [asdict(column) for column in reading.left_out if column.can_return],
        "notes": [*reading.notes, *replace(reading, left_out=lost).left_out_notes],
    }


def _channel(project: Project, target: Target) -> dict[str, Any]:
    series, stored = target.series, target.channel(project)
    counts: Counter[str] = Counter()
    dates, energies = [], []
    for batch in fates(stored, series):
        for day, _, fate in batch:
            counts[fate] += 1
            counts["nearly_empty"] += int(np.mean(~np.isnan(day.watts)) < NEARLY_EMPTY)
            dates.append(day.date)
            energies.append(float(np.nansum(day.watts)))
    # A busy day shows the appliance's pattern; the very busiest is too often a fault.
    shown = dates[np.argsort(energies)[int(0.9 * len(dates))]] if dates else None
    return {
        "key": series.key,
        **{name: getattr(target, name) for name in ("household", "name", "appliance", "include", "label")},
        **{name: getattr(series, name) for name in ("unit", "unit_source", "step_seconds")},
        **{name: counts[name] for name in ("new", "known", "fills", "differs", "nearly_empty")},
        "exists": stored is not None,
        "days": len(dates),
        "first": str(dates[0]) if dates else None,
        "last": str(dates[-1]) if dates else None,
        "plot": next((_plot(day) for day in series.days if day.date == shown), None),
    }


def _plot(day: Day) -> dict[str, Any]:
    peaks = np.fmax.reduceat(day.watts, np.linspace(0, len(day.watts), PLOT_POINTS, endpoint=False, dtype=int))
    watts = [None if np.isnan(peak) else round(peak, 1) for peak in peaks.tolist()]
    return {"date": str(day.date), "watts": watts, "peak": max(filter(None, watts), default=0)}
