"""The model that labels the remaining days, on simulated curves that a simulated crowd has labelled in part."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annotations.kinds.vectors import Ranges, Vectors
from benchmarks.report import Figure
from scoring.methods.accuracy import Comparison
from scoring.methods.consensus import Signal, combine
from scoring.methods.prediction import Days, predict
from scoring.methods.prediction.thresholds import Thresholds
from scoring.methods.simulation import PROFILES, Curves, channel_days, paint, some_answer

APPLIANCES = {"Fridge": "fridges", "Washer": "washers", "Kitchen": "mixed kitchen circuits"}
NAMES = ["expert", "strong", "strong", "average", "average", "average", "weak", "weak", "random"]
CROWD = [PROFILES[name] for name in NAMES]
HOUSEHOLDS, DAYS, LABELLED = 6, 120, 100
"""People label days of all households but the last two."""


def run() -> Iterator[Figure]:
    for appliance, name in APPLIANCES.items():
        for noise in (0, 0.15):
            yield from _accuracy(appliance, f"Simulated {name}{', noisy' if noise else ''}", noise)
    small, large = _seconds(100), _seconds(1000)
    yield Figure("Labelling 6,000 simulated fridge days from 300", large, " s")
    yield Figure("Time for ten times the days", large / small, "×", at_most=10)


def _simulated(appliance: str, count: int, noise: float) -> tuple[Curves, Days]:
    curves = Curves([day for home in range(HOUSEHOLDS) for day in channel_days(appliance, home, [1440] * count, 31)])
    rng, home = np.random.default_rng(32), np.arange(len(curves)) // count
    watts = [day.watts * rng.lognormal(0, noise, 1440) + rng.exponential(60 * noise, 1440) for day in curves.days]
    return curves, Days(watts, home, home)


def _accuracy(appliance: str, title: str, noise: float) -> Iterator[Figure]:
    curves, days = _simulated(appliance, DAYS, noise)
    known = days.household < HOUSEHOLDS - 2
    labelled = np.sort(np.random.default_rng(33).choice(np.flatnonzero(known), LABELLED, replace=False))
    unit, worker = some_answer(LABELLED, len(CROWD), 3, seed=34)
    crowd = combine(paint(curves, CROWD, labelled[unit], worker, seed=35), signal=Signal(days.watts, days.channel))
    prediction = predict(days, replace(curves.truth.take(labelled), marks=crowd.marks.take(labelled)))

    scores = Comparison(_as_answers(curves.truth, prediction.marks), curves.truth).scores()
    wrong = (scores["fp"] + scores["fn"]).to_numpy()
    active = np.zeros((len(curves), 1440), np.bool_)
    active[curves.truth.marks.cells()] = True
    thresholds = Thresholds(days.watts, list(active))
    # The threshold gets the true labels of the days on which the model gets the crowd's.
    rest = ~np.isin(np.arange(len(curves)), labelled)
    fitted = thresholds.fitted(rest.astype(np.int64), days.channel)
    for name, tested in {"other days": rest & known, "other households": ~known}.items():
        ours, theirs = wrong[tested].mean(), fitted[tested].mean()
        detail = f"model {ours:.1f}, fitted {theirs:.1f}, fixed {thresholds.fixed()[tested].mean():.1f} a day; "
        detail += (
            f"confidence {prediction.confidence[tested].mean():.2f}, overlap {scores['activity'][tested].mean():.2f}"
        )
        yield Figure(
            f"{title}, {name}: wrong minutes against the best threshold", ours / theirs, "×", None, 0.5, detail
        )


def _as_answers(truth: Vectors, marks: Ranges) -> Vectors:
    return replace(truth, worker=np.zeros(len(truth), np.int64), marks=marks)


def _seconds(count: int) -> float:
    curves, days = _simulated("Fridge", count, 0)
    labels = curves.truth.take(np.linspace(0, len(curves) - 1, 300).astype(np.int64))
    start = time.perf_counter()
    predict(days, labels)
    return time.perf_counter() - start
