import uuid

import pytest

from annotations import judgments
from annotations.models import MEASURES, Judgment, Task


@pytest.fixture
def submit(lab):
    """Submits on the first of two days, of 1,380 minutes."""
    job = lab.job(lab.days(2, watts=[5] * 1380))
    turn = lab.api().post(lab.api_url(f"jobs/{job.pk}/next/")).json()
    url = lab.api_url(f"assignments/{turn['assignment']['id']}/submit/")

    def send(ranges, worker=None, **more):
        return lab.api(worker).post(url, {"key": uuid.uuid4(), "answers": {"active": ranges}} | more)

    return send


def test_an_answer_is_stored_merged_with_its_measures_and_brings_the_next_unit(submit):
    telemetry = {name: number + 1 for number, name in enumerate(MEASURES)} | {"tools": {"pencil": 2}}
    reply = submit([[30, 40], [0, 10], [10, 12], [35, 1380]], telemetry=telemetry).json()
    assert (reply["outcome"], reply["next"]["done"]) == ("counted", 1)
    assert reply["next"]["assignment"]["unit"]["curve"]["day"]["date"] == "2021-05-02"
    assert (
        Judgment.objects.values("answers", *telemetry).get()
        == {"answers": {"active": [[0, 12], [30, 1380]]}} | telemetry
    )


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ([[1370, 1400]], "1370-1400 lies outside this unit, which runs from 0 to 1380"),
        ([[-1, 5]], "lies outside"),
        ([[5, 5]], "must end after it starts"),
        ([[1.5, 3]], "two whole numbers"),
        ([[True, 3]], "two whole numbers"),
        ("1-3", "Give a list"),
        (None, "has no answer yet"),
    ],
)
def test_a_bad_answer_is_explained_and_nothing_is_written(submit, ranges, message):
    tasks = Task.objects.count()
    reply = submit(ranges)
    assert reply.status_code == 400
    assert message in reply.json()["detail"]
    assert (Judgment.objects.count(), Task.objects.count()) == (0, tasks)
    assert submit([]).json()["outcome"] == "counted"


def test_a_retry_counts_once(submit):
    key = uuid.uuid4()
    first, second = (submit([[1, 2]], key=key).json() for _ in range(2))
    assert (first["outcome"], second["outcome"]) == ("counted", "repeated")
    assert first["next"]["assignment"]["id"] == second["next"]["assignment"]["id"]
    assert (Judgment.objects.count(), second["next"]["done"]) == (1, 1)
    assert "new key" in submit([[1, 3]], key=key).json()["detail"]


def test_a_second_answer_must_be_a_correction_which_supersedes_the_first(submit):
    submit([[1, 2]])
    assert submit([[1, 3]]).status_code == 409
    assert submit([[1, 4]], correction=True).json()["next"]["done"] == 1
    old, new = Judgment.objects.order_by("pk")
    assert (old.answers, old.current) == ({"active": [[1, 2]]}, False)
    assert (new.answers, new.current, new.supersedes) == ({"active": [[1, 4]]}, True, old)
    assert new.job.slots.get(unit=new.unit).done == 1


def test_an_answer_that_is_sent_back_returns_with_its_comment(lab, submit):
    following = submit([[1, 2]]).json()["next"]["assignment"]
    judgment = Judgment.objects.get()
    judgments.send_back(judgment, "Look at the evening")
    body = {"key": uuid.uuid4(), "answers": {"active": []}}
    again = lab.api().post(lab.api_url(f"assignments/{following['id']}/submit/"), body).json()["next"]["assignment"]
    assert (again["comment"], again["answers"]) == ("Look at the evening", {"active": [[1, 2]]})
    assert submit([[1, 9]]).json()["next"]["assignment"] is None


def test_nobody_answers_on_another_workers_lease(lab, submit):
    assert submit([], worker=lab.member("other")).status_code == 404


@pytest.mark.parametrize("body", [b"{", b"[]", b"[" * 5000, b'{"key": 1e999}', b" " * 3_000_000], ids=len)
def test_a_broken_body_gets_a_message(lab, body):
    job = lab.job(lab.days(1))
    turn = lab.api().post(lab.api_url(f"jobs/{job.pk}/next/")).json()
    reply = lab.api().post(
        lab.api_url(f"assignments/{turn['assignment']['id']}/submit/"), body, content_type="application/json"
    )
    assert reply.status_code == 400
    assert reply.json()["detail"]
