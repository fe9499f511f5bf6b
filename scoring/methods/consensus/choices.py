"""Consensus on a single choice."""

from collections.abc import Callable

import numpy as np

from annotations.errors import BadInput
from annotations.kinds.vectors import Bools, Floats
from scoring.methods.consensus import confusion
from scoring.methods.consensus.caution import golds_say, independence, reliance
from scoring.methods.consensus.confusion import ROUNDS, SKILL_ANSWERS, Ballots
from scoring.methods.consensus.evidence import Consensus, Evidence, Tally

Model = tuple[Floats, Floats]
"""The log likelihood and the log prior of each piece."""


def dawid_skene(evidence: Evidence) -> Consensus:
    if not confusion.fits(evidence.answers):
        options = evidence.answers.length.max()
        raise BadInput(f"With {options:,} different answers, Dawid-Skene's tables are too large. Use the method auto.")
    ballots = Ballots(evidence)
    probability = confusion.dawid_skene(ballots).T.ravel()
    return ballots.tally.conclude(probability, ballots.tally.likeliest(probability))


def auto(evidence: Evidence) -> Consensus:
    """The median of three models, none of which is best on every kind of crowd."""
    if confusion.fits(evidence.answers):
        ballots = Ballots(evidence)
        tally = ballots.tally
        matrices = [confusion.pooled(ballots, totals) for totals in (None, ballots.plurality_totals)]
        models = [(likelihood.T.ravel(), np.tile(prior.ravel(), ballots.units)) for likelihood, prior in matrices]
    else:
        tally, models = Tally(evidence), []
    models.append(one_skill(tally))
    fitted = np.median([_posterior(tally, likelihood + prior) for likelihood, prior in models], axis=0)
    score, plain = np.log(_checked_against_gold(tally, fitted) + 1e-300), _plain(tally)
    weight, discount = reliance(tally), independence(tally)

    def calibrated(sharpness: float) -> Floats:
        by_model, by_vote = (_posterior(tally, sharpness * discount * each) for each in (score, plain))
        return weight * by_model + (1 - weight) * by_vote

    preference = weight * _posterior(tally, score) + (1 - weight) * _posterior(tally, 50 * tally.votes)
    chosen = tally.keeping_agreement(tally.likeliest(preference * (tally.votes > 0)))
    return tally.conclude(calibrated(_sharpness(tally, calibrated)), chosen)


def _checked_against_gold(tally: Tally, fitted: Floats) -> Floats:
    right = tally.known & tally.truth & tally.counts
    if not right.any():
        return fitted
    tested = _posterior(tally, _by_skill(tally, tally.truth.astype(np.float64), tally.known))
    weight = golds_say(
        *(_posterior(tally, np.log(each + 1e-300) * independence(tally))[right] for each in (fitted, tested))
    )
    return (1 - weight) * fitted + weight * tested


def _sharpness(tally: Tally, probability: Callable[[float], Floats]) -> float:
    """The factor on the scores that best predicts the gold, under a log-normal prior around 1."""
    right = tally.known & tally.truth & tally.counts
    if not right.any():
        return 1.0
    powers = np.linspace(-1.5, 1, 11)
    fit = [np.log(probability(np.exp(power))[right] + 1e-3).sum() - 2 * power**2 for power in powers]
    return float(np.exp(powers[np.argmax(fit)]))


def one_skill(tally: Tally) -> Model:
    """Each worker is right with one chance, and otherwise picks at random. Options may differ in frequency."""
    pieces, options = tally.pieces, int(tally.answers.length.max())
    belief = _posterior(tally, 2 * tally.votes)
    for _ in range(ROUNDS):
        belief = tally.with_gold(belief) * tally.counts
        running = np.cumsum(np.bincount(pieces.start + 1, belief * (pieces.width == 1), options + 1) + 1)
        prior = np.log((running[pieces.end] - running[pieces.start]) / (pieces.end - pieces.start))
        likelihood = _by_skill(tally, belief, tally.counts)
        belief = _posterior(tally, likelihood + prior)
    return likelihood, prior


def _by_skill(tally: Tally, belief: Floats, among: Bools) -> Floats:
    """(pieces,) The log likelihood, with each answer weighed by its worker's other answers `among` these pieces."""
    picked, worker = tally.cover.first, tally.answers.worker[tally.cover.row]
    counted = among[picked]
    right = belief[picked] * counted
    usual = (right.sum() + 2) / (counted.sum() + 3)
    others_right, others = (np.bincount(worker, each)[worker] - each for each in (right, counted))
    skill = (others_right + SKILL_ANSWERS * usual) / (others + SKILL_ANSWERS)
    return tally.cover.per_piece(_strength(tally, skill))


def _plain(tally: Tally) -> Floats:
    """(pieces,) The log likelihood if all workers are as often right as the crowd agrees with its own vote."""
    right = tally.with_gold(_posterior(tally, 2 * tally.votes))[tally.cover.first]
    return tally.votes * np.maximum(_strength(tally, (right.sum() + 2) / (len(right) + 3)), 0)


def _strength(tally: Tally, skill: Floats | float) -> Floats:
    return np.log(np.divide(skill, 1 - skill) * max(int(tally.answers.length.max()) - 1, 1))


def _posterior(tally: Tally, score: Floats) -> Floats:
    """(pieces,) Softmax over each unit's options; a piece stands for `width` of them."""
    pieces = tally.pieces
    weight = np.exp(score - tally.unit_maximum(score)[pieces.unit])
    return weight / pieces.per_unit(weight * pieces.width)[pieces.unit]
