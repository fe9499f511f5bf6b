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


class Trust:
    """The mean of each worker's grades under the decaying weights of equation 8, so the first counts like any other.

    An idle benchmark counts only where it lowers the mean.
    """

    def __init__(self, workers: int, remember: float) -> None:
        self.evidence: Ints = np.zeros(workers, np.int64)
        """(workers,) How many benchmarks have counted."""
        self._mean, self._mass, self._remember = np.full(workers, CHANCE), np.zeros(workers), remember

    @property
    def scores(self) -> Floats:
        """(workers,) NaN until a benchmark has counted."""
        return np.where(self.evidence > 0, self._mean, np.nan)

    def add(self, worker: Ints, grade: Floats, idle: Bools, difficulty: Floats) -> None:
        """One more benchmark for each of these workers."""
        counts = ~idle | (grade < self._mean[worker])
        who, gain = worker[counts], (difficulty / (difficulty + self._remember))[counts]
        past = (1 - gain) * self._mass[who]
        self._mass[who] = gain + past
        self._mean[who] = (gain * grade[counts] + past * self._mean[who]) / self._mass[who]
        self.evidence[who] += 1


def trust(worker: Ints, grade: Floats, idle: Bools, difficulty: Floats, remember: float) -> tuple[Floats, Ints]:
    """Trust after each judgment, and how many benchmarks have counted toward it by then."""
    after, evidence = np.full(len(worker), np.nan), np.zeros(len(worker), np.int64)
    replay = Trust(int(worker.max(initial=0)) + 1, remember)
    for rows in _steps(worker, grade):
        who = worker[rows]
        replay.add(who, grade[rows], idle[rows], difficulty[rows])
        after[rows], evidence[rows] = replay.scores[who], replay.evidence[who]
    return after, evidence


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
