"""The worker metrics of the 2014 paper (section 5.5)."""

from dataclasses import dataclass

import numpy as np

from annotations.kinds.vectors import Floats, Ints
from crowdtruth.metrics.cells import Cells, ratio
from scoring.methods.agreement import Pairs

ENOUGH_UNITS = 5
"""Fewer units than this say too little about a worker, or about two workers."""


@dataclass(frozen=True)
class Kappas:
    disagreement: Floats
    """(workers,) Worker-worker disagreement: 1 - the mean κ with everyone who shares a unit."""
    first: Ints
    second: Ints
    kappa: Floats
    units: Ints
    """(pairs,) The pairs of workers who share `ENOUGH_UNITS`, with their κ and the number of those units."""


def distances(cells: Cells) -> Floats:
    """(judgments,) 1 - cos(W[u, i], V[u] - W[u, i]); NaN for the only judgment on a unit."""
    own = cells.matrix @ cells.width
    dot = cells.matrix @ (cells.width * cells.votes) - own
    rest = cells.per_unit(cells.width * cells.votes**2)[cells.answers.unit] - 2 * dot - own
    return np.maximum(1 - ratio(dot, np.sqrt(own * rest)), 0)


def mean_per_worker(cells: Cells, value: Floats) -> Floats:
    """(workers,) The mean of a value over the judgments where it is defined."""
    known = ~np.isnan(value)
    worker = cells.answers.worker[known]
    return ratio(np.bincount(worker, value[known], cells.workers), np.bincount(worker, minlength=cells.workers))


def kappas(cells: Cells) -> Kappas:
    """Cohen's κ on the yes/no decisions for every shared unit and label. Two who said yes to everything have κ = 1."""
    unit, worker = cells.answers.unit, cells.answers.worker
    total, partners = np.zeros(cells.workers), np.zeros(cells.workers)
    nobody = np.zeros(0, np.int64)
    close = [(nobody, nobody, np.zeros(0), nobody)]
    pairs = Pairs(cells.answers)
    for first, second, common in pairs:
        key, pair, units = np.unique(
            worker[first] * cells.workers + worker[second], return_inverse=True, return_counts=True
        )
        sums = (cells.columns[unit[first]], pairs.size[first], pairs.size[second], common)
        decisions, a, b, both = (np.bincount(pair, each) for each in sums)
        by_chance = a * (decisions - b) + b * (decisions - a)
        kappa = np.divide(2 * (both * decisions - a * b), by_chance, out=np.ones(len(key)), where=by_chance > 0)
        i, j = np.divmod(key, cells.workers)
        for side in (i, j):
            total += np.bincount(side, kappa, cells.workers)
            partners += np.bincount(side, minlength=cells.workers)
        enough = units >= ENOUGH_UNITS
        close.append((i[enough], j[enough], kappa[enough], units[enough]))
    return Kappas(1 - ratio(total, partners), *map(np.concatenate, zip(*close, strict=True)))
