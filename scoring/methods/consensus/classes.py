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
        row, piece = tally.cover.cells()
        self._marked = sparse.csr_array((np.ones(len(row)), (piece, answers.worker[row])), (len(pieces), tally.workers))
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
        pieces, mass = self.tally.pieces, belief * self.weight
        marked = np.array([row @ self._marked for row in mass])
        asked = np.array([pieces.per_unit(row) @ self._asked for row in mass])
        usual = (marked.sum(axis=1, keepdims=True) + 0.5) / (asked.sum(axis=1, keepdims=True) + 1)
        rates = ((marked + crowd * usual) / (asked + crowd)).clip(1e-9, 1 - 1e-9)
        joint = np.empty_like(mass)
        for row, rate, size in zip(joint, rates, mass.sum(axis=1), strict=True):
            silence = np.log1p(-rate)
            row[:] = self._marked @ (np.log(rate) - silence) + (self._asked @ silence + np.log(size + 0.5))[pieces.unit]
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
