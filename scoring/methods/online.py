"""The online score (equation 8), and trust, its corrected form.

All arrays are (judgments,), in order of submission. A judgment whose score is NaN is passed over and gets NaN. All
workers are replayed side by side, so a step handles everyone's n-th benchmark.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from annotations.kinds.vectors import Bools, Floats, Ints

CHANCE = 0.5
"""With no trust yet to lower, an idle benchmark counts if its Hamming score is under this."""


def online(worker: Ints, combined: Floats, difficulty: Floats, remember: float) -> Floats:
    """The score after each judgment: o₁ = c₁, then oᵢ = (D·cᵢ + r·oᵢ₋₁) / (D + r)."""
    after = np.full(len(worker), np.nan)
    current = np.zeros(worker.max(initial=0) + 1)
    for step, rows in enumerate(_steps(worker, combined)):
        who = worker[rows]
        gain = difficulty[rows] / (difficulty[rows] + remember) if step else 1.0
        current[who] = after[rows] = gain * combined[rows] + (1 - gain) * current[who]
    return after


def trust(worker: Ints, grade: Floats, idle: Bools, difficulty: Floats, remember: float) -> tuple[Floats, Ints]:
    """Trust after each judgment, and how many benchmarks have counted toward it by then.

    Trust is the mean of the grades under the decaying weights of equation 8, so the first counts like any other. An
    idle benchmark counts only where it lowers the mean.
    """
    after, evidence = np.full(len(worker), np.nan), np.zeros(len(worker), np.int64)
    workers = worker.max(initial=0) + 1
    current, mass, counted = np.full(workers, CHANCE), np.zeros(workers), np.zeros(workers, np.int64)
    for rows in _steps(worker, grade):
        counting = rows[~idle[rows] | (grade[rows] < current[worker[rows]])]
        who, gain = worker[counting], difficulty[counting] / (difficulty[counting] + remember)
        past = (1 - gain) * mass[who]
        mass[who] = gain + past
        current[who] = (gain * grade[counting] + past * current[who]) / mass[who]
        counted[who] += 1
        after[rows], evidence[rows] = current[worker[rows]], counted[worker[rows]]
    return np.where(evidence > 0, after, np.nan), evidence


def turn(worker: Ints) -> Ints:
    """For each row, how many rows of the same worker come before it."""
    order = np.argsort(worker, kind="stable")
    rows = np.bincount(worker)
    place = np.empty(len(worker), np.int64)
    place[order] = np.arange(len(worker)) - np.repeat(np.cumsum(rows) - rows, rows)
    return place


def _steps(worker: Ints, score: Floats) -> Iterator[Ints]:
    """The rows of everyone's first scored judgment, then of everyone's second, and so on."""
    rows = np.flatnonzero(~np.isnan(score))
    place = turn(worker[rows])
    rows = rows[np.argsort(place, kind="stable")]
    for first, last in pairwise([0, *np.cumsum(np.bincount(place))]):
        yield rows[first:last]
