"""WAVE (Kim et al., 2011): columns that many get wrong weigh more, and so do workers who get them right.

A piece stands for its columns, so a round takes time in proportion to the ranges drawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Floats, Ints
from scoring.methods.accuracy import Comparison

TOLERANCE = 1e-10
MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Wave:
    workers: Floats
    """(workers,) P, which sums to 1; NaN for a worker with no benchmark."""
    minutes: pd.DataFrame
    """Q, as question, unit, start, end and the weight of each column in that range. Columns left out weigh 0."""


class _Question:
    """X and M for one question, as sums over pieces. Only the judgments in `included` take part."""

    def __init__(self, comparison: Comparison, included: Bools, workers: int) -> None:
        self.comparison, self.included, self.workers = comparison, included.astype(np.float64), workers
        shape = comparison.answers.shape
        self.errors = self._wrong(self.included)
        self.answered = self._everyone(self.included)
        if shape == "open":
            # A wrong tag exists only for those who gave it.
            self.answered = np.where(comparison.active, self.answered, self.errors)
        # A single choice is right or wrong, which its gold column alone tells.
        self.width = comparison.width * (self.errors > 0) * (comparison.active | (shape != "single"))

    def hardness(self, worker_weight: Floats) -> Floats:
        """(pieces,) Q before it is normalised."""
        wrong = self._wrong((1 - worker_weight)[self.comparison.answers.worker] * self.included)
        return np.divide(wrong.clip(0), self.answered, out=np.zeros(len(wrong)), where=self.width > 0)

    def earned(self, column_weight: Floats) -> Floats:
        """(2, workers) The weight of the columns that each got right, and of those that each answered."""
        tp, fp, fn, tn = self.comparison.confusion(column_weight * self.width)
        worker = self.comparison.answers.worker
        return np.array([np.bincount(worker, x * self.included, self.workers) for x in (tp + tn, tp + fp + fn + tn)])

    def _everyone(self, weight: Floats) -> Floats:
        pieces = self.comparison.pieces
        return np.bincount(self.comparison.answers.unit, weight, pieces.units)[pieces.unit].astype(np.float64)

    def _wrong(self, weight: Floats) -> Floats:
        marked = self.comparison.cover.per_piece(weight)
        return np.where(self.comparison.active, self._everyone(weight) - marked, marked)


def wave(comparisons: Sequence[tuple[Comparison, Bools]], workers: int) -> Wave:
    """Each pair is one question and the mask of its scored answers that take part. Their columns are pooled."""
    questions = [_Question(comparison, included, workers) for comparison, included in comparisons]
    present = np.zeros(workers, np.bool_)
    for comparison, included in comparisons:
        present[comparison.answers.worker[included]] = True
    # Counted in whole columns, so that rounding cannot pass for a right answer.
    right, answered = sum((each.earned(np.ones(len(each.width))) for each in questions), np.zeros((2, workers)))
    ever_right, never_wrong = right > 0, right == answered

    uniform = present / max(int(present.sum()), 1)
    weight = uniform
    for _ in range(MOST_ROUNDS):
        hardness = [each.hardness(weight) for each in questions]
        right, answered = sum(map(_Question.earned, questions, hardness, strict=False), np.zeros((2, workers)))
        ratio = np.divide(
            right.clip(0) * ever_right, answered, out=np.ones(workers), where=~never_wrong & (answered > 0)
        )
        ratio *= present
        previous, weight = weight, ratio / ratio.sum() if ratio.any() else uniform
        if np.abs(weight - previous).max(initial=0) < TOLERANCE:
            break
    return Wave(np.where(present, weight, np.nan), _minutes(questions, hardness))


def _minutes(questions: list[_Question], hardness: list[Floats]) -> pd.DataFrame:
    total = sum(float(each.width @ weight) for each, weight in zip(questions, hardness, strict=True))
    frames = []
    for index, (each, weight) in enumerate(zip(questions, hardness, strict=True)):
        kept: Ints = np.flatnonzero(weight > 0)
        pieces = each.comparison.pieces
        place = {"question": index, "unit": pieces.unit[kept], "start": pieces.start[kept], "end": pieces.end[kept]}
        frames.append(pd.DataFrame(place | {"weight": weight[kept] / (total or 1)}))
    return pd.concat(frames, ignore_index=True)
