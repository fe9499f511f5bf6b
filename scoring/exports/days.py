"""Loads days with what was said of them, and lays them end to end as arrays of minutes."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import orjson
import pandas as pd
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotations.arrays import frame
from annotations.kinds.vectors import Ints, Ranges, expand
from annotations.models import Judgment, Medium, Slot, Unit
from annotations.models.units import unpack_watts
from scoring.exports.selection import Selection

PART_DAYS = 500
LABELS = ["idle", "active", "unanswered", "no reading"]
IDLE, ACTIVE, UNANSWERED, NO_READING = range(4)


class Day(NamedTuple):
    household: str
    channel: str
    date: dt.date
    content: dict[str, Any]
    readings: bytes


@dataclass
class Days:
    """One answer on each of some days. A day may occur several times, once for each worker."""

    days: Sequence[Day]
    answers: Sequence[list[list[int]] | None]

    @cached_property
    def curves(self) -> list[NDArray[np.float32]]:
        return [unpack_watts(day.readings) for day in self.days]

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(curve) for curve in self.curves], np.int64)

    @cached_property
    def firsts(self) -> Ints:
        """Where each day's minutes start."""
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def watts(self) -> NDArray[np.float32]:
        return np.concatenate([np.empty(0, np.float32), *self.curves])

    @cached_property
    def seconds(self) -> Ints:
        """Each minute's start, in Unix time."""
        starts = np.array([dt.datetime.fromisoformat(day.content["start"]).timestamp() for day in self.days], np.int64)
        return np.repeat(starts - 60 * self.firsts, self.lengths) + np.arange(0, 60 * len(self.watts), 60)

    @cached_property
    def offsets(self) -> Ints:
        """How many seconds the local clock is ahead of UTC in each minute."""
        clocks = zip(self.firsts.tolist(), (day.content["clock"] for day in self.days), strict=True)
        changes = [(first + minute, 60 * offset) for first, clock in clocks for minute, offset in clock]
        places, offsets = np.array(changes, np.int64).reshape(-1, 2).T
        return np.repeat(offsets, np.diff(places, append=len(self.watts)))

    @cached_property
    def labels(self) -> NDArray[np.int8]:
        """Each minute's place in LABELS."""
        labels = np.repeat(np.array([UNANSWERED if a is None else IDLE for a in self.answers], np.int8), self.lengths)
        labels[self.cells(Ranges.from_lists([answer or [] for answer in self.answers]))[1]] = ACTIVE
        labels[np.isnan(self.watts)] = NO_READING
        return labels

    def cells(self, ranges: Ranges) -> tuple[Ints, Ints]:
        """For every minute in these ranges, whose rows are days: which range it is in, and its place here."""
        return expand(self.firsts[ranges.row] + ranges.start, self.firsts[ranges.row] + ranges.end)


def chosen_units(selection: Selection) -> list[int]:
    """By household, channel and date. With no job chosen, that is every day of the project, in a job or not."""
    units: QuerySet[Unit] = selection.project.units.filter(medium=Medium.CURVE)
    if selection.job:
        units = units.filter(pk__in=Slot.objects.filter(job=selection.job).values("unit"))
    return list(units.order_by("channel__household", "channel__name", "date").values_list("pk", flat=True))


def load_days(units: Sequence[int]) -> list[Day]:
    columns = "pk", "channel__household", "channel__name", "date", "content", "readings"
    found = {pk: Day(*rest) for pk, *rest in Unit.objects.filter(pk__in=set(units)).values_list(*columns)}
    return [found[unit] for unit in units]


def final_labels(selection: Selection) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The runs' `units`, indexed by unit, and their `pieces`, for the question that is exported.

    Of a day that several jobs have labelled, an expert's ruling counts, or else the job with the most judgments on it,
    or else the newest.
    """

    def joined(name: str, columns: list[str]) -> pd.DataFrame:
        tables = [run.table(name).assign(job=job.pk) for job, run in selection.runs.items()]
        asked = [table.loc[table["question"] == selection.curve_question, columns] for table in tables]
        return pd.concat(asked) if asked else pd.DataFrame(columns=columns)

    units = joined("units", ["unit_id", "job", "label", "judgments", "source"])
    units = units.assign(ruled=units["source"] == "expert").sort_values(["ruled", "judgments", "job"])
    units = units.drop_duplicates("unit_id", keep="last").set_index("unit_id")
    pieces = joined("pieces", ["unit_id", "job", "start", "end", "share", "probability"])
    return units, pieces[pieces["job"].to_numpy() == units["job"].reindex(pieces["unit_id"]).to_numpy()]


def parsed_labels(labels: pd.DataFrame) -> list[list[list[int]] | None]:
    return orjson.loads(f"[{','.join(labels['label'].fillna('null'))}]")


def labelled_days(selection: Selection, only: bool = False) -> Iterator[tuple[Days, pd.DataFrame, pd.DataFrame]]:
    """Parts of the selection: the days, a row of `units` for each, and their `pieces`, in which `row` is the day."""
    labels, pieces = final_labels(selection)
    units = np.array(chosen_units(selection), np.int64)
    if only or selection.labelled_only:
        units = units[np.isin(units, labels.index)]
    pieces = pieces.assign(row=pd.Index(units).get_indexer(pieces["unit_id"])).sort_values("row", kind="stable")
    for rows in selection.in_parts(range(len(units)), PART_DAYS):
        first, part = rows[0] if rows else 0, units[rows].tolist()
        own = pieces.iloc[slice(*pieces["row"].searchsorted([first, first + len(part)]))]
        known = labels.reindex(part)
        yield Days(load_days(part), parsed_labels(known)), known, own.assign(row=own["row"] - first)


def latest_judgments(selection: Selection, units: Sequence[int]) -> pd.DataFrame:
    """id, unit_id and worker_id of each worker's latest judgment on these units, in their order."""
    rows = frame(selection.judgments().order_by("pk"), "id", "unit_id", "worker_id")
    rows = rows.drop_duplicates(["unit_id", "worker_id"], keep="last")
    rows["place"] = pd.Index(units).get_indexer(rows["unit_id"])
    return rows[rows["place"] >= 0].sort_values(["place", "worker_id"])


def answered_days(selection: Selection) -> Iterator[tuple[Days, list[str]]]:
    """Parts of the selection: a day for each judgment, and who gave it."""
    rows = latest_judgments(selection, chosen_units(selection))
    for part in selection.in_parts(rows[["id", "unit_id", "worker_id"]].to_numpy().tolist(), PART_DAYS):
        given = dict(Judgment.objects.filter(pk__in=[pk for pk, _, _ in part]).values_list("pk", "answers"))
        answers = [given[pk].get(selection.curve_question) for pk, _, _ in part]
        workers = [selection.worker_names[worker] for _, _, worker in part]
        yield Days(load_days([unit for _, unit, _ in part]), answers), workers
