"""The annotation vectors W[u, i] and unit vectors V[u] of the CrowdTruth paper, stored sparsely."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from annotations.kinds.pieces import Cover, Pieces
from annotations.kinds.vectors import Floats, Ints, Ranges, Vectors

NOTHING = "(nothing)"


def ratio(above: Floats | Ints, below: Floats | Ints) -> Floats:
    """NaN where the denominator is not positive."""
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0)


def marked(answers: Vectors) -> Floats:
    """(judgments,) How many columns each marks, not counting missing ones."""
    if not len(answers.missing.row):
        marks = answers.marks
        return np.bincount(marks.row, marks.end - marks.start, len(answers)).astype(np.float64)
    pieces = Pieces(answers)
    return pieces.cover(answers).per_row(pieces.width)


def with_nothing(answers: Vectors) -> Vectors:
    """Give the answers that pick nothing one extra column, so that they agree with each other."""
    empty = np.flatnonzero(marked(answers) == 0)
    if not len(empty):
        return answers
    marks, column = answers.marks, answers.length[answers.unit[empty]]
    at = np.searchsorted(marks.row, empty, side="right")
    more = Ranges(
        np.insert(marks.row, at, empty), np.insert(marks.start, at, column), np.insert(marks.end, at, column + 1)
    )
    labels = () if answers.shape == "sequence" else [*answers.labels, NOTHING]
    return replace(answers, marks=more, length=answers.length + 1, labels=labels)


def _ones(cover: Cover) -> sparse.csr_array:
    """(rows, pieces) Built in 32 bits, since marked stretches make this the largest array of all."""
    size = cover.last - cover.first
    done = np.append(0, np.cumsum(size))
    column = np.arange(done[-1], dtype=np.int32)
    column += np.repeat((cover.first - done[:-1]).astype(np.int32), size)
    starts = done[np.searchsorted(cover.row, np.arange(cover.rows + 1))].astype(np.int32)
    return sparse.csr_array((np.ones(len(column)), column, starts), (cover.rows, cover.pieces))


class Cells:
    """A cell is a column of one unit that somebody marked; in a sequence, a run of `width` such columns."""

    def __init__(self, answers: Vectors) -> None:
        self.answers = answers = with_nothing(answers)
        self.units, self.workers = len(answers.length), int(answers.worker.max(initial=-1)) + 1
        pieces = Pieces(answers)
        cover = pieces.cover(answers)
        votes = cover.per_piece()
        kept = (votes > 0) & (pieces.width > 0)
        self.unit: Ints = pieces.unit[kept]
        self.column: Ints = pieces.start[kept]
        self.width: Floats = pieces.width[kept].astype(np.float64)
        self.votes: Floats = votes[kept]
        """(cells,) V[u, a]."""
        number = np.append(0, np.cumsum(kept))
        self.matrix = _ones(replace(cover, first=number[cover.first], last=number[cover.last], pieces=len(self.unit)))
        """(judgments, cells) W."""
        self.judgments: Ints = np.bincount(answers.unit, minlength=self.units)
        """(units,)"""
        idle = (votes == 0) & (pieces.width > 0) & (self.judgments[pieces.unit] > 0)
        self.unmarked = Ranges(pieces.unit[idle], pieces.start[idle], pieces.end[idle])
        """What nobody marked on the units that were answered; a row is a unit."""
        self.columns: Floats = self.per_unit(self.width) if answers.shape == "open" else pieces.per_unit(pieces.width)
        """(units,) How many yes/no decisions a worker takes there."""

    def per_unit(self, value: Floats) -> Floats:
        """(units,) The sum of a value over each unit's cells."""
        return np.bincount(self.unit, value, self.units).astype(np.float64)

    def unit_label_scores(self) -> Floats:
        """(cells,) V[u, a] / ‖V[u]‖."""
        return self.votes / np.sqrt(self.per_unit(self.width * self.votes**2))[self.unit]
