"""Tells likely spam from groups who disagree with the crowd but agree among themselves. It flags, and never decides."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from annotations.kinds.vectors import Bools, Floats, Ints
from crowdtruth.metrics.cells import Cells, ratio
from crowdtruth.metrics.workers import ENOUGH_UNITS, Kappas

FAR_BELOW = 0.55
"""Agreement under this share of a good worker's (the upper quartile) counts as disagreeing."""
HABIT = 0.9
HABIT_UNITS = 10
CLOSER = 0.2
"""How much higher κ must be inside a group than outside it."""
LUCK = 2
"""Over n units, κ strays by at most about 1 / √n. A link must clear this many times that."""
ROUNDS = 3


@dataclass(frozen=True)
class Suspects:
    spam: Bools
    reasons: list[str]
    group: Ints
    """(workers,) Numbered from 1, the largest first; 0 for a worker in none."""


def suspects(cells: Cells, kappas: Kappas, unit_disagreement: Floats, picks: Floats, seconds: Floats) -> Suspects:
    """The arrays are per worker: worker-unit disagreement, annotations per unit and median seconds."""
    paired = cells.judgments[cells.answers.unit] > 1
    enough = np.bincount(cells.answers.worker[paired], minlength=cells.workers) >= ENOUGH_UNITS

    def usual(value: Floats, share: float = 0.5) -> float:
        known = value[enough & ~np.isnan(value)]
        return float(np.quantile(known, share)) if len(known) else np.nan

    with_units, with_workers = 1 - unit_disagreement, 1 - kappas.disagreement
    off_units = with_units < FAR_BELOW * usual(with_units, 0.75)
    off_workers = with_workers < FAR_BELOW * usual(with_workers, 0.75)
    greedy = picks >= max(2 * usual(picks), usual(picks) + 1)
    habitual, hasty = _habitual(cells), seconds < usual(seconds) / 3
    apart = (with_units < usual(with_units)) & (with_workers < usual(with_workers))
    group = _groups(kappas, enough & apart & ~greedy & ~habitual)
    disagrees = (off_units & off_workers) | (apart & (off_units | off_workers) & (greedy | habitual | hasty))
    spam = enough & (group == 0) & disagrees
    signs = {
        "disagrees with the crowd on units": off_units,
        "disagrees with other workers": off_workers,
        "marks far more than others": greedy,
        "nearly always gives the same answer": habitual,
        "answers far faster than others": hasty,
    }
    reasons = [""] * cells.workers
    for worker in np.flatnonzero(spam):
        reasons[worker] = "; ".join(reason for reason, shown in signs.items() if shown[worker])
    return Suspects(spam, reasons, group)


def _habitual(cells: Cells) -> Bools:
    """(workers,) Who gives one and the same answer on nearly every unit."""
    answers, marks = cells.answers, cells.answers.marks
    # The nothing column of a sequence lies at each unit's own end, so positions there are counted from it.
    at_end = (marks.end == answers.length[answers.unit[marks.row]]) & (answers.shape == "sequence")
    start, end = np.where(at_end & (marks.end - marks.start == 1), -1, marks.start), np.where(at_end, -1, marks.end)
    answer = np.zeros(len(answers), np.uint64)
    np.add.at(answer, marks.row, pd.util.hash_array((start << 32) + end))
    code = pd.factorize(answer)[0]
    key, times = np.unique(answers.worker * len(answers) + code, return_counts=True)
    most = np.zeros(cells.workers, np.int64)
    np.maximum.at(most, key // max(len(answers), 1), times)
    done = np.bincount(answers.worker, minlength=cells.workers)
    return (done >= HABIT_UNITS) & (most >= HABIT * done)


def _groups(kappas: Kappas, candidate: Bools) -> Ints:
    """(workers,) Link candidates who agree far better with each other than with the rest, beyond what luck gives.

    Two workers share few units, so the first round finds only the plainest links. Later rounds compare a worker with
    a whole group, over all the units that they share with any member.
    """
    workers, usual = len(candidate), 1 - kappas.disagreement
    both = candidate[kappas.first] & candidate[kappas.second]
    worker, other = (
        np.append(kappas.first[both], kappas.second[both]),
        np.append(kappas.second[both], kappas.first[both]),
    )
    kappa, units = np.tile(kappas.kappa[both], 2), np.tile(kappas.units[both], 2)
    part, linked = np.arange(workers), np.zeros(len(worker), bool)
    for _ in range(ROUNDS):
        pair = np.unique(worker * workers + part[other], return_inverse=True)[1]
        shared = np.bincount(pair, units)[pair]
        gain = np.bincount(pair, units * kappa)[pair] / shared - np.maximum(usual[worker], usual[other])
        linked |= gain >= np.maximum(CLOSER, LUCK / np.sqrt(shared))
        links = sparse.coo_array((np.ones(linked.sum()), (worker[linked], other[linked])), (workers, workers))
        count, part = connected_components(links, directed=False)

    def mean_kappa(pairs: Bools) -> Floats:
        ends, units = np.append(part[kappas.first[pairs]], part[kappas.second[pairs]]), np.tile(kappas.units[pairs], 2)
        return ratio(np.bincount(ends, units * np.tile(kappas.kappa[pairs], 2), count), np.bincount(ends, units, count))

    inside = part[kappas.first] == part[kappas.second]
    size = np.bincount(part, minlength=count) * (mean_kappa(inside) >= mean_kappa(~inside) + CLOSER)
    number = np.zeros(count, np.int64)
    number[np.argsort(-size, kind="stable")] = np.arange(1, count + 1)
    return np.where(size[part] > 0, number[part], 0)
