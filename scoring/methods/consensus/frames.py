"""Consensus on tables, as `cafed consensus` and notebooks use it."""

import numpy as np
import pandas as pd

from annotations.answer_files import AnswerSet, Columns, read_answers
from annotations.answer_files.tables import Given
from annotations.kinds.vectors import Floats
from scoring.methods.consensus import combine
from scoring.methods.consensus.evidence import Evidence
from scoring.methods.consensus.votes import gold_weights
from scoring.methods.settings import DIFFICULTY


def consensus(
    answers: Given, gold: Given | None = None, method: str = "auto", columns: Columns | None = None
) -> pd.DataFrame:
    """One row per unit, with the columns unit, answer and confidence.

    `answers` is a data frame or files with a unit, a worker and an answer; `gold` has no worker. Units and answers
    come back as text, spelled as they were given. What was assumed in reading is listed in `attrs["notes"]`.
    """
    read = read_answers(answers, gold, columns)
    weights = _weights(read) if method == "weighted" else None
    result = combine(read.answers, method, read.gold, weights)
    text = read.as_text(result.marks, len(read.units))
    table = pd.DataFrame({"unit": read.units, "answer": text, "confidence": result.confidence.round(6)})
    table.attrs["notes"] = read.notes
    if method == "weighted" and weights is None:
        table.attrs["notes"].append("Without gold all workers weigh the same, so the weighted vote is the majority.")
    return table


def _weights(read: AnswerSet) -> Floats | None:
    if read.gold is None:
        return None
    return gold_weights(Evidence(read.answers, read.gold), np.array([DIFFICULTY[level] for level in read.difficulty]))
