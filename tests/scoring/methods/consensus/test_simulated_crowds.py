from dataclasses import replace

import numpy as np
import pytest

from annotations.kinds.vectors import Ranges, Vectors
from scoring.methods.accuracy import Comparison
from scoring.methods.consensus import Signal, combine
from scoring.methods.simulation import PROFILES, choose, everyone_answers, mixed_curves, paint, some_answer

NAMES = ["expert", "strong", "strong", "average", "average", "average", "weak", "weak", "random", "lazy-threshold"]
CROWD = [PROFILES[name] for name in NAMES]


def scores(result, truth):
    return Comparison(replace(truth, worker=np.zeros(len(truth), np.int64), marks=result.marks), truth).scores()


def wrong(result, truth):
    return scores(result, truth)[["fp", "fn"]].to_numpy().sum()


def choices(people, unit, worker, options, seed):
    units = unit.max() + 1
    right = np.random.default_rng([seed, 1]).integers(0, options, units)
    marks = Ranges(np.arange(units), right, right + 1)
    truth = Vectors("single", np.arange(units), np.full(units, -1), marks, np.full(units, options))
    return choose(truth, np.full(units, 0.5), people, unit, worker, seed), truth


@pytest.fixture(scope="module")
def painted():
    curves = mixed_curves(240, seed=7, days_per_channel=15)
    answers = paint(curves, CROWD, *some_answer(240, len(CROWD), 3, seed=8), seed=9)
    return curves, answers, Signal([day.watts for day in curves.days], np.arange(240) // 15)


def test_the_curve_halves_the_wrong_minutes_of_the_weighted_vote(painted):
    curves, answers, signal = painted
    gold, rest = curves.truth.take(np.arange(0, 240, 6)), np.arange(240) % 6 > 0
    auto, weighted = (
        scores(combine(answers, method, gold, signal=signal), curves.truth)[rest][["fp", "fn"]].to_numpy().sum()
        for method in ("auto", "weighted")
    )
    assert auto < weighted / 2


def test_a_curve_that_says_nothing_does_no_harm(painted):
    curves, answers, signal = painted
    unrelated = replace(signal, watts=np.random.default_rng(0).exponential(80, (240, 1440)))
    assert wrong(combine(answers, signal=unrelated), curves.truth) < wrong(combine(answers, "majority"), curves.truth)


def test_confidence_on_curves_follows_the_true_overlap(painted):
    curves, answers, signal = painted
    result = combine(answers, signal=signal)
    overlap, order = scores(result, curves.truth)["activity"].to_numpy(), np.argsort(result.confidence)
    assert abs(result.confidence.mean() - overlap.mean()) < 0.05
    assert overlap[order[:24]].mean() < overlap[order[24:]].mean() - 0.1


def test_auto_beats_majority_on_choices_and_knows_how_often_it_is_right():
    answers, truth = choices(CROWD, *some_answer(2000, len(CROWD), 3, seed=1), options=4, seed=2)
    result = combine(answers)
    assert wrong(result, truth) < 0.7 * wrong(combine(answers, "majority"), truth)
    assert abs(result.confidence.mean() - np.mean(result.marks.start == truth.marks.start)) < 0.1


@pytest.mark.parametrize("names", [["weak"] * 3, ["strong", "average", "weak"], ["expert", "weak", "random"]])
def test_with_three_workers_and_ten_units_auto_is_no_worse_than_majority(names):
    people, (unit, worker) = [PROFILES[name] for name in names], everyone_answers(10, 3)
    on_choices = on_curves = 0
    for seed in range(12):
        answers, truth = choices(people, unit, worker, options=2, seed=seed)
        on_choices += wrong(combine(answers), truth) - wrong(combine(answers, "majority"), truth)
        curves = mixed_curves(10, seed)
        answers, signal = (
            paint(curves, people, unit, worker, seed),
            Signal([day.watts for day in curves.days], unit[::3]),
        )
        on_curves += wrong(combine(answers, signal=signal), curves.truth) - wrong(
            combine(answers, "majority"), curves.truth
        )
    assert on_choices <= 0
    assert on_curves <= 0


@pytest.mark.parametrize("shape", ["multiple", "open"])
def test_on_sets_of_labels_auto_beats_majority_even_when_agreement_is_low(shape):
    people = [PROFILES[name] for name in ["strong", "average", "weak", "weak", "random", "random", "random"] * 4]
    answers, truth = (replace(each, shape=shape) for each in choices(people, *some_answer(1000, 28, 6, 1), 5, seed=2))
    assert wrong(combine(answers), truth) < 0.7 * wrong(combine(answers, "majority"), truth)
