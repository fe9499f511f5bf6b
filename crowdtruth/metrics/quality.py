"""The mutually weighted scores of CrowdTruth 2.0 (Dumitrache et al., 2018): UQS, WQS, WWA, WUA, AQS and UAS.

With vectors scaled to unit length, a sum of cosines over pairs is a dot product with a per-unit sum. So a round
takes a few sparse products, and only AQS (see `label_quality`) looks at pairs of workers.
"""

from dataclasses import dataclass

import numpy as np

from annotations.kinds.vectors import Floats
from crowdtruth.metrics.cells import Cells, ratio
from crowdtruth.metrics.label_quality import FLOOR, LabelQuality

SETTLED = 0.001
MOST_ROUNDS = 500


@dataclass(frozen=True)
class Quality:
    """NaN wherever no unit with two judgments bears on a score."""

    uqs: Floats
    """(units,)"""
    wqs: Floats
    wwa: Floats
    wua: Floats
    """(workers,)"""
    aqs: Floats
    """(labels,)"""
    uas: Floats
    """(cells,)"""
    rounds: int
    settled: bool


def quality(cells: Cells) -> Quality:
    """Iterate from all ones. Each round uses only the values of the round before."""
    crowd = _Crowd(cells)
    labels = len(cells.answers.labels)
    label_quality = LabelQuality(cells, crowd.shared_units) if cells.answers.shape in ("single", "multiple") else None
    uqs, wqs, aqs = np.ones(cells.units), np.ones(cells.workers), np.ones(labels)
    rounds, moved = 0, 1.0
    while moved >= SETTLED and rounds < MOST_ROUNDS:
        new_uqs, wwa, wua = crowd.round(uqs, wqs, aqs[cells.column] if label_quality else cells.width)
        new_aqs = label_quality(uqs, wqs) if label_quality else aqs
        moves = [(new_uqs - uqs)[crowd.units], (wwa * wua - wqs)[crowd.workers], new_aqs - aqs]
        rounds, moved = rounds + 1, max(np.abs(move).max(initial=0) for move in moves)
        uqs, wqs, aqs = new_uqs, wwa * wua, new_aqs
    weight = wqs[cells.answers.worker]
    uas = ratio(cells.matrix.T @ weight, np.maximum(crowd.per_unit(weight), FLOOR)[cells.unit])
    paired = crowd.units[cells.unit]
    uqs[~crowd.units] = uas[~paired] = np.nan
    wqs[~crowd.workers] = wwa[~crowd.workers] = wua[~crowd.workers] = np.nan
    if labels:
        aqs[np.bincount(cells.column[paired], minlength=labels) == 0] = np.nan
    return Quality(uqs, wqs, wwa, wua, aqs, uas, rounds, moved < SETTLED)


class _Crowd:
    """What stays the same from round to round. Arrays are per judgment unless named otherwise."""

    def __init__(self, cells: Cells) -> None:
        self.cells, self.by_cell = cells, cells.matrix.T
        self.unit, self.worker = cells.answers.unit, cells.answers.worker
        self.units = cells.judgments > 1
        self.paired = self.units[self.unit].astype(np.float64)
        self.workers = self.per_worker(self.paired) > 0
        # Subtracting a judgment from its unit's sum leaves rounding error where an exact zero is due.
        self.shares = np.sign(cells.matrix @ (cells.votes > 1))
        self.shared_units = self.per_unit(self.shares) > 0

    def per_unit(self, value: Floats) -> Floats:
        return np.bincount(self.unit, value, self.cells.units).astype(np.float64, copy=False)

    def per_worker(self, value: Floats) -> Floats:
        return np.bincount(self.worker, value, self.cells.workers).astype(np.float64, copy=False)

    def round(self, uqs: Floats, wqs: Floats, term: Floats) -> tuple[Floats, Floats, Floats]:
        """The next UQS, WWA and WUA. `term` is each cell's weight in the cosine."""
        weight, worth = wqs[self.worker], uqs[self.unit] * self.paired
        square = self.cells.matrix @ term
        norm = np.sqrt(square)
        # Σ WQS[j]·cos(W[i], W[j]) and Σ WQS[j], over the others on the unit.
        alike = self.cells.matrix @ (term * (self.by_cell @ (weight / norm))) / norm - weight
        alike = np.maximum(alike, 0) * self.shares
        others = self.per_unit(weight)[self.unit] - weight
        return (
            self.per_unit(weight * alike) / np.maximum(self.per_unit(weight * others) / 2, FLOOR) / 2,
            self.per_worker(worth * alike) / np.maximum(self.per_worker(worth * others), FLOOR),
            self.per_worker(worth * self._with_rest(weight, norm, term)) / np.maximum(self.per_worker(worth), FLOOR),
        )

    def _with_rest(self, weight: Floats, norm: Floats, term: Floats) -> Floats:
        """The cosine of each weighted judgment with the weighted sum of the others on its unit."""
        own = weight * norm
        along, square = self._against_sum(weight, term)
        dot = weight * along - own**2
        rest = square - 2 * dot - own**2
        # Where one judgment dwarfs the rest, the subtraction loses every digit: sum again without it.
        dwarfs = (rest < 1e-6 * own**2) & (self.paired > 0)
        if dwarfs.any():
            along, square = self._against_sum(np.where(dwarfs, 0, weight), term)
            dot[dwarfs], rest[dwarfs] = (weight * along)[dwarfs], square[dwarfs]
        below = own * np.sqrt(np.maximum(rest, 0))
        return np.divide(np.maximum(dot, 0) * self.shares, below, out=np.full(len(dot), FLOOR), where=below >= FLOOR)

    def _against_sum(self, weight: Floats, term: Floats) -> tuple[Floats, Floats]:
        """Each judgment's dot product with its unit's weighted sum, and that sum's squared length."""
        total = self.by_cell @ weight
        return self.cells.matrix @ (term * total), self.cells.per_unit(term * total**2)[self.unit]
