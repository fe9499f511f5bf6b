"""Which units tell workers apart: those on which good workers score higher than poor ones.

The measure is how much a unit's score rises with one standard deviation of ability, as in the item analysis of tests.
"""

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Floats, Ints, Vectors
from scoring.methods.accuracy import compare
from scoring.methods.voting import vote

PRIOR_ANSWERS = 5
"""What is expected of a unit counts as much as this many answers."""


def telling_benchmarks(answers: pd.DataFrame, difficulty: Floats, idle: Bools) -> Floats:
    """(units,) How well each benchmark tells workers apart; serve the highest first.

    `answers` is an assessment's. `difficulty` (D) and `idle` (gold marks nothing) are (units,). Ability is the mean
    grade on the worker's other benchmarks. Unanswered benchmarks rank by difficulty, and idle ones always come last,
    since marking nothing passes them.
    """
    scored = answers[answers["latest"] & answers["grade"].notna()]
    worker, unit, grade = (scored[name].to_numpy() for name in ("worker", "unit", "grade"))
    others = np.bincount(worker)[worker] - 1
    ability = (np.bincount(worker, grade)[worker] - grade) / np.where(others > 0, others, np.nan)
    return np.where(idle, -1.0, _rise(unit, grade, ability, prior=difficulty / 2))


def telling_units(answers: Vectors, weights: Floats) -> Floats:
    """(units,) How well each unit would serve as a benchmark; 0 or less if there is no sign that it would.

    The weighted vote stands in for gold, and `weights` (workers,) for ability.
    """
    units = np.arange(len(answers.length))
    marks = vote(answers, weights).marks
    scores = compare(answers, Vectors(answers.shape, units, np.full(len(units), -1), marks, answers.length))
    f1 = scores["f1"].mask(scores["idle"]).to_numpy()
    return _rise(answers.unit, f1, weights[answers.worker], prior=np.zeros(len(units)))


def _rise(unit: Ints, score: Floats, ability: Floats, prior: Floats) -> Floats:
    known = ~np.isnan(score + ability)
    unit, score, ability = unit[known], score[known], ability[known]
    spread = ability.std() if len(ability) else 0
    if spread < 1e-12:
        return prior
    answers = np.bincount(unit, minlength=len(prior))
    above = score - np.bincount(unit, score)[unit] / answers[unit]
    together = np.bincount(unit, above * ability / spread, len(prior))
    return (together + PRIOR_ANSWERS * prior) / (np.maximum(answers - 1, 0) + PRIOR_ANSWERS)
