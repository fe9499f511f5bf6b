import numpy as np
import pytest

from annotations.kinds import intervals
from scoring.methods import simulation as sim
from scoring.methods.accuracy import compare

PEOPLE = list(sim.PROFILES.values())
NAMES = list(sim.PROFILES)


@pytest.fixture(scope="module")
def curves():
    return sim.mixed_curves(120, seed=1)


def paint(curves, people, seed=2):
    return sim.paint(curves, people, *sim.everyone_answers(len(curves), len(people)), seed)


@pytest.mark.parametrize("appliance", sim.APPLIANCES)
def test_days_have_their_length_and_draw_more_power_while_active(appliance):
    days = sim.channel_days(appliance, 0, [1380, 1440, 1500] * 3, seed=1)
    assert [len(day.watts) for day in days[:3]] == [1380, 1440, 1500]
    active = np.concatenate([day.watts[start:end] for day in days for start, end in day.truth])
    assert active.mean() > 2 * np.concatenate([day.watts for day in days]).mean() > 0


def test_a_seed_repeats_itself_and_households_differ(curves):
    assert paint(curves, PEOPLE).marks.to_lists(99) == paint(sim.mixed_curves(120, 1), PEOPLE).marks.to_lists(99)
    assert paint(curves, PEOPLE).marks.to_lists(99) != paint(curves, PEOPLE, seed=3).marks.to_lists(99)
    assert len({round(sim.channel_days("Living room", home, [1440], 1)[0].watts[:60].mean()) for home in range(5)}) > 2


def test_every_answer_is_in_the_form_that_is_stored(curves):
    answers = paint(curves, PEOPLE)
    assert all(intervals.clean({}, answer, 1440) == answer for answer in answers.marks.to_lists(len(answers)))


def test_scores_follow_skill(curves):
    answers = paint(curves, PEOPLE)
    f1 = compare(answers, curves.truth)["f1"].groupby(answers.worker).mean().set_axis(NAMES)
    assert f1[["expert", "strong", "average", "weak", "lazy-threshold", "random"]].is_monotonic_decreasing
    assert f1[["all-idle", "all-active"]].max() < 0.2


def test_a_turncoat_turns_and_a_ring_answers_as_one(curves):
    f1 = compare(paint(curves, [sim.PROFILES["turncoat"]]), curves.truth)["f1"]
    assert f1[:60].mean() > 0.8 > 0.2 > f1[60:].mean()
    ring = paint(curves, [sim.PROFILES["copier"]] * 2).marks.to_lists(240)
    assert ring[::2] == ring[1::2]


def test_each_unit_goes_to_distinct_workers():
    unit, worker = sim.some_answer(200, 7, 5, seed=1)
    assert len(set(zip(unit, worker, strict=True))) == 1000
    assert np.bincount(worker).min() > 110


def test_cheats_hurry_and_experts_consult_the_week(curves):
    unit, worker = sim.everyone_answers(len(curves), len(PEOPLE))
    means = sim.telemetry(PEOPLE, worker, curves.difficulty[unit], seed=1).groupby(worker).mean().set_axis(NAMES)
    assert means["seconds"]["random"] < means["seconds"]["average"] / 3
    assert means["week_ms"]["expert"] > means["week_ms"]["weak"]
