import pytest

from annotations import benchmarks, judgments
from annotations.dispatch import next_turn
from annotations.errors import Conflict
from annotations.models import Job, Role
from scoring import results

RIGHT, HALF = [[600, 660]], [[630, 690]]


def coach(lab, units, **settings):
    body = {"name": "Basics", "template": lab.template.pk, "units": [unit.pk for unit in units]}
    return lab.api().post(lab.api_url("coachings/"), body | settings)


def proceed(lab, coaching, worker):
    return lab.api(worker).post(lab.api_url(f"coachings/{coaching}/proceed/"))


def practise(lab, coaching, worker, answer):
    job = Job.objects.get(pk=proceed(lab, coaching, worker).json()["job"])
    return {each.unit for each in iter(lambda: lab.work(job, worker, answer), None)}


def start(lab, worker):
    return lab.client(worker).get(lab.url("start/")).url.removeprefix(lab.url())


def scored(lab, worker):
    lab.run_tasks()
    answers = results.scores_run(lab.project).table("answers")
    return answers.loc[answers["worker_id"] == worker.pk, "f1"].tolist()


@pytest.fixture
def required(lab, units):
    """A job that requires 80% on two practice units, in at most two tries."""
    job = lab.job(lab.days(2, "Oven"))
    coaching = coach(lab, units, pass_percent=80, most_tries=2, units_per_try=2).json()["id"]
    assert lab.api().post(lab.api_url("requirements/"), {"job": job.pk, "coaching": coaching}).status_code == 200
    job.refresh_from_db()
    return job, coaching


def test_a_job_opens_only_after_a_pass_and_another_try_brings_other_units(lab, units, required):
    (job, coaching), worker = required, lab.member("learner")
    assert start(lab, worker) == f"coaching/{coaching}/learn/"
    first = practise(lab, coaching, worker, HALF)
    mine = lab.api(worker).get(lab.api_url(f"coachings/{coaching}/mine/")).json()
    assert (mine["state"], mine["percents"], lab.work(job, worker, RIGHT)) == ("may retry", [50], None)
    assert lab.client(worker).get(lab.url(f"jobs/{job.pk}/work/"), follow=True).context["tries_left"] == 1

    assert first ^ practise(lab, coaching, worker, RIGHT) == set(units)
    assert start(lab, worker) == f"jobs/{job.pk}/work/"
    lab.api().patch(lab.api_url(f"coachings/{coaching}/"), {"pass_percent": 100})
    lab.benchmark(units, [[0, 5]])
    assert proceed(lab, coaching, worker).json()["state"] == "passed"


def test_whoever_is_out_of_tries_waits_for_a_researcher(lab, required):
    (job, coaching), worker = required, lab.member("learner")
    practise(lab, coaching, worker, [])
    practise(lab, coaching, worker, [[0, 1440]])
    assert (proceed(lab, coaching, worker).status_code, start(lab, worker)) == (409, "my-work/?nothing=1")
    [row] = lab.api().get(lab.api_url(f"coachings/{coaching}/learners/")).json()["results"]
    assert (row["state"], row["percents"]) == ("out of tries", [0, 8])
    assert "Let through" in lab.client().get(lab.url(f"coaching/{coaching}/")).text
    lab.api().post(lab.api_url(f"coachings/{coaching}/waive/"), {"worker": worker.pk})
    assert lab.work(job, worker, RIGHT)


def test_skipping_the_hard_ones_does_not_pass(lab, required):
    coaching, worker = required[1], lab.member("learner")
    job = Job.objects.get(pk=proceed(lab, coaching, worker).json()["job"])
    lab.work(job, worker, RIGHT)
    judgments.skip(next_turn(job, worker).assignment)
    assert lab.api(worker).get(lab.api_url(f"coachings/{coaching}/mine/")).json()["percents"] == [50]


def test_experts_need_no_coaching_and_lifting_the_requirement_opens_the_job(lab, required):
    job, worker = required[0], lab.member("learner")
    assert start(lab, lab.member("expert", Role.EXPERT)) == f"jobs/{job.pk}/work/"
    lab.api().post(lab.api_url("requirements/"), {"job": job.pk, "coaching": None})
    assert start(lab, worker) == f"jobs/{job.pk}/work/"


def test_practice_needs_gold(lab):
    assert "has no gold to practise on" in coach(lab, lab.days(1)).json()["detail"]


def test_a_benchmark_that_becomes_practice_is_never_hidden_again(lab, units):
    job, worker = lab.job(lab.days(3, "Oven")), lab.member("worker")
    lab.run_tasks()
    coach(lab, units[1:])
    given = list(iter(lambda: lab.work(job, worker, RIGHT), None))
    assert [each.unit for each in given if each.hidden] == units[:1]


def test_an_answer_from_before_the_gold_was_shown_counts_and_stays_but_a_later_one_does_not_count(lab, units):
    job, worker = lab.job(units, judgments_per_unit=None, mix_benchmarks=False), lab.member("worker")
    early = lab.work(job, worker, HALF)
    practise(lab, coach(lab, units).json()["id"], worker, RIGHT)
    with pytest.raises(Conflict, match="gold has been shown"):
        lab.answer(job, worker, early.unit, RIGHT)
    assert lab.work(job, worker, RIGHT)
    assert scored(lab, worker) == [0.5]


def test_a_practice_unit_cannot_be_turned_back_even_by_way_of_withdrawing_it(lab, units):
    coach(lab, units[:1])
    mark = {"units": [units[0].pk], "practice": False}
    assert lab.api().post(lab.api_url("benchmarks/"), mark).status_code == 409
    benchmarks.withdraw(lab.admin, units[0].benchmarks.get(current=True))
    assert lab.api().post(lab.api_url("benchmarks/"), {"units": [units[0].pk]}).status_code == 409
    assert lab.api().post(lab.api_url("benchmarks/"), mark | {"practice": True}).status_code == 201


def test_a_unit_is_in_both_rounds_and_practice_only_on_purpose(lab, units, set_up):
    same = [units[0].pk]
    assert "is a practice unit" in set_up(units=same, practice=same).json()["detail"]
    study = set_up(units=same, practice=same, repeats_practice=True, consent="", survey="").json()
    worker = lab.member("participant")
    for answer in (HALF, HALF, RIGHT):
        position = lab.api(worker).post(lab.api_url(f"studies/{study['id']}/proceed/")).json()
        lab.work(Job.objects.get(pk=position["job"]), worker, answer)
    assert scored(lab, worker) == [0.5, 1]


def test_the_benchmarks_of_a_study_cannot_be_shown_by_other_coaching(lab, units, set_up):
    set_up()
    assert "its gold cannot be shown" in coach(lab, units[:1]).json()["detail"]


def test_someone_who_came_for_one_job_gets_its_coaching_and_no_study(lab, required, set_up):
    (job, coaching), visitor = required, lab.member("visitor")
    study = set_up(first_round=False, second_round=False, practice=[]).json()
    visitor.only_job = job
    visitor.save()
    assert (
        lab.api(visitor).post(lab.api_url(f"studies/{study['id']}/consent/"), {"answer": "agreed"}).status_code == 404
    )
    assert lab.client(visitor).get(lab.url(f"jobs/{job.pk}/work/"), follow=True).context["coaching"].pk == coaching
    practise(lab, coaching, visitor, RIGHT)
    assert start(lab, visitor) == f"jobs/{job.pk}/work/"
