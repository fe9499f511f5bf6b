"""How much each worker's vote counts: the paper's expertise weight (equation 11), and its corrected form.

Both take the scored benchmark answers that feed the weights, one row each, and WAVE's P, which is (workers,). Both
return (workers,), summing to 1.
"""

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Floats
from scoring.methods.settings import Settings

PRIOR_BENCHMARKS = 2
"""The project's mean counts as much as this many of a worker's own benchmarks."""


def merit(scores: pd.DataFrame, found: str, settings: Settings) -> pd.Series:
    """F1^α · Hamming^β · x^γ, where x is the column named `found`."""
    product = scores["f1"] ** settings.alpha * scores["hamming"] ** settings.beta * scores[found] ** settings.gamma
    return product.where(scores["f1"].notna())


def expertise_weight(answers: pd.DataFrame, wave: Floats, settings: Settings) -> Floats:
    """P^δ · mean(D · F1^α · Hamming^β · TP^γ)"""
    earned = answers["difficulty"] * merit(answers, "tp", settings)
    mean = earned.groupby(answers["worker"]).mean().reindex(range(len(wave))).to_numpy()
    return _complete(wave**settings.delta * mean)


def vote_weight(answers: pd.DataFrame, wave: Floats, settings: Settings) -> Floats:
    """P averaged with equal weights, times the mean `merit` weighted by D and pulled toward the project's mean."""
    worker, difficulty = answers["worker"].to_numpy(), answers["difficulty"].to_numpy()
    benchmarks = np.bincount(worker, minlength=len(wave))
    known = benchmarks > 0
    weight = np.full(len(wave), np.nan)
    if known.any():
        earned = np.bincount(worker, difficulty * answers["merit"].to_numpy(), len(wave))[known]
        own = earned / np.bincount(worker, difficulty, len(wave))[known]
        pulled = own + (own.mean() - own) * PRIOR_BENCHMARKS / (benchmarks[known] + PRIOR_BENCHMARKS)
        weight[known] = ((wave[known] + 1 / known.sum()) / 2) ** settings.delta * pulled
    return _complete(weight)


def _complete(weight: Floats) -> Floats:
    """Workers without a benchmark get the median. If all weights are 0, they are equal."""
    known = ~np.isnan(weight)
    weight = np.where(known, weight, np.median(weight[known]) if known.any() else 0.0)
    return weight / weight.sum() if weight.any() else np.ones(len(weight)) / len(weight)
