"""How far the models' word is taken: less on little data, less than independence implies, and as gold bears out."""

import numpy as np

from annotations.kinds.vectors import Floats
from scoring.methods.consensus.evidence import Tally

TOO_FEW_UNITS = 10
ENOUGH_UNITS = 60
GOLD_UNIT = 5
"""A unit with gold tells as much about its workers as this many without."""
HANDICAP = 5
"""The prior log odds that the fitted models are better than one that learns from gold alone."""


def reliance(tally: Tally) -> float:
    """The weight of the fitted models beside a plain vote. On a handful of units they only break its ties."""
    units = np.sum((tally.answered > 1) + (tally.answered > 0) * tally.has_gold * (GOLD_UNIT - 1))
    return float(np.clip((units - TOO_FEW_UNITS) / (ENOUGH_UNITS - TOO_FEW_UNITS), 0.01, 1))


def independence(tally: Tally) -> Floats:
    """(pieces,) The factor on a log likelihood. People err together, so n answers count as √n independent ones."""
    return 1 / np.sqrt(np.maximum(tally.voters, 1))


def golds_say(fitted: Floats, tested: Floats) -> float:
    """The weight of a model that learns from gold alone beside the fitted one, given the chance that each gave to
    every piece of gold. Workers who copy each other fool any model that learns from agreement; only gold shows it.
    """
    lead = np.log(tested + 0.01).sum() - np.log(fitted + 0.01).sum()
    return float(0.5 + 0.5 * np.tanh((lead - HANDICAP) / 2))
