"""Each answer against gold (equations 2 to 6)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Bools, Floats, Ints, Vectors

COUNTS = ["tp", "fp", "fn", "tn"]
SCORES = ["hamming", "activity", "precision", "recall", "f1"]


class Confusion(NamedTuple):
    """Each (judgments,)"""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats


class Comparison:
    """Answers and gold, laid over the same pieces."""

    def __init__(self, answers: Vectors, gold: Vectors, pieces: Pieces | None = None) -> None:
        self.answers = answers
        self.pieces = Pieces(answers, gold) if pieces is None else pieces
        self.cover = self.pieces.cover(answers)
        self.active: Bools = self.pieces.cover(gold).per_piece() > 0
        """(pieces,) What gold marks."""
        self.has_gold: Bools = np.bincount(gold.unit, minlength=self.pieces.units) > 0
        """(units,)"""
        self.width: Ints = self.pieces.width * self.has_gold[self.pieces.unit]
        """(pieces,) The columns that count."""

    def confusion(self, value: Floats | Ints) -> Confusion:
        """A value per piece, summed by whether the answer and gold mark the piece."""
        active, idle = value * self.active, value * ~self.active
        tp, fp = self.cover.per_row(active), self.cover.per_row(idle)
        fn = self.pieces.per_unit(active)[self.answers.unit] - tp
        tn = self.pieces.per_unit(idle)[self.answers.unit] - fp
        return Confusion(tp, fp, fn, np.zeros_like(tn) if self.answers.shape == "open" else tn)

    def scores(self) -> pd.DataFrame:
        tp, fp, fn, tn = counts = self.confusion(self.width)
        columns = tp + fp + fn + tn
        both_empty = tp + fp + fn == 0

        def ratio(part: Floats, whole: Floats) -> Floats:
            return np.divide(part, whole, out=both_empty.astype(np.float64), where=whole > 0)

        scores = counts._asdict() | {
            "hamming": tp if self.answers.shape == "single" else ratio(tp + tn, columns),
            "activity": ratio(tp, tp + fp + fn),
            "precision": ratio(tp, tp + fp),
            "recall": ratio(tp, tp + fn),
            "f1": ratio(2 * tp, 2 * tp + fp + fn),
        }
        # Rightly giving no tags is an answer too, though no column exists then.
        scored = self.has_gold[self.answers.unit] if self.answers.shape == "open" else columns > 0
        frame = {name: np.where(scored, score, np.nan) for name, score in scores.items()}
        return pd.DataFrame(frame | {"idle": scored & (tp + fn == 0)}, copy=False)


def compare(answers: Vectors, gold: Vectors) -> pd.DataFrame:
    """One row per judgment: the COUNTS, the SCORES and `idle`, which says that gold marks nothing.

    Counts and scores are NaN, and `idle` is false, where the unit has no gold or no column that counts.
    """
    return Comparison(answers, gold).scores()
