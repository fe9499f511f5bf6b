"""Cuts units wherever any answer starts or ends, so that work grows with the edges drawn and not with the minutes.

Within a piece every judgment says the same about every column, so a piece stands for `width` equal columns.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors


@dataclass(frozen=True)
class Cover:
    """Which pieces each row marks: range i covers the pieces from `first[i]` up to `last[i]`."""

    row: Ints
    first: Ints
    last: Ints
    rows: int
    pieces: int

    def per_piece(self, weight: Floats | None = None) -> Floats:
        """(pieces,) The summed weight of the rows that mark each piece; their number if no weight is given."""
        each = np.ones(len(self.row)) if weight is None else weight[self.row]
        steps = np.bincount(self.first, each, self.pieces + 1) - np.bincount(self.last, each, self.pieces + 1)
        return np.cumsum(steps[:-1], dtype=np.float64)

    def per_row(self, value: Floats | Ints) -> Floats:
        """(rows,) The summed value of the pieces that each row marks."""
        running = np.concatenate([[0], np.cumsum(value)])
        return np.bincount(self.row, running[self.last] - running[self.first], self.rows).astype(np.float64)


class Pieces:
    """The pieces of all units, in order of unit and then column. All given vectors share their units."""

    def __init__(self, *vectors: Vectors) -> None:
        self._vectors = vectors
        self.units = len(vectors[0].length)
        self._offset = np.concatenate([[0], np.cumsum(vectors[0].length)])
        cuts = [self._offset]
        for each in vectors:
            cuts += self._on_axis(each.unit[each.marks.row], each.marks)
            cuts += self._on_axis(each.missing.row, each.missing)
        edges = np.sort(np.concatenate(cuts))
        self._edges = edges[np.diff(edges, prepend=-1) > 0]
        self.unit: Ints = np.searchsorted(self._offset, self._edges[:-1], side="right") - 1
        self.start: Ints = self._edges[:-1] - self._offset[self.unit]
        self.end: Ints = self._edges[1:] - self._offset[self.unit]

    def __len__(self) -> int:
        return len(self.unit)

    @cached_property
    def width(self) -> Ints:
        """(pieces,) How many columns of each piece count: none where any of the vectors has them missing."""
        counts = np.ones(len(self), np.bool_)
        for each in self._vectors:
            counts &= self._cover(each.missing.row, each.missing, self.units).per_piece() == 0
        return (self.end - self.start) * counts

    def cover(self, vectors: Vectors) -> Cover:
        """The pieces that each judgment marks. The vectors must be among, or taken from, those that made the cuts."""
        return self._cover(vectors.unit[vectors.marks.row], vectors.marks, len(vectors))

    def per_unit(self, value: Floats | Ints) -> Floats:
        """(units,) The sum of a value over each unit's pieces."""
        return np.bincount(self.unit, value, self.units).astype(np.float64)

    def ranges(self, chosen: Bools) -> Ranges:
        """The chosen pieces as ranges whose row is the unit. In a sequence, neighbours are joined."""
        joined = chosen[1:] & chosen[:-1] & (self.start[1:] > 0) & (self._vectors[0].shape == "sequence")
        opens, closes = chosen.copy(), chosen.copy()
        opens[1:] &= ~joined
        closes[:-1] &= ~joined
        return Ranges(self.unit[opens], self.start[opens], self.end[closes])

    def _on_axis(self, unit: Ints, ranges: Ranges) -> list[Ints]:
        return [self._offset[unit] + ranges.start, self._offset[unit] + ranges.end]

    def _cover(self, unit: Ints, ranges: Ranges, rows: int) -> Cover:
        first, last = (np.searchsorted(self._edges, edge) for edge in self._on_axis(unit, ranges))
        return Cover(ranges.row, first, last, rows, len(self))
