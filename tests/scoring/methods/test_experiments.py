from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scoring.methods import simulation as sim
from scoring.methods.accuracy import compare
from scoring.methods.assessment import Settings, assess
from scoring.methods.experiments import prediction, trends
from scoring.methods.experiments.classifier import expert_classifier
from scoring.methods.experiments.material import Material, TooLittle
from scoring.methods.simulation.trial import choice_pool, curve_pool
from scoring.methods.voting import vote
from tests.scoring.methods.by_the_book import vectors

EVERY = [expert_classifier, prediction.leave_one_out, prediction.across_difficulties, prediction.fewest_benchmarks]
EVERY += [trends.time_in_sitting, trends.benchmark_order, trends.around_badges, trends.by_survey]
CROWD = ["strong", "strong", "average", "weak", "random", "all-idle", "all-idle"]


def material(names, benchmarks=16, make_pool=curve_pool):
    pool, people = make_pool(1, benchmarks), [sim.PROFILES[name] for name in names]
    unit, worker = sim.everyone_answers(benchmarks, len(people))
    judgments = sim.telemetry(people, worker, pool.difficulty[unit], 1).assign(
        worker=worker, unit=unit, difficulty=pool.difficulty[unit], latest=True, coached=False, time=60.0 * unit
    )
    judgments["expert"] = np.array(names)[worker] == "expert"
    question = pool.answer(people, unit, worker, 2), pool.gold, np.arange(len(unit))
    return Material([question], judgments, len(people))


def planted(chance, seed=0, workers=60, benchmarks=30):
    """Each meets single choices in their own order, a minute apart, and is right with `chance(place, worker)`."""
    rng = np.random.default_rng(seed)
    place, worker = sim.everyone_answers(benchmarks, workers)
    unit = rng.random((benchmarks, workers)).argsort(axis=0).ravel()
    wrong = rng.random(len(unit)) >= chance(place, worker)
    answers = vectors([(u, w, {int(x)}) for u, w, x in zip(unit, worker, wrong, strict=True)], [2] * 30, "single")
    gold = vectors([(u, -1, {0}) for u in range(benchmarks)], [2] * 30, "single")
    judgments = pd.DataFrame({"worker": worker, "unit": unit, "time": 60.0 * place})
    judgments = judgments.assign(difficulty=0.3, latest=True, expert=False, coached=False)
    return Material([(answers, gold, np.arange(len(unit)))], judgments, workers)


def effect(findings):
    return findings.tables["effect"].iloc[0]


def test_the_classifier_finds_experts_and_ranks_an_unpromoted_one_first():
    given = material(["expert"] * 4 + ["weak", "weak", "random", "all-idle"])
    given.judgments.loc[given.judgments["worker"] == 3, "expert"] = False
    given.judgments["coached"] = given.judgments["unit"] >= 8
    tables = expert_classifier(given, 1, folds=3, rounds=2).tables
    assert tables["classification"].groupby(["data", "folds_by"])["learner"].nunique().tolist() == [4] * 6
    assert tables["classification"]["expert_f1"].mean() > 0.55
    assert tables["likeness"].query("not expert")["worker"].iloc[0] == 3
    never = tables["likeness"].iloc[-1]
    assert never["high"] - never["likeness"] > 0.15


def test_folds_by_worker_are_not_fooled_by_personal_habits():
    given = material(["average"] * 12, benchmarks=24)
    given.judgments["expert"] = given.judgments["worker"] % 2 == 0
    given.judgments[["seconds", "week_ms", "panel_ms", "toolbox_ms"]] = (
        2.0 ** given.judgments[["worker"] * 4].to_numpy()
    )
    table = expert_classifier(given, 1, folds=4, rounds=2).tables["classification"].set_index(["learner", "folds_by"])
    assert table["expert_f1"]["Random tree", "answer"] > table["expert_f1"]["Random tree", "worker"] + 0.2


def test_the_classifier_needs_no_telemetry_and_repeats_itself_with_its_seed():
    given = material(["expert"] * 2 + ["weak"] * 2, make_pool=choice_pool)
    given.judgments[list(given.judgments.filter(regex="seconds|_m"))] = np.nan
    first, second = (expert_classifier(given, 5, folds=2, rounds=2).tables["classification"] for _ in range(2))
    pd.testing.assert_frame_equal(first, second)
    assert first["user_f1"].notna().all()


@pytest.mark.parametrize("make_pool", [curve_pool, choice_pool])
def test_leave_one_out_equals_scoring_afresh_without_the_benchmark(make_pool):
    given = material(CROWD, 8, make_pool)
    (answers, gold, rows), table = given.questions[0], prediction.leave_one_out(given, 0).tables["benchmarks"]
    for unit in range(8):
        workers = assess([(answers, gold.take(gold.unit != unit), rows)], given.judgments, 7, Settings()).workers
        for method, column in {prediction.PAPER: "weight", prediction.CORRECTED: "vote_weight"}.items():
            voted = replace(gold, marks=vote(answers, workers[column].to_numpy()).marks)
            found = table.set_index(["method", "unit"])["f1"][method, unit]
            assert found == pytest.approx(compare(voted, gold)["f1"][unit])


def test_weights_beat_majority_among_spammers_and_experts_do_not_vote():
    alone, beside = (prediction.leave_one_out(material(CROWD + more), 0).tables for more in ([], ["expert"] * 9))
    for means in (alone["means"], beside["means"]):
        assert means.set_index("method")["gain"][prediction.PAPER] > 0.05


def test_each_difficulty_predicts_the_two_others_beside_majority():
    means = prediction.across_difficulties(material(CROWD), 0).tables["means"]
    assert len(means.drop_duplicates(["trained_on", "difficulty", "method"]).query("trained_on != difficulty")) == 18
    assert means.query("method == @prediction.MAJORITY").groupby("difficulty")["f1"].nunique().tolist() == [1, 1, 1]


def test_a_few_benchmarks_are_enough_to_silence_spammers():
    findings = prediction.fewest_benchmarks(material(CROWD, 24), 0, repeats=3, tolerance=0.03)
    f1 = findings.tables["sizes"].query("picked == 'most telling first'").set_index("benchmarks")["f1"]
    assert f1[3] > f1[16] - 0.03 > f1[0]
    assert "Weights from 16 benchmarks" in findings.summary


def test_planted_fatigue_is_found():
    tired = trends.time_in_sitting(planted(lambda place, worker: 0.95 - 0.01 * place), 0)
    assert effect(tired)["low"] < -0.6 < effect(tired)["high"] < 0
    assert tired.summary.startswith("Quality falls")


def test_a_break_starts_a_new_sitting():
    given = planted(lambda place, worker: 0.8)
    given.judgments["time"] += 7200 * (given.judgments["time"] // 600)
    assert trends.time_in_sitting(given, 0).tables["trend"]["minutes"].max() <= 9


def test_planted_learning_is_estimated_without_bias_and_intervals_cover_it_as_often_as_they_claim():
    crowds = [planted(lambda place, worker: 0.3 + worker / 50 + 0.01 * place, seed, 20) for seed in range(40)]
    found = pd.DataFrame([effect(trends.benchmark_order(crowd, 0)) for crowd in crowds])
    assert found["change"].mean() == pytest.approx(0.1, abs=0.01)
    assert len(found.query("low < 0.1 < high")) >= 35


def test_a_slump_after_a_badge_is_found():
    given = planted(lambda place, worker: np.where(place > 14, 0.6, 0.9))
    given = replace(given, badges=pd.DataFrame({"worker": range(60), "time": 14 * 60 + 1.0}))
    slump, fading = trends.around_badges(given, 0, window=10).tables["effect"].to_dict("records")
    assert fading["low"] < 0 < fading["high"]
    assert slump["low"] < -0.3 < slump["high"] < 0
    assert slump["answers"] == 20 * 60


def test_survey_answers_that_go_with_quality_are_named():
    survey = [(w, "Engineer?", "yes" if w < 30 else "no") for w in range(60)] + [(w, "Pet?", w % 2) for w in range(60)]
    given = planted(lambda place, worker: np.where(worker < 30, 0.9, 0.6))
    findings = trends.by_survey(replace(given, survey=pd.DataFrame(survey, columns=given.survey.columns)), 0)
    assert findings.tables["answers"]["quality"].tolist() == pytest.approx([0.9, 0.6, 0.75, 0.75], abs=0.04)
    assert "for “Engineer?”," in findings.summary


def test_the_same_order_for_everyone_cannot_show_an_effect_of_order():
    with pytest.raises(TooLittle, match="in different orders"):
        trends.benchmark_order(material(CROWD), 0)


@pytest.mark.parametrize("experiment", EVERY)
@pytest.mark.parametrize("names", [["expert"], ["expert", "weak"]])
def test_too_little_data_says_what_is_needed(experiment, names):
    with pytest.raises(TooLittle, match=r"This needs at least \d+ "):
        experiment(material(names), 0)
