import uuid

import pytest

from annotations.dispatch import next_turn
from annotations.models import Invitation, Role, Worker


def decide(lab, workers, by=None, **change):
    return lab.api(by).post(lab.api_url("decisions/"), {"workers": [worker.pk for worker in workers], **change})


def test_a_ban_stops_work_at_once_and_reopens_the_workers_units(lab):
    job, worker, other = lab.job(lab.days(2), judgments_per_unit=1), lab.member("worker"), lab.member("other")
    lab.work(job, worker, [])
    held = next_turn(job, worker).assignment
    assert next_turn(job, other).assignment is None

    decide(lab, [worker], standing="banned", reason="Spam")
    body = {"key": uuid.uuid4(), "answers": {"active": []}}
    reply = lab.api(worker).post(lab.api_url(f"assignments/{held.pk}/submit/"), body)
    assert (reply.status_code, reply.json()["detail"]) == (403, "An admin has banned you from this project.")
    assert [bool(lab.work(job, other, [])) for _ in range(3)] == [True, True, False]


def test_undoing_a_ban_brings_the_votes_back_and_both_are_on_record(lab):
    job, worker = lab.job(lab.days(1), judgments_per_unit=1), lab.member("worker")
    lab.work(job, worker, [])
    ban = decide(lab, [worker], standing="banned", reason="Spam").json()[0]
    assert job.slots.get().done == 0
    assert lab.api().post(lab.api_url(f"decisions/{ban['id']}/undo/")).status_code == 201
    assert job.slots.values_list("done", "taken").get() == (1, 1)

    record = lab.api().get(lab.api_url("decisions/")).json()["results"]
    assert [(each["standing"], each["reason"], each["undoes"], each["by"]) for each in record] == [
        ("active", "", ban["id"], lab.admin.pk),
        ("banned", "Spam", None, lab.admin.pk),
    ]
    assert lab.api().post(lab.api_url(f"decisions/{ban['id']}/undo/")).status_code == 409


@pytest.mark.parametrize("change", [{"standing": "banned"}, {"standing": "paused"}, {"role": "researcher"}])
def test_the_last_admin_cannot_be_removed(lab, change):
    second = lab.member("second", Role.ADMIN)
    assert decide(lab, [second, lab.admin], **change).status_code == 409
    assert set(Worker.objects.values_list("role", "standing")) == {("admin", "active")}
    assert decide(lab, [second], **change).status_code == 201


def test_only_an_admin_decides_and_only_in_their_project(lab):
    worker, outsider = lab.member("worker"), type(lab)("Other").admin
    assert decide(lab, [worker], by=lab.member("researcher", Role.RESEARCHER), standing="banned").status_code == 403
    assert decide(lab, [outsider], standing="banned").status_code == 400
    assert not Worker.objects.filter(standing="banned").exists()


def test_a_banned_members_invitations_stop_working(lab):
    researcher = lab.member("researcher", Role.RESEARCHER)
    assert lab.api(researcher).post(lab.api_url("invitations/"), {"role": "expert"}).status_code == 201
    decide(lab, [researcher], standing="banned")
    assert not Invitation.objects.exists()
