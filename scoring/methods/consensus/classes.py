"""Latent classes of pieces, on each of which every worker has a rate of marking. Beliefs are (classes, pieces)."""

import numpy as np

from annotations.kinds.vectors import Floats
from scoring.methods.consensus.confusion import softmax
from scoring.methods.consensus.evidence import Tally

CROWD_PIECES = 10
"""The crowd's rate counts as this many of a worker's own pieces."""


class Marks:
    """Who marked which piece, and who was asked."""

    def __init__(self, tally: Tally) -> None:
        from scipy import sparse  # Slow to import, and single choices do without it.

        self.tally, answers, pieces = tally, tally.answers, tally.pieces
        cover = tally.cover
        at = np.r_[cover.first, cover.last].astype(np.int32), np.tile(answers.worker[cover.row], 2).astype(np.int32)
        self._edges = sparse.csr_array((np.repeat([1.0, -1.0], len(cover.row)), at), (len(pieces) + 1, tally.workers))
        """+1 where a worker's stroke starts and -1 where it ends, so that its length costs nothing."""
        self._bounds = np.searchsorted(pieces.unit, np.arange(pieces.units + 1))
        self._asked = sparse.csr_array(
            (np.ones(len(answers)), (answers.unit, answers.worker)), (pieces.units, tally.workers)
        )
        self.share: Floats = tally.votes / np.maximum(tally.voters, 1)
        self.weight: Floats = tally.counts * pieces.width ** (0.5 if answers.shape == "sequence" else 1.0)
        """(pieces,) How many decisions each stands for. One stroke marks many minutes, so they do not count in full."""
        if answers.shape == "open":
            # On named labels alone, one worker's silence would predict another's mark. Count as many that nobody named.
            unnamed = ~tally.counts * pieces.width
            each = pieces.per_unit(self.weight) / np.maximum(pieces.per_unit(unnamed), 1)
            self.weight += unnamed * each[pieces.unit]

    def log_joint(self, belief: Floats, crowd: float = CROWD_PIECES) -> Floats:
        """One round of EM: the log probability of each class and of the marks that each piece got."""
        joint, running = np.empty_like(belief), np.zeros(len(self.weight) + 1)
        for row, share in zip(joint, belief, strict=True):
            np.cumsum(np.multiply(share, self.weight, out=row), out=running[1:])
            marked, asked = -(running @ self._edges), np.diff(running[self._bounds]) @ self._asked
            usual = (marked.sum() + 0.5) / (asked.sum() + 1)
            rate = ((marked + crowd * usual) / (asked + crowd)).clip(1e-9, 1 - 1e-9)
            silence = np.log1p(-rate)
            np.cumsum((self._edges @ (np.log(rate) - silence))[:-1], out=row)
            row += np.repeat(self._asked @ silence + np.log(running[-1] + 0.5), np.diff(self._bounds))
        return joint


def two_classes(marks: Marks, rounds: int, crowd: float = CROWD_PIECES) -> Floats:
    """(pieces,) The log odds that a piece is truly marked: Dawid and Skene's model, for yes and no."""
    probability = marks.share
    for _ in range(rounds):
        probability = marks.tally.with_gold(probability)
        idle, active = marks.log_joint(np.array([1 - probability, probability]), crowd)
        probability = logistic(active - idle)
    return active - idle


def grades(marks: Marks, count: int, rounds: int) -> Floats:
    """Classes from pieces that nobody marks, through those that only some kinds of worker do, to clear ones."""
    belief = softmax(-((count * (marks.share - np.linspace(0, 0.9, count)[:, None])) ** 2))
    for _ in range(rounds):
        belief = softmax(marks.log_joint(belief))
    return belief


def logistic(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def log_odds(probability: Floats, least: float = 1e-4) -> Floats:
    probability = probability.clip(least, 1 - least)
    return np.log(probability / (1 - probability))
