"""A run's tables, narrowed by filters. Each filter picks judgments, and a table shows what those judgments touch.

That is what links the charts and tables. Filters change what is shown, never a score.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from annotations.arrays import CHUNK, frame
from annotations.kinds import KINDS
from annotations.kinds.vectors import Bools
from annotations.models import Judgment, Project
from scoring.models import Run

UNIT_RANGES = ("uqs", "clarity")
WORKER_RANGES = ("wqs", "worker_unit_disagreement", "annotations_per_unit")
RANGES = (*UNIT_RANGES, *WORKER_RANGES, "distance", "seconds")
SPAM, OTHERS = "Likely spam", "Others"
Filters = Mapping[str, Any]


def within(table: pd.DataFrame, name: str, filters: Filters) -> Bools:
    """The rows whose value lies between `NAME_min` and `NAME_max`, give or take rounding."""
    low, high = filters.get(f"{name}_min", -np.inf), filters.get(f"{name}_max", np.inf)
    return table[name].between(low - 1e-9, high + 1e-9).to_numpy()


def ranges_in(filters: Filters, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if f"{name}_min" in filters or f"{name}_max" in filters]


class View:
    """Each method takes the names of filters to ignore: a chart is narrowed by every selection but its own."""

    def __init__(self, project: Project, run: Run, filters: Filters) -> None:
        self.project, self.run, self.filters = project, run, filters
        self.has_labels: bool = run.summary["has_labels"]
        self.is_sequence = run.summary["shape"] == "sequence"

    def judgments(self, *ignored: str) -> pd.DataFrame:
        return self.run.table("judgments")[self._picked(ignored)]

    def units(self, *ignored: str) -> pd.DataFrame:
        """The most ambiguous first."""
        units = self.run.table("units")
        return units[units["unit_id"].isin(self.judgments(*ignored)["unit_id"])].sort_values(["uqs", "clarity"])

    def workers(self, *ignored: str) -> pd.DataFrame:
        """Likely spam first, then groups, each from the lowest quality up."""
        workers = self._workers[self._workers["worker_id"].isin(self.judgments(*ignored)["worker_id"])]
        return workers.sort_values(["likely_spam", "group", "wqs"], ascending=[False, True, True])

    def labels(self, *ignored: str) -> pd.DataFrame:
        """The most frequent first. `shown` counts each label's picks among the judgments that pass the filters."""
        labels, picks, picked = self.run.table("labels"), self.run.table("picks"), self._picked(ignored)
        counts = picks.loc[picked[picks["row"]], "label"].value_counts()
        labels["shown"] = counts.reindex(labels["label"], fill_value=0).to_numpy()
        return labels[(labels["shown"] > 0) | picked.all()].sort_values("frequency", ascending=False, kind="stable")

    def similarity(self, *ignored: str) -> pd.DataFrame:
        table, labels = self.run.table("similarity"), self.labels(*ignored)["label"]
        return table[table["label"].isin(labels) & table["other"].isin(labels)]

    def named_soft_labels(self) -> pd.DataFrame:
        table = self.run.table("soft_labels")
        table.insert(1, "unit", table["unit_id"].map(self.run.table("units").set_index("unit_id")["name"]))
        return table[table["unit_id"].isin(self.judgments()["unit_id"])]

    def named_judgments(self) -> pd.DataFrame:
        """The furthest from the others first."""
        table = self.judgments()
        table["unit"] = table["unit_id"].map(self.run.table("units").set_index("unit_id")["name"])
        table["worker"] = table["worker_id"].map(self._workers.set_index("worker_id")["name"])
        return table.sort_values("distance", ascending=False, kind="stable")

    def answers(self, judgments: list[int]) -> dict[int, Any]:
        """As they are stored, by the judgment's id."""
        chunks = (judgments[first : first + CHUNK] for first in range(0, len(judgments), CHUNK))
        rows = (row for chunk in chunks for row in Judgment.objects.filter(pk__in=chunk).values_list("pk", "answers"))
        return {pk: answers[self.run.summary["question"]] for pk, answers in rows}

    def as_text(self, answer: Any) -> str:
        return KINDS[self.run.summary["kind"]].as_text(answer)

    @cached_property
    def _workers(self) -> pd.DataFrame:
        workers, people = self.run.table("workers"), frame(self.project.workers.all(), "id", "name").set_index("id")
        workers.insert(1, "name", workers["worker_id"].map(people["name"]))
        group = ("Group " + workers["group"].astype("str")).where(workers["group"].notna(), OTHERS)
        return workers.assign(status=group.mask(workers["likely_spam"], SPAM))

    def _picked(self, ignored: tuple[str, ...]) -> Bools:
        masks = [mask for name, mask in self._masks.items() if name not in ignored]
        return np.logical_and.reduce([np.ones(self.run.summary["judgments"], bool), *masks])

    @cached_property
    def _masks(self) -> dict[str, Bools]:
        """For each filter that is set, the judgments that pass it."""
        filters, judgments = self.filters, self.run.table("judgments")

        def having(column: str, rows: pd.DataFrame) -> Bools:
            return judgments[column].isin(rows[column]).to_numpy()

        masks = {name: within(judgments, name, filters) for name in ranges_in(filters, ("distance", "seconds"))}
        for name in ranges_in(filters, UNIT_RANGES):
            units = self.run.table("units")
            masks[name] = having("unit_id", units[within(units, name, filters)])
        for name in ranges_in(filters, WORKER_RANGES):
            masks[name] = having("worker_id", self._workers[within(self._workers, name, filters)])
        for name in {"unit", "worker"} & filters.keys():
            masks[name] = (judgments[f"{name}_id"] == filters[name]).to_numpy()
        if "status" in filters:
            masks["status"] = having("worker_id", self._workers[self._workers["status"] == filters["status"]])
        for name in {"label", "label_a", "label_b"} & filters.keys():
            picks = self.run.table("picks")
            rows = picks.loc[picks["label"] == filters[name], "row"].to_numpy()
            own = np.bincount(rows, minlength=len(judgments)) > 0
            masks[name] = own if name == "label" else having("unit_id", judgments[own])
        return masks
