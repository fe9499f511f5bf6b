"""What the power curve adds to a crowd's verdict. People err by whole bursts and at edges, and the curve shows both.

A *level* is a stretch of a day between two steps in power. Levels of one height and length on one channel tend to
mean the same on other days, and use tends to start and stop at a step. How far either holds is learnt from the crowd,
so a curve that says nothing changes little.
"""

import numpy as np
from numpy.typing import NDArray

from annotations.kinds.pieces import Pieces
from annotations.kinds.vectors import Bools, Floats, Ints, Ranges
from scoring.methods.consensus.classes import log_odds, logistic
from scoring.methods.consensus.evidence import Evidence, Signal, Tally

FLOOR_WATTS = 10
"""Added before taking logarithms, so that noise around zero makes no steps."""
STEPS = np.array([-1, -0.4, -0.15, 0.15, 0.4, 1], np.float32)
"""The bounds between sizes of step, in log power. The middle size is no step."""
FLAT = len(STEPS) // 2
ROUNDS = 2
BLOCK = 2**18
"""Minutes searched for steps at a time, since copies of all readings would set the peak of a run's memory."""


class Levels:
    """`tally` is the crowd's, cut further at each step that lies under somebody's mark."""

    def __init__(self, evidence: Evidence, signal: Signal, crowd: Tally) -> None:
        offset = np.concatenate([[0], np.cumsum(evidence.answers.length)])
        power = np.empty(offset[-1], np.float32)
        for day, watts in zip(np.split(power, offset[1:-1]), signal.watts, strict=True):
            day[:] = watts
        np.fmax(power, 0, out=power)
        power += FLOOR_WATTS
        np.log(power, out=power)
        opens = np.ones(len(power), np.bool_)
        for first in range(1, len(power), BLOCK):
            opens[first : first + BLOCK] = np.abs(np.diff(power[first - 1 : first + BLOCK])) > STEPS[FLAT]
        opens[offset[:-1]] = True
        start = np.flatnonzero(opens)
        minutes, unit = np.diff(start, append=offset[-1]), np.searchsorted(offset, start, side="right") - 1
        self._steps_seen = np.bincount(_step_at(power, start), minlength=len(STEPS) + 1)
        self._steps_seen[FLAT] += len(power) - len(start)

        coarse = offset[crowd.pieces.unit] + crowd.pieces.start
        cut = crowd.votes[np.searchsorted(coarse, start, side="right") - 1] > 0
        at = (start - offset[unit])[cut]
        self.tally = Tally(evidence, Ranges(unit[cut], at, at))
        position = offset[self.tally.pieces.unit] + self.tally.pieces.start
        self.parent: Ints = np.searchsorted(coarse, position, side="right") - 1
        """(pieces,) The crowd's piece that each lies in."""
        self._step = _step_at(power, position)

        level = np.searchsorted(start, position, side="right") - 1
        height = (10 * np.add.reduceat(power, start)[level] / minutes[level]).astype(np.int64).clip(0, 255)
        kind = (signal.channel[unit[level]] * 256 + height) * 32 + np.log2(minutes[level]).astype(np.int64)
        self._kind = np.unique(kind, return_inverse=True)[1]
        self._kind_today = np.unique(unit[level] * len(kind) + self._kind, return_inverse=True)[1]
        self._share = (self.tally.votes > 0) * self.tally.pieces.width / minutes[level]

    def refine(self, crowd: Floats) -> Floats:
        """(pieces,) The chance that each is active, from the chance that the crowd alone gives it."""
        pieces, marked = self.tally.pieces, self.tally.votes > 0
        chain, probability = Chain(pieces), crowd
        weight = np.where(pieces.width > 0, np.maximum(np.sqrt(pieces.width) / 2, 1), 0)
        for _ in range(ROUNDS):
            probability = self.tally.with_gold(probability)
            active = probability > 0.5
            before = np.where(pieces.start > 0, np.roll(active, 1), active)
            odds = (log_odds(crowd, 0.02) + marked * self._likeness(probability)) * weight
            probability = chain.smooth(odds, self._ease(active & ~before), self._ease(before & ~active))
        return np.where(marked, probability, np.minimum(probability, crowd))

    def _likeness(self, probability: Floats) -> Floats:
        """(pieces,) How much more often a mark on this kind of level holds on other days than marks do in general."""
        active, idle = self._share * probability, self._share * (1 - probability)
        usual = (active.sum() + 1) / (self._share.sum() + 2)
        yes, no = (
            (np.bincount(self._kind, each)[self._kind] - np.bincount(self._kind_today, each)[self._kind_today]).clip(0)
            for each in (active, idle)
        )
        return np.log((yes / usual + 2) / (no / (1 - usual) + 2))

    def _ease(self, switches: Bools) -> Floats:
        """(pieces,) How often such a switch falls on a step of the size that opens the piece, against the likeliest."""
        count = np.bincount(self._step, switches, len(self._steps_seen))
        rate = (count + 0.5) / (self._steps_seen + 0.5 * self._steps_seen.sum() / max(count.sum(), 1))
        return (rate / rate.max())[self._step]


def _step_at(power: NDArray[np.float32], minute: Ints) -> Ints:
    """The size of the step into each of these minutes."""
    return np.digitize(power[minute] - power[np.maximum(minute - 1, 0)], STEPS)


class Chain:
    """The forward-backward algorithm for two states, on all units at once."""

    def __init__(self, pieces: Pieces) -> None:
        rank = np.arange(len(pieces)) - np.searchsorted(pieces.unit, np.arange(pieces.units))[pieces.unit]
        self._columns = np.split(np.argsort(rank, kind="stable"), np.cumsum(np.bincount(rank))[:-1])[1:]

    def smooth(self, evidence: Floats, on: Floats, off: Floats) -> Floats:
        """From each piece's log odds, and the weight of switching on or off at its start against 1 for staying."""
        odds = np.exp(evidence.clip(-30, 30))
        forward, backward = odds.copy(), np.ones(len(odds))
        for at in self._columns:
            before = forward[at - 1]
            forward[at] *= (before + on[at]) / (before * off[at] + 1)
        for at in reversed(self._columns):
            after = odds[at] * backward[at]
            backward[at - 1] = (after + off[at]) / (after * on[at] + 1)
        return logistic(np.log(forward * backward))
