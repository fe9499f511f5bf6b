"""Adaptive redundancy: a unit gets workers until its consensus is confident, or else goes to an expert."""

from dataclasses import dataclass

import numpy as np

from annotations.errors import BadInput
from annotations.kinds.vectors import Bools, Floats, Ints, Vectors
from scoring.methods.consensus import Consensus, combine


@dataclass(frozen=True)
class Rule:
    confidence: float = 0.8
    """A unit closes at this confidence."""
    least: int = 2
    """Judgments that every unit gets."""
    most: int = 5
    """Judgments after which a doubtful unit goes to an expert."""

    def __post_init__(self) -> None:
        if not 0 < self.confidence < 1:
            raise BadInput("The confidence at which a unit closes must lie between 0 and 1.")
        if not 2 <= self.least <= self.most:
            raise BadInput("A unit needs at least 2 workers to show agreement, and its cap cannot be lower.")


@dataclass(frozen=True)
class Verdict:
    """All are (units,)."""

    settled: Bools
    doubtful: Bools
    """At the cap, and still not confident."""
    wanted: Ints
    """How many judgments the unit should have for now: one more at a time, while it is open."""


def decide(confidence: Floats, judgments: Ints, rule: Rule) -> Verdict:
    """The verdict depends on the present consensus alone, so a unit reopens when a ban or new evidence shakes it."""
    settled = (judgments >= rule.least) & (confidence >= rule.confidence)
    doubtful = ~settled & (judgments >= rule.most)
    return Verdict(settled, doubtful, np.where(settled | doubtful, judgments, np.maximum(judgments + 1, rule.least)))


def replay(answers: Vectors, rule: Rule, seed: int, runs: int = 30) -> tuple[Consensus, Bools]:
    """What the rule would have made of recorded answers, had they arrived in a random order: the final consensus and
    which judgments it took. Each of `runs` decisions sees only what has been taken; no expert is asked.
    """
    order = np.random.default_rng(seed).permutation(len(answers))
    units, taken = len(answers.length), np.zeros(len(answers), np.bool_)
    judgments, wanted = np.zeros(units, np.int64), np.full(units, rule.least)
    batches = np.array_split(order, runs)
    # Afterwards, workers who found a unit full come back to it if it wants more.
    for batch in [*batches, *[order] * rule.most]:
        for row, unit in zip(batch.tolist(), answers.unit[batch].tolist(), strict=True):
            if not taken[row] and judgments[unit] < wanted[unit]:
                taken[row] = True
                judgments[unit] += 1
        result = combine(answers.take(taken))
        wanted = decide(result.confidence, judgments, rule).wanted
    return result, taken
