from dataclasses import replace

import numpy as np
import pytest

from annotations.kinds.vectors import Ranges, Vectors
from scoring.methods.accuracy import Comparison
from scoring.methods.prediction import Days, predict
from scoring.methods.prediction.thresholds import Thresholds
from scoring.methods.simulation import Curves, channel_days


def fridges(households, lengths):
    curves = Curves([day for home in range(households) for day in channel_days("Fridge", home, lengths, seed=1)])
    home = np.arange(len(curves)) // len(lengths)
    return curves, Days([day.watts.copy() for day in curves.days], home, home)


@pytest.fixture(scope="module")
def taught():
    """Half the days of two households are labelled, and none of the third. Day 1 has an outage; day 3 is odd."""
    curves, days = fridges(3, [1440, 1440, 1380, 1440, 1440, 1500] * 2)
    days.watts[1][100:1300] = np.nan
    days.watts[3][:] = np.random.default_rng(0).choice([2, 100, 400], 36).repeat(40)
    labels = curves.truth.take(np.arange(0, 24, 2))
    return curves, days, labels, predict(days, labels)


def test_it_tells_an_opened_door_from_the_compressor_where_no_threshold_can(taught):
    curves, _, _, prediction = taught
    found = replace(curves.truth, worker=np.zeros(36, np.int64), marks=prediction.marks)
    assert Comparison(found, curves.truth).scores()["activity"][4:].mean() > 0.9
    assert prediction.accuracy[["held_out", "days"]].to_numpy().tolist() == [["days", 12], ["households", 12]]
    assert (prediction.accuracy["model"] < prediction.accuracy["fitted"] / 2).all()


def test_it_is_least_sure_of_the_days_unlike_any_other(taught):
    assert set(taught[3].confidence[:24].argsort()[:2].tolist()) == {1, 3}
    assert taught[3].confidence[3] < 0.9


def test_minutes_without_a_reading_are_never_marked(taught):
    assert all(end <= 100 or start >= 1300 for start, end in taught[3].marks.to_lists(36)[1])


def test_a_days_own_label_has_no_part_in_its_prediction(taught):
    _, days, labels, prediction = taught
    changed = [[[0, 1440]], *labels.marks.to_lists(12)[1:]]
    again = predict(days, replace(labels, marks=Ranges.from_lists(changed)))
    assert again.marks.to_lists(36)[0] == prediction.marks.to_lists(36)[0] != []
    assert again.accuracy["model"][0] > prediction.accuracy["model"][0] + 100


def test_an_appliance_that_was_never_used_stays_idle():
    days = Days([np.zeros(1440)] * 6, np.zeros(6, np.int64), np.zeros(6, np.int64))
    labels = Vectors("sequence", np.arange(4), np.full(4, -1), Ranges.none(), np.full(6, 1440))
    prediction = predict(days, labels)
    assert prediction.marks.to_lists(6) == [[]] * 6
    assert prediction.accuracy["held_out"].tolist() == ["days"]


def test_the_fitted_threshold_is_chosen_without_the_day_it_is_tested_on():
    watts = [np.array([5, 50, 50, 500, np.nan]), np.array([5, 50, 500, 500, 500])]
    active = [np.array([0, 0, 0, 1, 1], bool), np.array([0, 1, 1, 1, 1], bool)]
    thresholds = Thresholds(watts, active)
    assert thresholds.fixed().tolist() == [2, 0]
    assert thresholds.fitted(np.array([0, 1]), np.array([0, 0])).tolist() == [2, 1]
