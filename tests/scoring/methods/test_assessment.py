import subprocess
import sys

import numpy as np
import pytest

from scoring.methods import online
from scoring.methods.assessment import Settings, assess
from scoring.methods.gold import dissent, make_gold
from scoring.methods.voting import vote
from tests.scoring.methods.by_the_book import Crowd, columns, vectors

DAY = 1440


def span(start, end):
    return set(range(start, end))


def test_one_more_wrong_minute_does_not_cost_a_worker_the_whole_vote():
    crowd = Crowd([(0, 0, span(101, 200)), (0, 1, span(100, 198))], {0: span(100, 200)}, [DAY])
    workers = crowd.assess().workers
    np.testing.assert_allclose(workers["wave"], [1, 0], atol=1e-9)
    np.testing.assert_allclose(workers["vote_weight"], [0.75, 0.25], atol=0.01)


def test_perfect_on_a_kettle_outvotes_half_wrong_on_a_long_burst():
    answers = [(0, 0, span(0, 3)), (1, 1, span(0, 150))]
    workers = Crowd(answers, {0: span(0, 3), 1: span(0, 300)}, [DAY, DAY]).assess(delta=0).workers
    assert workers["weight"][1] > 10 * workers["weight"][0]
    assert workers["vote_weight"][0] > workers["vote_weight"][1]


def test_a_stray_minute_on_an_idle_first_day_does_not_haunt_a_worker():
    worker, difficulty, idle = np.zeros(5, np.int64), np.full(5, 0.2), np.arange(5) == 0
    assert online.online(worker, np.array([0, *[0.9] * 4]), difficulty, 1)[-1] == pytest.approx(0.47, abs=0.005)
    trust, _ = online.trust(worker, np.array([1 - 1 / DAY, *[0.9] * 4]), idle, difficulty, 1)
    assert trust[-1] == pytest.approx(0.9)


def test_an_idle_first_day_gives_an_all_idle_spammer_no_credit():
    gold = {0: set()} | {unit: span(60, 120) for unit in range(1, 5)}
    crowd = Crowd([(unit, 0, set()) for unit in range(5)], gold, [DAY] * 5, difficulty=[0.2] * 5)
    spammer = crowd.assess().workers.iloc[0]
    assert spammer["online"] == pytest.approx(0.48, abs=0.005)
    assert (spammer["trust"], spammer["evidence"]) == (0, 4)


def test_painting_an_idle_day_lowers_trust():
    crowd = Crowd([(0, 0, span(0, 9)), (1, 0, span(0, DAY))], {0: span(0, 9), 1: set()}, [DAY] * 2)
    assert crowd.assess().answers["trust"].tolist() == pytest.approx([1, 1 / 2.3])


def test_few_benchmarks_leave_a_worker_nearer_the_mean():
    answers = [(unit, worker, {worker // 2}) for worker, units in enumerate([8, 1, 8, 1]) for unit in range(units)]
    weight = Crowd(answers, {k: {0} for k in range(8)}, [2] * 8, "single").assess(delta=0).workers["vote_weight"]
    assert weight[0] > weight[1] > weight[3] > weight[2]


def test_several_questions_average_their_scores_and_sum_their_counts():
    curve = Crowd([(0, 0, span(0, 4)), (1, 0, span(0, 4))], {0: span(0, 4), 1: span(0, 4)}, [10, 10])
    choice, gold, _ = Crowd([(1, 0, {1})], {1: {0}}, [3, 3], "single").question()
    result = assess([curve.question(), (choice, gold, np.array([1]))], curve.judgments(), 1, Settings())
    assert result.answers[["tp", "fn", "f1", "combined"]].to_numpy().tolist() == [[4, 0, 1, 1], [4, 1, 0.5, 0.5]]


@pytest.mark.parametrize("workers", [0, 2])
def test_without_any_answer_scores_are_undefined_and_weights_equal(workers):
    nothing = vectors([], [10])
    judgments = Crowd([(0, 0, set())], {}, [10]).judgments()[:0]
    result = assess([(nothing, make_gold(nothing, nothing), np.arange(0))], judgments, workers, Settings())
    assert result.workers[["f1", "online", "trust", "wave"]].isna().all(axis=None)
    assert result.workers["vote_weight"].tolist() == [0.5] * workers
    assert result.minutes.empty


def test_tiny_weights_decide_their_unit_beside_large_ones():
    answers = vectors([(0, 0, {0}), (1, 1, {0}), (1, 2, {1})], [2, 2])
    assert columns(vote(answers, np.array([1, 2e-30, 1e-30])).marks, 2) == [{0}, {0}]


def test_experts_who_differ_are_reported_by_unit():
    rows = [(0, 0, span(0, 4)), (0, 1, span(2, 6)), (1, 0, {1}), (1, 1, {1}), (2, 0, {3})]
    found = dissent(vectors(rows, [10] * 3))
    np.testing.assert_array_equal(found.disagreement, [0.5, 0, np.nan])
    assert found.ties.to_lists(3) == [[[0, 2], [4, 6]], [], []]


def test_scoring_loads_neither_scipy_nor_scikit_learn():
    code = "import sys, scoring.methods.assessment, scoring.methods.gold; print({'scipy', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
