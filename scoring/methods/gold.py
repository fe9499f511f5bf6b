"""Gold: the pinned answer if there is one, else the experts' majority, column by column."""

from dataclasses import dataclass, replace

import numpy as np

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors
from scoring.methods.voting import vote


@dataclass(frozen=True)
class Dissent:
    """Where the experts differ."""

    experts: Ints
    """(units,) How many answered."""
    ties: Ranges
    """The columns on which they tie; a row is a unit."""
    tied: Bools
    """(units,)"""
    disagreement: Floats
    """(units,) The chance that what one expert marked was not marked by another; NaN with fewer than two."""


def make_gold(experts: Vectors, pinned: Vectors) -> Vectors:
    """One row per unit that has gold, in order of unit, with worker -1. Of several pins on a unit, the last holds.

    Columns on which the experts tie join `missing`. A single choice on which they tie has no gold.
    """
    pieces = Pieces(experts, pinned)
    pin = np.full(pieces.units, -1)
    np.maximum.at(pin, pinned.unit, np.arange(len(pinned)))
    majority = vote(experts.take(pin[experts.unit] < 0), pieces=pieces)
    marked = (majority.chosen & ~majority.ties) | vote(pinned.take(pin[pin >= 0]), pieces=pieces).chosen
    decided, missing = majority.answered > 0, pieces.width == 0
    if experts.shape == "single":
        decided &= ~majority.tied
    else:
        missing |= majority.ties
    unit = np.flatnonzero(decided | (pin >= 0))
    marks = pieces.ranges(marked).take(unit)
    return replace(experts, unit=unit, worker=np.full(len(unit), -1), marks=marks, missing=pieces.ranges(missing))


def dissent(experts: Vectors) -> Dissent:
    majority = vote(experts)
    pieces, answered = majority.pieces, majority.answered
    marked = pieces.cover(experts).per_piece()
    pairs = pieces.per_unit(pieces.width * marked) * (answered - 1)
    differing = pieces.per_unit(pieces.width * marked * (answered[pieces.unit] - marked))
    disagreement = np.where(answered > 1, differing / np.maximum(pairs, 1), np.nan)
    return Dissent(answered, pieces.ranges(majority.ties), majority.tied, disagreement)
