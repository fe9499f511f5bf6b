from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from annotations import dispatch
from annotations.errors import BadInput
from scoring.methods import online
from scoring.methods.copying import find_copying
from scoring.methods.policy import CHOICE_RULES, Rules, benchmark_chance, decide, decide_all
from scoring.methods.simulation import PROFILES, everyone_answers
from scoring.methods.simulation.trial import SHORTLIST, careers, choice_pool, curve_pool, outcomes
from scoring.methods.telling import telling_benchmarks, telling_units
from tests.scoring.methods.by_the_book import Crowd, vectors

RULES = Rules()


def history(grades, worker=0, idle=()):
    grade, who = np.array(grades, float), np.full(len(grades), worker)
    trust, evidence = online.trust(who, grade, np.isin(range(len(who)), idle), np.full(len(who), 0.3), 1)
    return pd.DataFrame({"worker": who, "grade": grade, "trust": trust, "evidence": evidence})


@pytest.mark.parametrize(
    ("grades", "action"),
    [
        ([], "nothing"),
        ([0] * 4, "nothing"),
        ([0] * 5, "pause"),
        ([0.2] * 9, "flag"),
        ([0.6] * 20, "nothing"),
        ([0.9] * 9, "nothing"),
        ([0.9] * 10, "trust"),
        ([0.7] * 20 + [0] * 4, "flag"),
        ([0.9] * 20 + [0] * 5, "pause"),
        ([0, 0, np.nan, 0, 0], "nothing"),
    ],
)
def test_decisions(grades, action):
    assert decide(history(grades), RULES).action == action


def test_a_pause_gives_its_numbers_and_a_change_of_gold_only_flags():
    reason = "Trust is 0.00 after 5 benchmarks (the limit is 0.25), and the last 5 average 0.00 (the limit is 0.08)."
    assert decide(history([0] * 5), RULES).reason == reason
    assert decide(history([0] * 5), RULES, may_pause=False).action == "flag"


def test_idle_days_do_not_shield_someone_who_marks_nothing():
    assert decide(history([1, 0, 0, 1, 0, 0, 0, 1], idle=[0, 3, 7]), RULES).action == "pause"


def test_many_workers_are_decided_at_once():
    answers = pd.concat([history([0] * 10, 3), history([1] * 10, 7)]).sort_index(kind="stable")
    decisions = decide_all(answers.reset_index(drop=True), RULES)
    assert {worker: each.action for worker, each in decisions.items()} == {3: "pause", 7: "trust"}


@pytest.mark.parametrize(
    "wrong", [{"pause_below": 0.9}, {"trust_at": 2}, {"min_evidence": 0}, {"benchmark_share": 0}, {"recent_below": -1}]
)
def test_senseless_rules_are_refused(wrong):
    with pytest.raises(BadInput):
        Rules(**wrong)


def test_benchmarks_thin_out_with_trust_but_never_stop():
    chances = [benchmark_chance(*each, RULES) for each in [(None, 0), (0.9, 7), (0.3, 50), (0.6, 50), (1, 5000)]]
    assert chances == pytest.approx([0.5, 0.32, 0.3, 0.191, 0.1], abs=0.001)


def test_the_defaults_stop_cheats_and_spare_honest_workers():
    def share(name, within, make_pool, rules):
        projects = range(8 if name == "average" else 1)  # A rate under 1% needs thousands of workers to show.
        trials = [careers(make_pool(seed), PROFILES[name], 400, rules, seed) for seed in projects]
        return np.mean([outcomes(trial, rules)["caught_after"] <= within for trial in trials])

    assert SHORTLIST == dispatch.SHORTLIST
    curves, choices = (curve_pool, RULES), (choice_pool, CHOICE_RULES)
    assert min(share(name, 5, *curves) for name in ["all-idle", "all-active", "random"]) >= 0.95
    assert share("turncoat", 6, *curves) >= 0.95
    assert share("random", 25, *choices) >= 0.95
    assert max(share("average", 200, *curves), share("average", 200, *choices)) < 0.01


def test_the_benchmark_that_only_good_workers_pass_comes_first_and_an_idle_one_last():
    passes = {0: lambda worker: True, 1: lambda worker: worker < 4, 2: lambda worker: worker % 2}
    passes |= dict.fromkeys([3, 4], passes[1])
    answers = [(unit, worker, {0} if passes[unit](worker) else {1}) for unit in passes for worker in range(8)]
    crowd = Crowd(answers, {unit: {0} for unit in passes}, [2] * 6)
    rank = telling_benchmarks(crowd.assess().answers, np.full(6, 0.3), np.arange(6) == 5)
    assert rank[1] > max(rank[0], rank[2]) > rank[5]
    offered = telling_units(crowd.vectors(), np.array([3, 3, 3, 3, 1, 1, 1, 1]) / 16)
    assert offered[1] > 0.1
    assert offered[[0, 2, 5]] == pytest.approx(0)


@pytest.mark.parametrize("make_pool", [curve_pool, choice_pool])
def test_only_accounts_that_copy_each_other_are_found(make_pool):
    pool, ring = make_pool(3, 80), replace(PROFILES["copier"], skill=0.5)
    people = [ring, *[PROFILES[name] for name in ["expert", "average", "weak"] * 6], ring]
    answers = pool.answer(people, *everyone_answers(80, 20), 3)
    found = find_copying(answers, pool.gold.take(np.arange(40)))
    assert found[["worker", "other", "shared", "identical"]].to_numpy().tolist() == [[0, 19, 80, 80]]


def test_two_workers_who_are_always_right_are_not_copying():
    rows = [(unit, worker, {max(worker, 1)}) for unit in range(50) for worker in range(8)]
    gold = vectors([(unit, -1, {1}) for unit in range(50)], [9] * 50)
    assert find_copying(vectors(rows, [9] * 50), gold).empty
    assert find_copying(vectors([], [9] * 50), gold).empty
