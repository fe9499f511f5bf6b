"""Majority (equation 9) and weighted majority (10): a column is marked when its share is at least one half."""

from dataclasses import dataclass

import numpy as np

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors

_WHOLE = 2.0**40
"""Each unit's weight is dealt out in this many whole parts, which floats add up without error."""


@dataclass(frozen=True)
class Vote:
    pieces: Pieces
    share: Floats
    """(pieces,) The part of the unit's weight that marked the piece; NaN where nobody answered or it is missing."""
    chosen: Bools
    """(pieces,)"""
    ties: Bools
    """(pieces,) Marked by exactly one half; of a single choice, the options that share the first place."""
    answered: Ints
    """(units,) The number of judgments."""

    @property
    def marks(self) -> Ranges:
        """The combined answer; a row is a unit."""
        return self.pieces.ranges(self.chosen)

    @property
    def tied(self) -> Bools:
        """(units,)"""
        return self.pieces.per_unit(self.ties.astype(np.int64)) > 0


def vote(answers: Vectors, weights: Floats | None = None, pieces: Pieces | None = None) -> Vote:
    """Combine the answers on every unit. `weights` is (workers,), and is renormalised over those who answered a unit.

    A tie is marked, except that a tied single choice takes the first of the tied options. Several votes on the same
    answers may share their `pieces`.
    """
    pieces = Pieces(answers) if pieces is None else pieces
    answered = np.bincount(answers.unit, minlength=pieces.units)
    parts = np.ones(len(answers)) if weights is None else _parts(weights[answers.worker], answers.unit, pieces.units)
    # Rounding moves each judgment's weight by up to half a part, so sums this close were equal before it.
    slack = 0 if weights is None else answered[pieces.unit]
    total = np.bincount(answers.unit, parts, pieces.units)[pieces.unit]
    marked = pieces.cover(answers).per_piece(parts)
    counts = (total > 0) & (pieces.width > 0)
    share = np.divide(marked, total, out=np.full(len(pieces), np.nan), where=counts)
    if answers.shape == "single":
        chosen, ties = _plurality(pieces, marked * counts, slack)
    else:
        ties = counts & (np.abs(2 * marked - total) <= slack)
        chosen = ties | (counts & (2 * marked > total))
        share[ties] = 0.5
    return Vote(pieces, share, chosen, ties, answered)


def _parts(weight: Floats, unit: Ints, units: int) -> Floats:
    """(judgments,) Each one's whole parts of its unit. Where all weights on a unit are 0, they are equal."""
    weight = np.where(np.bincount(unit, weight, units)[unit] > 0, weight, 1.0)
    return np.rint(weight / np.bincount(unit, weight, units)[unit] * _WHOLE)


def _plurality(pieces: Pieces, marked: Floats, slack: Ints | int) -> tuple[Bools, Bools]:
    most = np.zeros(pieces.units)
    np.maximum.at(most, pieces.unit, marked)
    leading = (marked > 0) & (most[pieces.unit] - marked <= slack)
    leaders = np.flatnonzero(leading)
    chosen = np.zeros(len(pieces), np.bool_)
    chosen[leaders[np.diff(pieces.unit[leaders], prepend=-1) > 0]] = True
    return chosen, leading & (np.bincount(pieces.unit[leaders], minlength=pieces.units)[pieces.unit] > 1)
