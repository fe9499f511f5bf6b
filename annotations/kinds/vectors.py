"""Answers of any kind as 0/1 vectors, stored by their runs of ones. Scores, votes and metrics all start here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

Shape = Literal["single", "multiple", "open", "sequence"]
"""What the columns are: one of a fixed set of labels; any number of a fixed set; labels that workers made up, so
that a column nobody picked on a unit does not exist there; or positions along the unit."""


def expand(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Every whole number in each half-open range, as (index of the range, number)."""
    size = end - start
    which = np.repeat(np.arange(len(size)), size)
    return which, np.arange(len(which)) - np.repeat(np.cumsum(size) - size - start, size)


@dataclass(frozen=True)
class Ranges:
    """Half-open ranges of columns, sorted by row and then start. Those of one row do not overlap."""

    row: Ints
    start: Ints
    end: Ints

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[Sequence[int]]]) -> Self:
        """From one list of `[start, end]` pairs per row."""
        counts = np.fromiter(map(len, rows), np.int64, len(rows))
        edges = np.fromiter(chain.from_iterable(chain.from_iterable(rows)), np.int64, 2 * int(counts.sum()))
        return cls(np.repeat(np.arange(len(rows)), counts), edges[::2], edges[1::2])

    @classmethod
    def from_cells(cls, row: Ints, column: Ints) -> Self:
        """From single columns in any order, one range each. Repeats count once."""
        width = int(column.max(initial=0)) + 1
        row, column = np.divmod(np.unique(row * width + column), width)
        return cls(row, column, column + 1)

    @classmethod
    def none(cls) -> Self:
        return cls.from_lists([])

    def to_lists(self, rows: int) -> list[list[list[int]]]:
        pairs = np.column_stack([self.start, self.end]).tolist()
        return [pairs[first:last] for first, last in pairwise(np.searchsorted(self.row, np.arange(rows + 1)).tolist())]

    def cells(self) -> tuple[Ints, Ints]:
        """Every marked column, as (row, column)."""
        which, column = expand(self.start, self.end)
        return self.row[which], column

    def take(self, rows: Ints) -> Self:
        """The given rows, numbered from 0 in the given order. A row may be taken many times."""
        row, index = expand(np.searchsorted(self.row, rows), np.searchsorted(self.row, rows, side="right"))
        return replace(self, row=row, start=self.start[index], end=self.end[index])


@dataclass(frozen=True)
class Vectors:
    """Many judgments' answers to one question. Units and workers are indexes, counted from 0."""

    shape: Shape
    unit: Ints
    """(judgments,)"""
    worker: Ints
    """(judgments,)"""
    marks: Ranges
    """The columns set to 1; a row is a judgment. Unless the shape is a sequence, each range is one column wide."""
    length: Ints
    """(units,) The number of columns on each unit."""
    missing: Ranges = field(default_factory=Ranges.none)
    """Columns that count nowhere, such as minutes without a reading; a row is a unit."""
    labels: Sequence[Any] = ()
    """What each column stands for. Empty for a sequence."""

    def __len__(self) -> int:
        return len(self.unit)

    def take(self, judgments: Ints | Bools) -> Self:
        """Some of the judgments, by index or mask. Units, workers and columns keep their numbers."""
        rows = np.arange(len(self))[judgments]
        return replace(self, unit=self.unit[rows], worker=self.worker[rows], marks=self.marks.take(rows))
