"""What a consensus method is given, and what it gives back."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotations.kinds.pieces import Cover, Pieces
from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors


@dataclass(frozen=True)
class Signal:
    """The curves that the workers looked at."""

    watts: Iterable[NDArray[np.floating[Any]]]
    """One array per unit, as long as the unit, NaN where there is no reading. They are gone through once."""
    channel: Ints
    """(units,) Days with the same number come from the same meter."""


@dataclass(frozen=True)
class Evidence:
    answers: Vectors
    gold: Vectors
    """At most one row per unit, on the same units and columns."""
    weights: Floats | None = None
    """(workers,)"""
    signal: Signal | None = None
    gold_decides: bool = False
    """Whether gold is the answer where there is some, or only teaches the method."""


@dataclass(frozen=True)
class Consensus:
    pieces: Pieces
    probability: Floats
    """(pieces,) The chance that a column of the piece belongs in the answer; of a vote, the share that marked it."""
    chosen: Bools
    """(pieces,)"""
    confidence: Floats
    """(units,) The expected overlap of the answer with the true one, which for a single choice is the chance that it
    is right. NaN where nobody answered."""

    @property
    def marks(self) -> Ranges:
        """The combined answer; a row is a unit."""
        return self.pieces.ranges(self.chosen)


class Tally:
    """Answers and gold on common pieces, which are also cut at the edges of `cuts`, whose row is the unit."""

    def __init__(self, evidence: Evidence, cuts: Ranges | None = None) -> None:
        self.answers, self._gold, self._gold_decides = evidence.answers, evidence.gold, evidence.gold_decides
        # A column that gold leaves open still needs a consensus, so it must not count as missing.
        self._open = self._by_unit(evidence.gold.missing)
        further = [] if cuts is None else [self._by_unit(cuts)]
        self.pieces = Pieces(self.answers, replace(self._gold, missing=Ranges.none()), self._open, *further)
        self.answered: Ints = np.bincount(self.answers.unit, minlength=self.pieces.units)
        """(units,)"""
        self.has_gold: Bools = np.bincount(self._gold.unit, minlength=self.pieces.units) > 0
        """(units,)"""
        self.workers = int(self.answers.worker.max(initial=-1)) + 1

    def _by_unit(self, ranges: Ranges) -> Vectors:
        units = np.arange(len(self.answers.length))
        return replace(self.answers, unit=units, worker=units, marks=ranges)

    @cached_property
    def cover(self) -> Cover:
        return self.pieces.cover(self.answers)

    @cached_property
    def votes(self) -> Floats:
        """(pieces,) How many marked each piece."""
        return self.cover.per_piece()

    @cached_property
    def voters(self) -> Ints:
        """(pieces,) How many could have."""
        return self.answered[self.pieces.unit]

    @cached_property
    def counts(self) -> Bools:
        """(pieces,) Those that need a verdict: answered, not missing and, if labels are made up, named by someone."""
        exists = self.answers.shape != "open" or (self.votes > 0) | self.truth
        return (self.voters > 0) & (self.pieces.width > 0) & exists

    @cached_property
    def known(self) -> Bools:
        """(pieces,) Those that gold decides."""
        return self.has_gold[self.pieces.unit] & (self.pieces.cover(self._open).per_piece() == 0)

    @cached_property
    def truth(self) -> Bools:
        """(pieces,) Those that gold marks."""
        return self.pieces.cover(self._gold).per_piece() > 0

    def with_gold(self, probability: Floats) -> Floats:
        return np.where(self.known, self.truth, probability)

    def keeping_agreement(self, chosen: Bools) -> Bools:
        """Whatever all of a unit's workers agree on stands."""
        contested = (self.votes > 0) & (self.votes < self.voters)
        return np.where(contested, chosen, self.votes > 0)

    def unit_maximum(self, value: Floats) -> Floats:
        most = np.full(self.pieces.units, -np.inf)
        np.maximum.at(most, self.pieces.unit, value)
        return most

    def likeliest(self, probability: Floats) -> Bools:
        """(pieces,) Each unit's most probable piece; the first of several."""
        leaders = np.flatnonzero(probability >= self.unit_maximum(probability)[self.pieces.unit] - 1e-12)
        chosen = np.zeros(len(probability), np.bool_)
        chosen[leaders[np.diff(self.pieces.unit[leaders], prepend=-1) > 0]] = True
        return chosen

    def conclude(self, probability: Floats, chosen: Bools) -> Consensus:
        if self._gold_decides:
            probability, chosen = self.with_gold(probability), np.where(self.known, self.truth, chosen)
        probability, chosen = np.where(self.counts, probability, 0.0), chosen & self.counts
        if self.answers.shape == "single":
            confidence = self.pieces.per_unit(probability * chosen)
        else:
            confidence = expected_overlap(self.pieces.unit, self.pieces.width, probability, chosen, self.pieces.units)
        return Consensus(self.pieces, probability, chosen, np.where(self.answered > 0, confidence, np.nan))


def expected_overlap(unit: Ints, width: Ints, probability: Floats, chosen: Bools, units: int) -> Floats:
    """(units,) Expected intersection over expected union. An empty answer is right if the likeliest piece is idle."""
    both = np.bincount(unit, width * probability * chosen, units)
    either = np.bincount(unit, width * np.where(chosen, 1.0, probability), units)
    doubt = np.zeros(units)
    np.maximum.at(doubt, unit, probability)
    return np.divide(both, either, out=1 - doubt, where=np.bincount(unit, width * chosen, units) > 0)
