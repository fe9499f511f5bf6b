"""Every metric of one question, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from annotations.errors import BadInput
from annotations.kinds.vectors import Floats, Vectors
from crowdtruth.metrics.cells import Cells, marked
from crowdtruth.metrics.labels import Labels
from crowdtruth.metrics.quality import MOST_ROUNDS, Quality, quality
from crowdtruth.metrics.selection import without_unused
from crowdtruth.metrics.suspects import suspects
from crowdtruth.metrics.workers import distances, kappas, mean_per_worker
from scoring.methods.agreement import alpha, on_column, overlap

MOST_COMPARISONS = 400_000_000
MOST_SIMILAR = 200
"""The similarity matrix holds at most this many labels, the most frequent. Ambiguity looks at all of them."""
NO_JUDGMENTS = "No judgments are left to measure."
LABEL_COLUMNS = ["label", "aqs", "ambiguity", "most_similar", "clarity", "frequency", "picks"]


@dataclass(frozen=True)
class Report:
    """docs/disagreement.md explains each column. An undefined value is missing, never 0."""

    units: pd.DataFrame
    workers: pd.DataFrame
    labels: pd.DataFrame
    similarity: pd.DataFrame
    """The causal power of each row's label on each column's."""
    soft_labels: pd.DataFrame
    """One row for each label that anyone picked on a unit; in a sequence, for each stretch."""
    distance: Floats
    """(judgments,) Each judgment's cosine distance from the others on its unit."""
    alpha: float | None
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> pd.DataFrame:
        """One row for the whole set."""
        row = {
            "units": len(self.units),
            "workers": len(self.workers),
            "judgments": len(self.distance),
            "alpha": self.alpha,
            "mean_uqs": self.units["uqs"].mean(),
            "mean_wqs": self.workers["wqs"].mean(),
            "mean_clarity": self.units["clarity"].mean(),
            "likely_spam": int(self.workers["likely_spam"].sum()),
        }
        return pd.DataFrame([row])


def measure(answers: Vectors, units: Sequence[Any], workers: Sequence[Any], seconds: Floats | None = None) -> Report:
    """A worker has at most one judgment on a unit. Units and workers without any get no row.

    `units` and `workers` are their names, and `seconds` is how long each judgment took.
    """
    if not len(answers):
        raise BadInput(NO_JUDGMENTS)
    comparisons = np.bincount(answers.unit)[answers.unit] @ np.maximum(
        np.bincount(answers.marks.row, minlength=len(answers)), 1
    )
    if comparisons > MOST_COMPARISONS:
        raise BadInput(
            f"Comparing every mark with every other judgment on its unit takes {comparisons:,} comparisons, and the "
            f"limit is {MOST_COMPARISONS:,}. Measure fewer units at a time."
        )
    # Before the cells are built, so that the two never hold their memory at once.
    agreement, overlaps = alpha(answers), overlap(answers) if answers.shape == "sequence" else None
    cells = Cells(without_unused(answers) if answers.shape == "open" else answers)
    scores, distance, names = quality(cells), distances(cells), pd.Index(units)
    labels, similarity = _labels(cells, scores)
    return Report(
        units=_units(cells, scores, overlaps, names),
        workers=_workers(answers, cells, scores, distance, seconds, pd.Index(workers)),
        labels=labels,
        similarity=similarity,
        soft_labels=_soft_labels(answers, cells, scores, names),
        distance=distance,
        alpha=agreement,
        notes=[]
        if scores.settled
        else [f"The 2.0 scores were still moving after {MOST_ROUNDS} rounds; those of the last are given."],
    )


def _units(cells: Cells, scores: Quality, overlaps: Floats | None, names: pd.Index) -> pd.DataFrame:
    clarity = overlaps
    if clarity is None:
        clarity = np.zeros(cells.units)
        np.maximum.at(clarity, cells.unit, cells.unit_label_scores())
    table = pd.DataFrame({"unit": names, "uqs": scores.uqs, "clarity": clarity, "judgments": cells.judgments})
    return table[cells.judgments > 0].reset_index(drop=True)


def _workers(
    answers: Vectors, cells: Cells, scores: Quality, distance: Floats, seconds: Floats | None, names: pd.Index
) -> pd.DataFrame:
    pairs = kappas(cells)
    unit_disagreement, picks = mean_per_worker(cells, distance), mean_per_worker(cells, marked(answers))
    pace = pd.Series(seconds, range(len(answers)), float).groupby(answers.worker).median().reindex(range(cells.workers))
    flags = suspects(cells, pairs, unit_disagreement, picks, pace.to_numpy())
    table = pd.DataFrame(
        {
            "worker": names[: cells.workers],
            "wqs": scores.wqs,
            "wwa": scores.wwa,
            "wua": scores.wua,
            "worker_unit_disagreement": unit_disagreement,
            "worker_worker_disagreement": pairs.disagreement,
            "annotations_per_unit": picks,
            "judgments": np.bincount(answers.worker),
            "median_seconds": pace.to_numpy(),
            "likely_spam": flags.spam,
            "reasons": flags.reasons,
            "group": pd.arrays.IntegerArray(flags.group, flags.group == 0),
        }
    )
    return table[table["judgments"] > 0].reset_index(drop=True)


def _labels(cells: Cells, scores: Quality) -> tuple[pd.DataFrame, pd.DataFrame]:
    names = pd.Index(cells.answers.labels, dtype="str", name="label")
    if cells.answers.shape == "sequence":
        return pd.DataFrame(columns=LABEL_COLUMNS), pd.DataFrame(index=names)
    labels = Labels(cells)
    ambiguity, nearest = labels.ambiguity()
    picks = np.bincount(cells.answers.marks.start, minlength=len(names))
    columns = [
        names,
        scores.aqs,
        ambiguity,
        names[nearest].where(nearest >= 0),
        labels.clarity(),
        labels.frequency,
        picks,
    ]
    shown = np.sort(np.argsort(-labels.frequency, kind="stable")[:MOST_SIMILAR])
    similarity = pd.DataFrame(labels.similarity(shown), names[shown], names[shown].rename(None))
    return pd.DataFrame(dict(zip(LABEL_COLUMNS, columns, strict=True))), similarity


def _soft_labels(answers: Vectors, cells: Cells, scores: Quality, names: pd.Index) -> pd.DataFrame:
    unit, start, end = cells.unit, cells.column, cells.column + cells.width.astype(np.int64)
    values = [cells.votes, cells.unit_label_scores(), scores.uas]
    place: dict[str, Any]
    if answers.shape == "sequence":
        # Stretches that nobody marked are listed, so that an idle day differs from an unanswered one. The nothing
        # column, which lies past the unit's end, is not.
        rest, zero = cells.unmarked, np.zeros(len(cells.unmarked.row))
        unit, start, end = np.append(unit, rest.row), np.append(start, rest.start), np.append(end, rest.end)
        order = np.argsort(unit * (answers.length.max() + 1) + start, kind="stable")
        order = order[(start < answers.length[unit])[order]]
        more = [zero, zero, np.where(cells.judgments[rest.row] > 1, 0, np.nan)]
        unit, values = unit[order], [np.append(*both)[order] for both in zip(values, more, strict=True)]
        place = {"start": start[order], "end": np.minimum(end[order], answers.length[unit])}
    else:
        place = {"label": pd.Index(cells.answers.labels, dtype="str")[start]}
    votes, score, uas = values
    columns = {
        "votes": votes.astype(np.int64),
        "share": votes / cells.judgments[unit],
        "agreement": on_column(votes, cells.judgments[unit]),
        "unit_annotation_score": score,
        "uas": uas,
    }
    return pd.DataFrame({"unit": names[unit], **place, **columns}, copy=False)
