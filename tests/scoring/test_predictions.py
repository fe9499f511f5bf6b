import uuid

import numpy as np
import pytest

from annotations import judgments
from annotations.dispatch import next_turn
from annotations.models import Role, Standing, Unit, Worker
from annotations.standing import decide
from scoring.predictions.training import model_run

BURST = [[600, 660]]


def post(lab, job, worker=None, **settings):
    return lab.api(worker).post(lab.api_url(f"jobs/{job.pk}/model/"), settings, format="json")


def train(lab, job, **settings):
    assert post(lab, job, **settings).status_code == 200
    lab.run_tasks()
    job.refresh_from_db()
    return lab.api().get(lab.api_url(f"jobs/{job.pk}/model/")).json()


def model_labels(lab, job):
    return lab.api().get(lab.api_url(f"jobs/{job.pk}/model-labels/")).json()["results"]


@pytest.fixture
def kettle(lab):
    """Twelve days, of which Ann has labelled the first four. The last but one looks like no other."""
    days = lab.days(12)
    days[10].set_watts(np.array([2] * 100 + [400] * 900 + [2] * 440, np.float32))
    days[10].save()
    job, ann = lab.job(days, judgments_per_unit=1), lab.member("ann")
    for day in days[:4]:
        lab.answer(job, ann, day, BURST)
    return job, days, ann


def test_the_model_labels_the_other_days_and_workers_get_the_least_sure_first(lab, kettle):
    job, days, ann = kettle
    outside = lab.days(1, "Oven")
    shown = train(lab, job)
    assert [(row["appliance"], row["held_out"], row["days"], row["model"]) for row in shown["accuracy"]] == [
        ("Kettle", "days", 4, 0)
    ]
    assert shown["waiting"] == {"Oven": 0}
    first, *others = model_labels(lab, job)
    assert first["unit_id"] == days[10].pk
    assert [row["label"] for row in others] == [BURST] * 7
    assert outside[0].pk not in [row["unit_id"] for row in others]
    assignment = next_turn(job, ann).assignment
    assert (assignment.unit, assignment.suggestion) == (days[10], None)


def test_model_labels_are_no_votes(lab, kettle):
    job = kettle[0]
    train(lab, job)
    assert lab.api().get(lab.api_url(f"jobs/{job.pk}/consensus/")).json()["count"] == 4


def test_days_that_were_begun_are_finished_before_the_least_sure(lab):
    job, ann = lab.job(days := lab.days(8), judgments_per_unit=2), lab.member("ann")
    for day in days[4:]:
        lab.answer(job, ann, day, BURST)
    train(lab, job)
    assert next_turn(job, lab.member("bob")).assignment.unit == days[4]


def test_a_starting_point_is_shown_and_recorded_until_it_is_switched_off(lab, kettle):
    job, _, ann = kettle
    train(lab, job, suggests=True)
    lab.work(job, ann, [])
    turn = lab.api(ann).post(lab.api_url(f"jobs/{job.pk}/next/")).json()
    assert turn["assignment"]["suggestion"] == {"active": BURST}
    assert judgments.submit(next_turn(job, ann).assignment, uuid.uuid4(), {"active": BURST}).judgment.suggested
    train(lab, job, suggests=False)
    assert not lab.work(job, ann, BURST).judgments.get().suggested


@pytest.mark.parametrize("in_the_job", [True, False])
def test_a_benchmark_gets_a_starting_point_from_a_model_that_never_saw_its_gold(lab, kettle, in_the_job):
    job, days, _ = kettle
    if not in_the_job:
        job.slots.filter(unit=days[5]).delete()
    lab.benchmark([days[5]], [[0, 100]])
    train(lab, job, suggests=True)
    Worker.objects.filter(pk=(bob := lab.member("bob")).pk).update(benchmark_chance=1)
    assignment = next_turn(job, bob).assignment
    assert (assignment.hidden, assignment.unit, assignment.suggestion) == (True, days[5], {"active": BURST})


def test_it_trains_again_after_many_more_labels_new_days_or_a_ban(lab, kettle):
    job, days, ann = kettle
    train(lab, job)

    def trained_again():
        before = model_run(job)
        lab.run_tasks()
        return model_run(job) != before

    lab.answer(job, ann, days[4], BURST)
    assert not trained_again()
    for day in days[5:8]:
        lab.answer(job, ann, day, BURST)
    assert trained_again()
    lab.benchmark(lab.days(1, "kettle"), BURST)
    assert trained_again()
    assert Unit.objects.latest("pk").pk in [row["unit_id"] for row in model_labels(lab, job)]
    decide([ann], lab.admin, standing=Standing.BANNED)
    assert trained_again()
    assert model_labels(lab, job) == []


def test_only_researchers_train_and_only_on_curves(lab, kettle):
    job, _, ann = kettle
    for worker in (ann, lab.member("eve", Role.EXPERT)):
        assert post(lab, job, worker).status_code == 403
        assert lab.api(worker).get(lab.api_url(f"jobs/{job.pk}/model-labels/")).status_code == 403
    texts = lab.job(lab.texts(1), lab.ask({"name": "tags", "kind": "tags", "prompt": "Tags?"}))
    assert "power curves" in post(lab, texts, suggests=True).json()["detail"]
    texts.refresh_from_db()
    assert not texts.suggests
