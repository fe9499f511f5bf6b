"""AQS: how likely worker i is to pick a label that worker j picked, averaged over pairs and weighted by WQS.

A triple (i, j, label) rests on the units that i and j share and on which j picked the label. Which units those are
never changes, so they are indexed once. If i picked the label on all of them or on none, the probability is 1 or 0
whatever the units weigh; only the other triples are worked out each round.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from annotations.kinds.vectors import Bools, Floats, Ints, expand
from crowdtruth.metrics.cells import Cells
from scoring.methods.agreement import blocks

FLOOR = 1e-8
BLOCK = 1_000_000


@dataclass(frozen=True)
class _Block:
    """The triples of some picks; a pick is a label and a worker j who chose it somewhere."""

    label: Ints
    worker: Ints
    """(picks,)"""
    always: Any
    never: Any
    """(picks, workers) 1 for a triple whose probability is 1; 1 for one whose probability is 0."""
    varies: Any
    """(picks, workers) One entry for each other triple."""
    offered: Any
    taken: Any
    """(other triples, units) 1 where j picked the label beside i; 1 where i picked it too."""


class LabelQuality:
    def __init__(self, cells: Cells, shared_units: Bools) -> None:
        """`shared_units` are those where any two workers share a label. On the rest UQS drops to 0."""
        self._cells, self._shared_units = cells, shared_units
        self._ones = np.ones(0)
        unit, worker = cells.answers.unit, cells.answers.worker
        row, cell = np.repeat(np.arange(len(unit)), np.diff(cells.matrix.indptr)), cells.matrix.indices
        # A cell's ballots: for each judgment on its unit, the worker and whether they picked it.
        by_unit = np.argsort(unit, kind="stable")
        unit_start = np.append(0, np.cumsum(cells.judgments))
        place = np.empty_like(by_unit)
        place[by_unit] = np.arange(len(unit)) - unit_start[unit[by_unit]]
        self._ballot_start = np.append(0, np.cumsum(cells.judgments[cells.unit]))
        self._ballots = worker[by_unit][expand(unit_start[cells.unit], unit_start[cells.unit + 1])[1]] << 32
        self._ballots[self._ballot_start[cell] + place[row]] |= 1

        pick = cells.column[cell] * cells.workers + worker[row]
        order = np.argsort(pick)
        work = cells.judgments[unit[row[order]]]
        self._blocks = [self._index(pick[marks], cell[marks]) for marks in blocks(order, pick[order], work, BLOCK)]

    def __call__(self, uqs: Floats, wqs: Floats) -> Floats:
        """(labels,)"""
        labels = len(self._cells.answers.labels)
        above, below = np.zeros(labels), np.zeros(labels)
        for block in self._blocks:
            offered, always = block.offered @ uqs, block.always @ wqs
            block.varies.data = np.sign(offered)
            below += np.bincount(
                block.label, wqs[block.worker] * (always + block.never @ wqs + block.varies @ wqs), labels
            )
            np.divide(block.taken @ uqs, offered, out=block.varies.data, where=offered > 0)
            above += np.bincount(block.label, wqs[block.worker] * (always + block.varies @ wqs), labels)
        return np.maximum(above / np.maximum(below, FLOOR), FLOOR)

    def _index(self, pick: Ints, cell: Ints) -> _Block:
        """From marks sorted by pick, each with its cell."""
        cells = self._cells
        opens = np.diff(pick, prepend=-1) > 0
        label, worker = np.divmod(pick[opens], cells.workers)
        number, unit = (np.cumsum(opens) - 1).astype(np.int32), cells.unit[cell].astype(np.int32)
        # One key per (i, mark of j, whether i agrees). Sorting brings the keys of a triple together.
        mark, ballot = expand(self._ballot_start[cell], self._ballot_start[cell + 1])
        key = self._ballots[ballot] | mark << 1
        key.sort()
        other, mark, agrees = key >> 32, (key & 0xFFFFFFFF) >> 1, key & 1
        picks = number[mark]
        first = np.flatnonzero(np.append(True, (picks[1:] != picks[:-1]) | (other[1:] != other[:-1])))
        other, picks = other[first], picks[first]
        size, agreed = np.diff(first, append=len(key)), np.add.reduceat(agrees, first)
        always = (agreed == size) & (other != worker[picks])
        never = (agreed == 0) & self._shared_units[unit[mark[first]]]
        varies = (agreed < size) & ~never
        rests_on = np.repeat(varies, size)

        def by_pick(triples: Bools) -> Any:
            return self._pattern(np.bincount(other[triples], minlength=cells.workers), picks[triples], len(label)).T

        always_matrix, never_matrix, varies_matrix = by_pick(always), by_pick(never), by_pick(varies)
        offered = self._pattern(size[varies], unit[mark[rests_on]], cells.units)
        taken = self._pattern(agreed[varies], unit[mark[rests_on & (agrees > 0)]], cells.units)
        for matrix in (always_matrix, never_matrix, offered, taken):
            # Sharing one run of ones cuts the memory of the index to a third.
            matrix.data = self._ones[: matrix.nnz]
        return _Block(label, worker, always_matrix, never_matrix, varies_matrix, offered, taken)

    def _pattern(self, counts: Ints, columns: Any, width: int) -> Any:
        """A matrix of ones, from the number in each row and their columns."""
        if len(self._ones) < len(columns):
            self._ones = np.ones(2 * len(columns))
        starts = np.append(0, np.cumsum(counts)).astype(np.int32)
        return sparse.csr_array((self._ones[: len(columns)], columns, starts), (len(counts), width))
