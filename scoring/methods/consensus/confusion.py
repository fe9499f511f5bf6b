"""Single choices, by models that give each worker a confusion matrix. Beliefs are (options, units)."""

from functools import cached_property

import numpy as np

from annotations.kinds.vectors import Floats, Ranges, Vectors
from scoring.methods.consensus.evidence import Evidence, Tally

MOST_CELLS = 30_000_000
"""The largest table that these models build."""
ROUNDS = 10
CROWD_ANSWERS = 10
"""The crowd's confusion counts as this many of a worker's own answers on each option."""
SKILL_ANSWERS = 5
"""The crowd's accuracy counts as this many of a worker's own answers."""


def fits(answers: Vectors) -> bool:
    options, workers = int(answers.length.max()), int(answers.worker.max()) + 1
    return options * max(options * workers, len(answers), len(answers.length)) <= MOST_CELLS


def normalised(weight: Floats) -> Floats:
    return weight / weight.sum(axis=0)


def softmax(score: Floats) -> Floats:
    weight = score - score.max(axis=0)
    np.exp(weight, out=weight)
    weight /= weight.sum(axis=0)
    return weight


class Ballots:
    """Who picked what. Every option of every unit is a piece of `tally`, so a belief, transposed, lines up with it."""

    def __init__(self, evidence: Evidence) -> None:
        answers = evidence.answers
        self.options, self.units = int(answers.length.max()), len(answers.length)
        unit, option = np.divmod(np.arange(self.units * self.options), self.options)
        self.tally = Tally(evidence, Ranges(unit, option, option + 1))
        self.unit, self.worker = answers.unit[answers.marks.row], answers.worker[answers.marks.row]
        self.picked = answers.marks.start
        self._cell = self.picked * self.tally.workers + self.worker
        self.votes, self._truth = self.as_belief(self.tally.votes), self.as_belief(self.tally.truth.astype(np.float64))

    def as_belief(self, per_piece: Floats) -> Floats:
        return np.ascontiguousarray(per_piece.reshape(self.units, self.options).T)

    def with_gold(self, belief: Floats) -> Floats:
        """Units that nobody answered hold no belief, so that they teach nothing."""
        return np.where(self.tally.has_gold, self._truth, belief) * (self.tally.answered > 0)

    @cached_property
    def plurality_totals(self) -> Floats:
        """(options, 1) How many units each option wins by plain vote, plus one."""
        return self.with_gold(normalised(1.0 * (self.votes == self.votes.max(axis=0)))).sum(axis=1, keepdims=True) + 1

    def confusions(self, held: Floats) -> Floats:
        """(true, picked, workers) Expected counts, from the belief (options, judgments) held of each one's unit."""
        counts = [np.bincount(self._cell, row, self.options * self.tally.workers) for row in held]
        return np.reshape(counts, (self.options, self.options, -1))

    def of_pick(self, table: Floats) -> Floats:
        """(options, judgments) The entries of a (true, picked, workers) table that each judgment falls on."""
        return table.reshape(self.options, -1).take(self._cell, axis=1)

    def per_unit(self, value: Floats) -> Floats:
        return np.array([np.bincount(self.unit, row, self.units) for row in value])


def dawid_skene(ballots: Ballots) -> Floats:
    """EM as in Dawid and Skene (1979), from the shares of the vote. Every count starts at 0.1, so none is zero."""
    belief = ballots.with_gold(normalised(ballots.votes + 1e-12))
    for _ in range(100):
        counts = ballots.confusions(belief.take(ballots.unit, axis=1)) + 0.1
        likelihood = ballots.per_unit(ballots.of_pick(np.log(counts / counts.sum(axis=1, keepdims=True))))
        before, posterior = belief, softmax(likelihood + np.log(belief.sum(axis=1, keepdims=True) + 1e-10))
        belief = ballots.with_gold(posterior)
        if np.abs(belief - before).max() < 1e-3:
            break
    return posterior


def pooled(ballots: Ballots, totals: Floats | None) -> tuple[Floats, Floats]:
    """The log likelihood and log prior of each option, with every matrix pulled toward the crowd's.

    A unit is judged by counts that leave it out, so that an answer cannot vouch for itself. Crowd bias and the
    options' frequencies explain the same data, so the frequencies are fixed: at `totals`, or else equal.
    """
    belief, prior = ballots.with_gold(softmax(2 * ballots.votes)), np.zeros((ballots.options, 1))
    for _ in range(ROUNDS):
        held = belief.take(ballots.unit, axis=1)
        counts = ballots.confusions(held)
        counts += CROWD_ANSWERS * _expected_confusions(counts)
        seen = counts.sum(axis=1).take(ballots.worker, axis=1)
        likelihood = ballots.per_unit(np.log((ballots.of_pick(counts) - held) / (seen - held)))
        if totals is not None:
            prior = _prior_giving(totals, softmax(likelihood), ballots)
        belief = ballots.with_gold(softmax(likelihood + prior))
    return likelihood, prior


def _expected_confusions(counts: Floats) -> Floats:
    """The crowd's matrix, with the odds of its diagonal scaled by each worker's accuracy against the crowd's."""
    diagonal = np.eye(len(counts))[:, :, None]
    right, given = np.trace(counts), counts.sum(axis=(0, 1))
    usual = (right.sum() + 2) / (given.sum() + 3)
    own = (right + SKILL_ANSWERS * usual) / (given + SKILL_ANSWERS)
    odds = own / (1 - own) * (1 - usual) / usual
    expected = (counts.sum(axis=2, keepdims=True) + 1 + diagonal) * (1 + diagonal * (odds - 1))
    return expected / expected.sum(axis=1, keepdims=True)


def _prior_giving(totals: Floats, likelihood: Floats, ballots: Ballots) -> Floats:
    """The log prior under which the beliefs add up to `totals`, by iterative scaling."""
    prior = totals
    for _ in range(8):
        prior = prior * totals / (ballots.with_gold(normalised(likelihood * prior)).sum(axis=1, keepdims=True) + 1)
    return np.log(prior)
