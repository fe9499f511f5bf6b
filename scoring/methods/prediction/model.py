"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) on stretches of steady power."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors
from scoring.methods.consensus.evidence import expected_overlap
from scoring.methods.prediction.stretches import QUIET, Stretches, Watts, describe
from scoring.methods.prediction.thresholds import Thresholds

FOLDS = 4
FEWEST_DAYS = FOLDS
TREES = 16
"""In each fold's forest."""
MOST_EXAMPLES = 40_000
MARGIN = 0.25
"""A feature is strange when it lies outside the examples' range by this part of it."""
BLOCK = 400
"""The most days of a channel that are described at once."""


@dataclass(frozen=True)
class Days:
    """All days of one type of appliance, with each channel's in order of date."""

    watts: Sequence[Watts]
    channel: Ints
    household: Ints


@dataclass(frozen=True)
class Prediction:
    marks: Ranges
    """A row is a day. A labelled day's marks come from a forest that never saw it."""
    confidence: Floats
    """(days,) The expected overlap with the label that people would give."""
    accuracy: pd.DataFrame
    """One row for held-out days and, if there are several, one for held-out households: held_out, days, the wrong
    minutes a day of the model and of a fixed and a fitted threshold, the mean overlap and the mean confidence."""


def predict(days: Days, labels: Vectors, report: Callable[[float], None] = lambda share: None) -> Prediction:
    """`labels` has one row for each of at least FEWEST_DAYS days, in order. `report` is told the share done."""
    examples = Examples(days, labels)
    by_day = Trial(examples, np.arange(len(labels)) % FOLDS)
    report(0.3)
    homes = np.unique(days.household[labels.unit], return_inverse=True)[1]
    trials = {"days": by_day} | ({"households": Trial(examples, homes % FOLDS)} if homes.any() else {})
    # A channel without a label of its own is as uncertain as a held-out household.
    stranger = trials["households"].sharpness if homes.any() else 0.5
    sharpness = np.where(np.isin(days.channel, days.channel[labels.unit]), by_day.sharpness, stranger)

    marks, confidence, done = [], np.zeros(len(days.watts)), 0
    for block, stretches in _described(days, np.arange(len(days.watts))):
        chance = by_day.predict(stretches)
        marks.append(_joined(stretches, chance > 0.5))
        confidence[block] = _confidence(stretches, _sharpened(chance, sharpness[stretches.day]), len(confidence))[block]
        done += len(block)
        report(0.6 + 0.4 * done / len(confidence))
    row, start, end = np.concatenate(marks, axis=1)
    order = np.argsort(row, kind="stable")
    accuracy = pd.DataFrame([{"held_out": name, **trial.accuracy()} for name, trial in trials.items()])
    return Prediction(Ranges(row[order], start[order], end[order]), confidence, accuracy)


class Examples:
    """The stretches of the labelled days, and how many minutes of each are active."""

    def __init__(self, days: Days, labels: Vectors) -> None:
        self.days, self.labelled = days, labels.unit
        self.stretches = stretches = Stretches.joined([each for _, each in _described(days, labels.unit)])
        self.row = np.searchsorted(labels.unit, stretches.day)
        self.minutes = stretches.end - stretches.start
        offset = np.concatenate([[0], np.cumsum(labels.length[labels.unit])])
        active = np.zeros(offset[-1], np.bool_)
        row, minute = labels.marks.cells()
        active[offset[row] + minute] = True
        running, first = np.concatenate([[0], np.cumsum(active)]), offset[self.row]
        self.active = running[first + stretches.end] - running[first + stretches.start]
        self.thresholds = Thresholds([days.watts[day] for day in labels.unit], np.split(active, offset[1:-1]))


class Forest:
    def __init__(self, examples: Examples, among: Bools) -> None:
        from sklearn.ensemble import ExtraTreesRegressor

        rows = np.random.default_rng(0).permutation(np.flatnonzero(among))[:MOST_EXAMPLES]
        features, minutes = examples.stretches.features[rows], examples.minutes[rows]
        self._trees = ExtraTreesRegressor(TREES, min_samples_leaf=3, max_features=0.3, random_state=0)
        self._trees.fit(features, examples.active[rows] / minutes, np.sqrt(minutes))
        margin = MARGIN * np.maximum(np.ptp(features, axis=0), 1)
        margin[-1] = np.inf  # The channel's number is no measurement.
        self._lowest, self._highest = features.min(axis=0) - margin, features.max(axis=0) + margin

    def chance(self, features: NDArray[np.float32]) -> Floats:
        """Trees are as sure beyond their examples as among them, so there the chance moves halfway to one half.
        A stretch that draws nothing and is plainly idle stays so, however strange its surroundings.
        """
        strange = ((features < self._lowest) | (features > self._highest)).any(axis=1)
        chance = self._trees.predict(features)
        return np.where(strange & ((features[:, 0] > QUIET) | (chance > 0.1)), 0.25 + chance / 2, chance)


class Trial:
    """One forest for each fold of the labelled days, trained on the other folds."""

    def __init__(self, examples: Examples, fold: Ints) -> None:
        self._examples, self._fold = examples, fold
        self._forests = [Forest(examples, fold[examples.row] != each) for each in range(fold.max() + 1)]
        self._fold_of_day = np.full(len(examples.days.watts), -1)
        self._fold_of_day[examples.labelled] = fold
        self._chance = self.predict(examples.stretches)
        self.sharpness = float(min(np.geomspace(0.5, 2, 9), key=self._loss))
        """The factor on the log odds that predicts the held-out minutes best. It moves none across one half."""

    def predict(self, stretches: Stretches) -> Floats:
        """A labelled day gets the chances of its own fold's forest, and any other the mean of all."""
        fold, chance = self._fold_of_day[stretches.day], np.zeros(len(stretches.day))
        for number, forest in enumerate(self._forests):
            if (asked := (fold == number) | (fold < 0)).any():
                chance[asked] += forest.chance(stretches.features[asked])
        return (chance / np.where(fold < 0, len(self._forests), 1)).clip(0, 1)

    def accuracy(self) -> dict[str, float]:
        examples, chosen = self._examples, self._chance > 0.5
        wrong = np.where(chosen, examples.minutes - examples.active, examples.active)
        wrong, both = (np.bincount(examples.row, each, len(self._fold)) for each in (wrong, chosen * examples.active))
        confidence = _confidence(examples.stretches, _sharpened(self._chance, self.sharpness), len(self._fold_of_day))
        return {
            "days": len(self._fold),
            "model": wrong.mean(),
            "fixed": examples.thresholds.fixed().mean(),
            "fitted": examples.thresholds.fitted(self._fold, examples.days.channel[examples.labelled]).mean(),
            "overlap": np.divide(both, both + wrong, out=np.ones(len(both)), where=wrong > 0).mean(),
            "confidence": confidence[examples.labelled].mean(),
        }

    def _loss(self, sharpness: float) -> float:
        examples, chance = self._examples, _sharpened(self._chance, sharpness).clip(1e-3, 1 - 1e-3)
        return -float(examples.active @ np.log(chance) + (examples.minutes - examples.active) @ np.log1p(-chance))


def _described(days: Days, wanted: Ints) -> Iterator[tuple[Ints, Stretches]]:
    """The wanted days' stretches, block by block. The channel is a feature, so each can have rules of its own."""
    for channel in np.unique(days.channel[wanted]):
        own = np.flatnonzero(days.channel == channel)
        for block in np.array_split(own, -(-len(own) // BLOCK)):
            if (asked := np.isin(block, wanted)).any():
                every = describe([days.watts[day] for day in block.tolist()])
                found = every.take(asked[every.day])
                features = np.column_stack([found.features, np.full(len(found.day), channel, np.float32)])
                yield block[asked], replace(found, day=block[found.day], features=features)


def _sharpened(chance: Floats, sharpness: Floats | float) -> Floats:
    return chance**sharpness / (chance**sharpness + (1 - chance) ** sharpness)


def _confidence(stretches: Stretches, chance: Floats, days: int) -> Floats:
    return expected_overlap(stretches.day, stretches.end - stretches.start, chance, chance > 0.5, days)


def _joined(stretches: Stretches, chosen: Bools) -> Ints:
    """(3, ranges) The day, start and end of each unbroken run of chosen stretches."""
    day, start, end = stretches.day[chosen], stretches.start[chosen], stretches.end[chosen]
    opens = (np.diff(day, prepend=-1) != 0) | (start != np.roll(end, 1))
    return np.array([day[opens], start[opens], end[np.roll(opens, -1)]])
