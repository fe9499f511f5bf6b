"""Consensus where each column is marked or not: stretches of a sequence, and sets of labels."""

from dataclasses import replace

import numpy as np

from annotations.kinds.vectors import Floats
from scoring.methods.consensus import classes
from scoring.methods.consensus.caution import golds_say, independence, reliance
from scoring.methods.consensus.classes import Marks, log_odds, logistic
from scoring.methods.consensus.curves import Levels
from scoring.methods.consensus.evidence import Consensus, Evidence, Tally

GRADES = (6, 8)
CROWD_GOLD = 200
"""What the crowd says of a grade counts as much as this many pieces of gold."""
STIFFNESS = 50
"""The precision of the prior that gold changes nothing in the last step."""


def dawid_skene(evidence: Evidence) -> Consensus:
    tally = Tally(evidence)
    probability = logistic(classes.two_classes(Marks(tally), rounds=20, crowd=0.01))
    return tally.conclude(probability, probability >= 0.5)


def auto(evidence: Evidence) -> Consensus:
    tally = Tally(evidence)
    marks = Marks(tally)
    probability = logistic(_fitted_to_gold(marks, log_odds(_graded(marks), 0.002)))
    probability = _checked_against_gold(marks, probability)
    if evidence.answers.shape == "sequence":
        probability *= _room_for_omissions(tally)
    weight = reliance(tally)
    preference = weight * probability + (1 - weight) * (0.5 + 0.5 * np.sign(marks.share - 0.5))
    if evidence.signal is not None and evidence.answers.shape == "sequence":
        levels = Levels(evidence, evidence.signal, tally)
        tally = levels.tally
        preference = levels.refine(preference[levels.parent])
        # The curve settles differences between workers. Where there are few, they may have none and all be wrong.
        probability = preference + (probability[levels.parent] - preference) * independence(tally) ** 4
    threshold = _best_threshold(tally, probability) if evidence.answers.shape == "sequence" else 0.5
    return tally.conclude(probability, tally.keeping_agreement(preference >= threshold))


def _graded(marks: Marks) -> Floats:
    """(pieces,) The chance that a piece is truly marked, by way of its grade.

    Workers who share a mistake would fool a model of two classes into trusting them. Here the mistake gets a grade of
    its own, and each grade is worth what two classes and the gold say of its pieces on average.
    """
    tally = marks.tally
    # Large jobs tell more about their workers in each round.
    rounds = int(np.clip(3e6 / len(tally.pieces), 6, 20))
    guess = logistic(classes.two_classes(marks, rounds // 2))
    return np.mean([_worth(marks, classes.grades(marks, count, rounds), guess) for count in GRADES], axis=0)


def _worth(marks: Marks, grade: Floats, guess: Floats) -> Floats:
    tally = marks.tally
    worth = (grade @ (marks.weight * guess) + 0.01 * np.linspace(0, 1, len(grade))) / (grade @ marks.weight + 0.01)
    gold = marks.weight * tally.known
    return (grade @ (gold * tally.truth) + CROWD_GOLD * worth) / (grade @ gold + CROWD_GOLD) @ grade


def _fitted_to_gold(marks: Marks, odds: Floats) -> Floats:
    """Logistic regression on the gold corrects the odds' scale and level, and learns what a long stroke is worth."""
    tally = marks.tally
    marked = tally.counts & (tally.votes > 0)
    if not (taught := marked & tally.known).any():
        return odds
    strokes = tally.answers.marks
    each_stroke = replace(tally.cover, row=np.arange(len(strokes.row)), rows=len(strokes.row))
    size = each_stroke.per_piece(np.log(strokes.end - strokes.start)) / np.maximum(tally.votes, 1)
    size -= np.average(size[marked], weights=marks.weight[marked])
    features = np.array([odds, size, np.ones(len(odds))]) * marked
    seen, truth, weight = features[:, taught], tally.truth[taught], marks.weight[taught]
    change = np.zeros(len(features))
    for _ in range(15):
        predicted = logistic(odds[taught] + change @ seen)
        curvature = (seen * weight * predicted * (1 - predicted)) @ seen.T + STIFFNESS * np.eye(len(change))
        change += np.linalg.solve(curvature, seen @ (weight * (truth - predicted)) - STIFFNESS * change).clip(-0.5, 0.5)
    return odds + change @ features


def _checked_against_gold(marks: Marks, fitted: Floats) -> Floats:
    """Mix in a model that learns from the gold alone, each half of which is predicted from the other."""
    tally = marks.tally
    contested = tally.known & tally.counts & (tally.votes > 0) & (tally.votes < tally.voters)
    if not contested.any():
        return fitted
    half = (np.cumsum(tally.has_gold) % 2 == 0)[tally.pieces.unit]
    first, second, whole = (
        np.diff(marks.log_joint(np.array([~tally.truth, tally.truth]) * (tally.known & taught) * 1.0), axis=0)[0]
        for taught in (half, ~half, True)
    )
    tested = logistic(np.where(tally.known, np.where(half, second, first), whole) * independence(tally))
    truth = tally.truth[contested]
    weight = golds_say(*(np.where(truth, each[contested], 1 - each[contested]) for each in (fitted, tested)))
    return (1 - weight) * fitted + weight * tested


def _room_for_omissions(tally: Tally) -> Floats:
    """(pieces,) If everyone overlooked something in a long unmarked piece, it is about one stroke, not all of it."""
    strokes = tally.answers.marks
    usual = np.median(strokes.end - strokes.start) if len(strokes.row) else 1.0
    return np.where(tally.votes > 0, 1.0, usual / np.maximum(tally.pieces.width, usual))


def _best_threshold(tally: Tally, probability: Floats) -> float:
    """Expected F1 peaks at a threshold of half itself: near 0.5 for a sure crowd, lower for one that omits much."""
    width, threshold = tally.pieces.width * (tally.counts & ~tally.known), 0.5
    for _ in range(3):
        chosen = width * (probability >= threshold)
        threshold = max((chosen @ probability + 0.5) / (chosen.sum() + width @ probability + 1), 0.25)
    return threshold
