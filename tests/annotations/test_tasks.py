from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from annotations import runner
from annotations.errors import BadInput
from annotations.models import Task
from annotations.tasks import enqueue

calls = []


def note(task, word):
    calls.append(word)
    if word == "refuse":
        raise BadInput("Line 3 is wrong.")
    if word == "crash":
        raise KeyError("/a/secret/path")


@pytest.fixture
def ask(lab):
    calls.clear()
    return lambda word, **options: enqueue(note, lab.project.pk, "Note", {"word": word}, **options)


def make_due():
    Task.objects.update(due=timezone.now())


def test_a_task_is_undone_with_its_cause(ask):
    with transaction.atomic():
        ask("lost")
        transaction.set_rollback(True)
    ask("kept")
    runner.drain("slow")
    assert calls == ["kept"]


def test_a_lane_runs_only_its_own_tasks_when_they_are_due(ask):
    ask("slow")
    ask("later", lane="quick", delay=60)
    ask("quick", lane="quick")
    runner.drain("quick")
    runner.drain("quick")
    assert calls == ["quick"]


def test_requests_of_a_group_merge_and_wait_for_the_one_that_runs(ask):
    first = ask("run", group="g", merges=True)
    Task.objects.filter(pk=first.pk).update(state="running", heartbeat=timezone.now())
    for _ in range(3):
        ask("run", group="g", merges=True)
    runner.drain("slow")
    assert calls == []
    Task.objects.filter(pk=first.pk).update(state="done")
    runner.drain("slow")
    assert (calls, Task.objects.get().state) == (["run"], "done")


def test_waiting_requests_are_folded_into_one_that_serves_them_all(ask):
    for word in ("c", "a", "c"):
        ask([word], group="g", merges=True)
    runner.sweep()
    assert Task.objects.get().arguments == {"word": ["a", "c"]}
    ask(["b"], group="g", merges=True)
    runner.drain("slow")
    ask(["d"], group="g", merges=True)
    make_due()
    runner.drain("slow")
    assert calls == [["a", "b", "c"], ["d"]]


def test_a_refusal_fails_at_once_with_its_message(ask):
    ask("refuse")
    runner.drain("slow")
    assert Task.objects.values_list("state", "attempts", "error").get() == ("failed", 1, "Line 3 is wrong.")


def test_a_crash_is_tried_three_times_holds_up_nothing_and_can_be_retried(lab, ask):
    task = ask("crash")
    ask("next")
    for _ in range(4):
        runner.drain("slow")
        make_due()
    assert calls == ["crash", "next", "crash", "crash"]
    page = lab.client().get(lab.url("tasks/")).text
    assert "KeyError" in page
    assert "secret" not in page
    assert lab.api().post(lab.api_url(f"tasks/{task.pk}/retry/")).json()["state"] == "waiting"


@pytest.mark.parametrize(("silence", "expected"), [(5, []), (60, ["again"])])
def test_a_task_whose_process_fell_silent_runs_again(ask, silence, expected):
    ask("again")
    Task.objects.update(state="running", attempts=1, heartbeat=timezone.now() - timedelta(seconds=silence))
    runner.recover()
    make_due()
    runner.drain("slow")
    assert calls == expected
