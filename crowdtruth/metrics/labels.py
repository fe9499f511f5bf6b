"""The annotation metrics of the 2014 paper (section 5.7). A label is present on a unit where anyone picked it."""

import numpy as np
from scipy import sparse

from annotations.kinds.vectors import Floats, Ints
from crowdtruth.metrics.cells import Cells, ratio
from scoring.methods.agreement import blocks

BLOCK = 2_000_000


class Labels:
    def __init__(self, cells: Cells) -> None:
        self._cells, self._count = cells, len(cells.answers.labels)
        self._units = np.count_nonzero(cells.judgments)
        self.frequency: Ints = np.bincount(cells.column, minlength=self._count)
        """(labels,) The number of units where each is present."""
        self._present = sparse.csr_array(
            (np.ones(len(cells.unit)), (cells.column, cells.unit)), (self._count, cells.units)
        )

    def clarity(self) -> Floats:
        """(labels,) The largest unit-annotation score."""
        clarity = np.zeros(self._count)
        np.maximum.at(clarity, self._cells.column, self._cells.unit_label_scores())
        return clarity

    def similarity(self, labels: Ints) -> Floats:
        """(labels, labels) The causal power of each row's label on each column's; NaN on the diagonal."""
        present = self._present[labels]
        power = self._power(*np.meshgrid(labels, labels, indexing="ij"), (present @ present.T).toarray())
        np.fill_diagonal(power, np.nan)
        return power

    def ambiguity(self) -> tuple[Floats, Ints]:
        """(labels,) Each label's largest similarity to another, and which label that is (-1 if none is defined)."""
        most, nearest = np.full(self._count, np.nan), np.full(self._count, -1)
        rarest = np.argsort(self.frequency, kind="stable")
        by_rank = self._present[rarest].T.tocsr()
        work = (self._present @ np.diff(by_rank.indptr)).astype(np.int64)
        every = np.arange(self._count)
        for labels in blocks(every, every, work, BLOCK):
            together = self._present[labels] @ by_rank
            together.sort_indices()
            row = np.repeat(np.arange(len(labels)), np.diff(together.indptr))
            # Of the labels that never occur beside this one the rarest is the most similar, so only it is tried.
            unbroken = together.indices == np.arange(len(row)) - together.indptr[row]
            absent = np.bincount(row[unbroken], minlength=len(labels))
            some = absent < self._count
            a = np.append(labels[row], labels[some])
            b = rarest[np.append(together.indices, absent[some])]
            power = np.where(a == b, np.nan, self._power(a, b, np.append(together.data, np.zeros(some.sum()))))
            np.fmax.at(most, a, power)
            best = power == most[a]
            nearest[a[best]] = b[best]
        return most, nearest

    def _power(self, a: Ints, b: Ints, together: Floats) -> Floats:
        """(P(b | a) - P(b | ¬a)) / (1 - P(b | ¬a))."""
        with_a = ratio(together, self.frequency[a])
        without_a = ratio(self.frequency[b] - together, self._units - self.frequency[a])
        return ratio(with_a - without_a, 1 - without_a)
