import numpy as np
import pytest

from annotations.errors import BadInput
from annotations.kinds.vectors import Ranges, Vectors
from scoring.methods.consensus import combine
from scoring.methods.redundancy import Rule, decide, replay
from scoring.methods.simulation import PROFILES, choose, some_answer


def test_a_unit_closes_when_confident_and_goes_to_an_expert_at_the_cap():
    confidence, judgments = np.array([np.nan, 0.99, 0.9, 0.6, 0.6, 0.9]), np.array([0, 1, 2, 2, 4, 4])
    verdict = decide(confidence, judgments, Rule(confidence=0.8, least=2, most=4))
    assert verdict.settled.tolist() == [False, False, True, False, False, True]
    assert verdict.doubtful.tolist() == [False, False, False, False, True, False]
    assert verdict.wanted.tolist() == [2, 2, 2, 3, 4, 4]


@pytest.mark.parametrize("settings", [{"confidence": 1.5}, {"least": 1}, {"least": 4, "most": 3}])
def test_a_rule_that_cannot_work_is_refused(settings):
    with pytest.raises(BadInput):
        Rule(**settings)


def test_a_replay_takes_half_the_judgments_and_matches_the_majority_of_all():
    people = [PROFILES[name] for name in ["expert", "strong", "average", "weak", "random", "all-idle"] * 2]
    unit, right = np.arange(500), np.random.default_rng(0).integers(0, 3, 500)
    truth = Vectors("single", unit, np.full(500, -1), Ranges(unit, right, right + 1), np.full(500, 3))
    answers = choose(truth, np.full(500, 0.3), people, *some_answer(500, len(people), 7, seed=1), seed=2)
    result, taken = replay(answers, Rule(), seed=3, runs=10)
    assert taken.mean() <= 0.5
    assert set(np.bincount(answers.unit[taken]).tolist()) == {2, 3, 4, 5}
    assert np.mean(result.marks.start == right) >= np.mean(combine(answers, "majority").marks.start == right)
