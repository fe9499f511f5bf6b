import uuid

import pytest

from annotations.dispatch import next_turn
from annotations.models import Role


def feedback(lab, worker, assignment):
    return lab.api(worker).get(lab.api_url(f"feedback/{assignment.pk}/"))


def test_gold_note_and_score_come_only_after_ones_own_answer(lab):
    units, worker = lab.days(1), lab.member("learner")
    lab.benchmark(units, [[600, 660]], practice=True, note="One boil.")
    held = next_turn(lab.job(units, purpose="practice", judgments_per_unit=None), worker).assignment
    assert feedback(lab, worker, held).status_code == 404

    body = {"key": uuid.uuid4(), "answers": {"active": [[630, 690]]}}
    url = lab.api(worker).post(lab.api_url(f"assignments/{held.pk}/submit/"), body).json()["feedback_url"]
    assert lab.api(worker).get(url).json() == {"gold": {"active": [[600, 660]]}, "note": "One boil.", "score": 0.5}
    assert feedback(lab, lab.member("other"), held).status_code == 404


def test_the_experts_majority_is_the_gold_of_a_practice_unit(lab):
    units, worker = lab.days(2), lab.member("learner")
    lab.benchmark(units, practice=True)
    lab.answer(lab.job(units), lab.member("expert", Role.EXPERT), units[1], [[600, 660]])
    job = lab.job(units, purpose="practice", judgments_per_unit=None)
    given = [feedback(lab, worker, lab.answer(job, worker, unit, [[600, 660]]).assignment).json() for unit in units]
    assert [(each["gold"], each["score"]) for each in given] == [({}, None), ({"active": [[600, 660]]}, 1)]


@pytest.mark.parametrize("practice", [False, True])
def test_outside_a_practice_job_a_benchmark_is_as_unknown_as_any_unit(lab, practice):
    units, worker = lab.days(2), lab.member("worker")
    lab.benchmark(units[:1], [[600, 660]], practice=practice)
    job = lab.job(units)
    replies = [feedback(lab, worker, lab.answer(job, worker, unit, []).assignment) for unit in units]
    assert [reply.status_code for reply in replies] == [404, 404]
    assert replies[0].content == replies[1].content
