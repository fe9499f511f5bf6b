import random
import uuid
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from annotations import jobs, judgments, standing
from annotations.dispatch import next_turn
from annotations.models import Assignment, Judgment, Role, Worker
from annotations.slots import put_first

BURST = [[600, 660]]


def work_through(lab, job, worker):
    return list(iter(lambda: lab.work(job, worker, BURST), None))


def expire(assignment):
    Assignment.objects.filter(pk=assignment.pk).update(expires_at=timezone.now() - timedelta(seconds=1))


def test_each_unit_goes_to_the_wanted_number_of_distinct_workers(lab):
    units = lab.days(4)
    job = lab.job(units, judgments_per_unit=2)
    done = [len(work_through(lab, job, lab.member(name))) for name in "abc"]
    assert done == [4, 4, 0]
    assert Counter(Judgment.objects.values_list("unit", flat=True)) == {unit.pk: 2 for unit in units}


def test_without_a_quota_everyone_answers_everything(lab):
    job = lab.job(lab.days(2), judgments_per_unit=None)
    assert [len(work_through(lab, job, lab.member(name))) for name in "abcd"] == [2] * 4


def test_asking_again_gives_the_same_unit_with_a_fresh_lease(lab):
    job = lab.job(lab.days(3))
    first, second = (next_turn(job, lab.admin).assignment for _ in range(2))
    assert first.pk == second.pk
    assert second.expires_at > first.expires_at


def test_a_live_lease_holds_its_place_and_an_expired_one_gives_it_up(lab):
    job, other = lab.job(lab.days(1), judgments_per_unit=1), lab.member("other")
    held = next_turn(job, lab.admin).assignment
    assert next_turn(job, other).assignment is None
    expire(held)
    assert next_turn(job, other).assignment.unit_id == held.unit_id
    assert next_turn(job, lab.admin).assignment is None


def test_a_worker_gets_an_expired_unit_back_while_it_has_room(lab):
    job = lab.job(lab.days(3), judgments_per_unit=1)
    held = next_turn(job, lab.admin).assignment
    expire(held)
    assert next_turn(job, lab.admin).assignment.pk == held.pk
    assert job.slots.get(unit=held.unit_id).taken == 1


@pytest.mark.parametrize(("quota", "outcome", "votes"), [(1, "late", 1), (2, "counted", 2)])
def test_an_answer_on_an_expired_lease_is_kept_and_counts_if_there_is_room(lab, quota, outcome, votes):
    job = lab.job(lab.days(1), judgments_per_unit=quota)
    held = next_turn(job, lab.admin).assignment
    expire(held)
    lab.work(job, lab.member("other"), BURST)
    reply = lab.api().post(
        lab.api_url(f"assignments/{held.pk}/submit/"), {"key": uuid.uuid4(), "answers": {"active": [[1, 2]]}}
    )
    assert reply.json()["outcome"] == outcome
    assert ("lease had run out" in reply.json()["message"]) == (outcome == "late")
    assert Judgment.objects.get(worker=lab.admin).answers == {"active": [[1, 2]]}
    assert Judgment.objects.counting().count() == job.slots.get().done == votes


def test_a_skipped_unit_goes_to_others_and_never_comes_back(lab):
    job = lab.job(lab.days(1), judgments_per_unit=1)
    held = next_turn(job, lab.admin).assignment
    for _ in range(2):
        judgments.skip(held, "No idea", bad_data=True)
    assert next_turn(job, lab.admin).assignment is None
    assert len(work_through(lab, job, lab.member("other"))) == 1
    assert lab.api().get(lab.api_url("units/?bad_data=true")).json()["count"] == 1


def test_limits_pauses_and_gates_stop_a_worker_with_a_reason(lab):
    units, worker = lab.days(3), lab.member("worker")
    limited = lab.job(units, units_per_worker=2)
    assert len(work_through(lab, limited, worker)) == 2
    assert "as many units" in next_turn(limited, worker).message
    assert "job is paused" in next_turn(lab.job(units, state="paused"), worker).message

    gated = lab.job(units, gated=True)
    assert "not open to you" in next_turn(gated, worker).message
    jobs.admit(gated, worker)
    assert next_turn(gated, worker).assignment
    standing.decide([worker], lab.admin, standing="paused")
    assert "Your work in this project is paused" in next_turn(gated, worker).message


def test_raising_the_quota_reopens_units(lab):
    job = lab.job(lab.days(2), judgments_per_unit=1)
    work_through(lab, job, lab.admin)
    lab.api().patch(lab.api_url(f"jobs/{job.pk}/"), {"judgments_per_unit": 2})
    assert len(work_through(lab, job, lab.member("other"))) == 2


def test_units_put_first_come_first_even_for_someone_further_on(lab, django_capture_on_commit_callbacks):
    units = lab.days(5)
    job = lab.job(units)
    lab.work(job, lab.admin, BURST)
    with django_capture_on_commit_callbacks(execute=True):
        put_first(job, [units[4].pk, units[2].pk])
    assert [each.unit_id for each in work_through(lab, job, lab.admin)] == [units[n].pk for n in (4, 2, 1, 3)]


def test_benchmarks_are_mixed_in_for_everyone_outside_the_quota(lab):
    random.seed(1)
    units = lab.days(15)
    job = lab.job(units, judgments_per_unit=1)
    lab.benchmark(units[:3], gold=BURST)
    lab.run_tasks()
    workers = [lab.member(name) for name in "abc"]
    while [worker for worker in workers if lab.work(job, worker, BURST)]:
        pass
    answers = Counter(Judgment.objects.values_list("unit", flat=True))
    assert answers == {unit.pk: 3 if unit in units[:3] else 1 for unit in units}
    assert list(job.slots.filter(unit__in=units[:3]).values_list("taken", "closure")) == [(0, "gold")] * 3
    order = list(Judgment.objects.order_by("pk").values_list("hidden", flat=True))
    assert order not in (sorted(order), sorted(order, reverse=True))


def test_a_benchmark_looks_like_any_other_unit(lab):
    units = lab.days(2)
    job = lab.job(units[1:])
    lab.benchmark(units[:1], gold=[[611, 657]], note="The secret note")
    lab.run_tasks()
    replies = {}
    for chance in (0, 1):
        worker = lab.member(f"chance-{chance}")
        Worker.objects.filter(pk=worker.pk).update(benchmark_chance=chance)
        turn = lab.api(worker).post(lab.api_url(f"jobs/{job.pk}/next/")).json()
        assignment = turn["assignment"]
        assert Assignment.objects.get(pk=assignment["id"]).hidden == bool(chance)
        body = {"key": uuid.uuid4(), "answers": {"active": []}}
        receipt = lab.api(worker).post(lab.api_url(f"assignments/{assignment['id']}/submit/"), body).json()
        del assignment["id"], assignment["expires_at"], receipt["next"]["assignment"]
        for day in [assignment["unit"]["curve"]["day"], *assignment["unit"]["curve"]["week"]]:
            del day["date"], day["start"]
        replies[chance] = (turn, receipt)
    assert replies[0] == replies[1]


def test_no_worker_meets_a_benchmark_again_in_another_job(lab):
    units, worker = lab.days(3), lab.member("worker")
    lab.benchmark(units[:1], gold=BURST)
    first, second = lab.job(units[1:2]), lab.job(units[2:])
    lab.run_tasks()
    assert [len(work_through(lab, job, worker)) for job in (first, second)] == [2, 1]


def test_experts_get_benchmarks_without_gold_first_and_annotators_are_not_tested_on_them(lab):
    units = lab.days(6)
    job = lab.job(units[:4])
    lab.benchmark(units[4:])
    assert not any(each.hidden for each in work_through(lab, job, lab.member("annotator")))
    first = work_through(lab, job, lab.member("expert", Role.EXPERT))[:2]
    assert [each.unit_id for each in first] == [unit.pk for unit in units[4:]]


@pytest.mark.parametrize(
    ("index", "days"), [(0, [2, 3, 4, 5, 6, 7, 8]), (7, [3, 4, 5, 6, 7, 9, 10]), (9, [3, 4, 5, 6, 7, 8, 9])]
)
def test_the_week_is_the_next_seven_days_or_earlier_ones_where_the_data_ends(lab, index, days):
    job = lab.job([lab.days(10)[index]])
    curve = lab.api().post(lab.api_url(f"jobs/{job.pk}/next/")).json()["assignment"]["unit"]["curve"]
    assert [day["date"] for day in curve["week"]] == [f"2021-05-{day:02}" for day in days]
