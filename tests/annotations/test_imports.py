import sys

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations import runner
from annotations.imports import store
from annotations.models import Channel, Job, Task, Unit, Upload
from tests.meter_files import meter_csv


@pytest.fixture
def send(lab):
    """Posts to the uploads, or to one of them, and returns the upload once its task has run."""

    def post(text=None, to="uploads/", name="house.csv", **fields):
        files = {} if text is None else {"files": [SimpleUploadedFile(name, text.encode())]}
        reply = lab.api().post(lab.api_url(to), files | fields, format="multipart" if files else "json")
        assert reply.status_code < 300, reply.json()
        runner.finish(Task.objects.filter(pk=reply.json()["task"]))
        return lab.api().get(lab.api_url(f"uploads/{reply.json()['id']}/")).json()

    return post


def kettle_days():
    return list(Unit.objects.filter(channel__name="Kettle").order_by("date"))


def test_the_preview_shows_what_would_be_made_and_makes_nothing(lab, send):
    upload = send(meter_csv())
    assert upload["state"] == "ready"
    channels = upload["preview"]["channels"]
    assert [(each["name"], each["unit"], each["unit_source"], each["days"], each["label"]) for each in channels] == [
        ("Aggregate", "W", "assumed", 2, False),
        ("Kettle", "W", "assumed", 2, True),
    ]
    assert channels[1]["plot"]["peak"] == 2000
    assert "Assumed" in lab.client().get(lab.url(f"uploads/{upload['id']}/")).text
    assert not Unit.with_unpublished.exists()


def test_confirming_stores_the_days_as_chosen_and_makes_a_job(send):
    upload = send(meter_csv())
    aggregate, kettle = (each["key"] for each in upload["preview"]["channels"])
    choices = [{"key": aggregate, "include": False}, {"key": kettle, "name": "Urn", "household": "Flat", "unit": "kW"}]
    upload = send(to=f"uploads/{upload['id']}/confirm/", channels=choices, timezone="Asia/Tokyo")
    assert (upload["state"], upload["result"]["new"]) == ("imported", 2)
    unit = Unit.objects.earliest("date")
    assert (str(unit), unit.content["start"]) == ("Flat · Urn · 2021-05-01", "2021-04-30T15:00:00+00:00")
    assert unit.watts[[599, 600, 659, 660]].tolist() == [2e3, 2e6, 2e6, 2e3]
    assert unit.activity.inputs["upload"] == upload["id"]
    assert Job.objects.get().slots.count() == 2


def test_nearly_empty_days_are_stored_with_their_gaps_but_left_out_of_the_job(send):
    result = send(meter_csv(minutes=1440 + 30), confirm=True)["result"]
    assert (result["new"], result["in_job"], result["nearly_empty"]) == (4, 1, 1)
    assert [(unit.covered, unit.gaps) for unit in kettle_days()] == [(1440, []), (30, [[30, 1440]])]


def test_importing_again_adds_nothing_even_after_a_channel_was_renamed(send):
    send(meter_csv(), confirm=True)
    Channel.objects.filter(name="Kettle").update(name="Urn", household="Flat")
    result = send(meter_csv(), confirm=True)["result"]
    assert (result["new"], result["known"], result["job"]) == (0, 4, None)
    assert (Unit.objects.count(), Channel.objects.count(), Job.objects.count()) == (4, 2, 1)


@pytest.mark.parametrize("answered", [False, True])
def test_a_partial_day_is_filled_unless_it_has_answers(lab, send, answered):
    send(meter_csv(minutes=700), confirm=True)
    if answered:
        lab.work(Job.objects.get(), lab.admin, [])
    result = send(meter_csv("2021-05-01 11:40", minutes=740 + 1440), confirm=True)["result"]
    assert [unit.covered for unit in kettle_days()] == [700 if answered else 1440, 1440]
    assert (result["answered"], result["filled"], result["in_job"]) == (answered, 2 - answered, 1)
    assert np.nansum(kettle_days()[0].watts[600:660]) == 60 * 2000


def test_another_homes_readings_under_the_same_names_are_neither_merged_nor_dropped_silently(lab, send):
    send(meter_csv(), confirm=True)
    upload = send(meter_csv(scale=2), confirm=True)
    assert (upload["result"]["differs"], kettle_days()[0].watts.max()) == (4, 2000)
    assert "give it a household" in lab.client().get(lab.url(f"uploads/{upload['id']}/")).text
    assert send(meter_csv(scale=2), confirm=True, household="Next door")["result"]["new"] == 4


def test_it_asks_when_day_and_month_cannot_be_told_apart(send):
    upload = send(meter_csv("2021-03-04", 1440, time_format="%d/%m/%Y %H:%M"))
    assert (upload["state"], upload["preview"]["option"]) == ("asking", "date_order")
    upload = send(to=f"uploads/{upload['id']}/preview/", date_order="dmy")
    assert upload["preview"]["channels"][0]["first"] == "2021-03-04"


def test_an_unreadable_file_gets_a_message_and_can_be_discarded(lab, send):
    upload = send("Dear diary,\nnothing to report.\n", name="diary.txt", confirm=True)
    assert upload["state"] == "failed"
    assert "diary.txt" in upload["error"]
    assert "Nothing was imported" in lab.client().get(lab.url(f"uploads/{upload['id']}/")).text
    assert lab.api().delete(lab.api_url(f"uploads/{upload['id']}/")).status_code == 204


def test_a_killed_import_leaves_nothing_visible_and_can_be_repeated(lab, send, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store.Import, "publish", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            send(meter_csv(), confirm=True)
    assert Unit.with_unpublished.count() == 4
    assert [lab.api().get(lab.api_url(path)).json()["count"] for path in ("units/", "channels/", "jobs/")] == [0, 0, 0]
    assert "Kettle" not in lab.client().get(lab.url("data/")).text
    Task.objects.update(state="waiting")
    lab.run_tasks()
    assert (Unit.with_unpublished.count(), Unit.objects.count(), Upload.objects.get().state) == (4, 4, "imported")


def test_confirming_twice_imports_once(lab, send):
    upload = send(meter_csv(), confirm=True)
    assert lab.api().post(lab.api_url(f"uploads/{upload['id']}/confirm/")).status_code == 409
    assert lab.api().delete(lab.api_url(f"uploads/{upload['id']}/")).status_code == 409


@pytest.mark.parametrize(
    ("fields", "limit", "message"),
    [({"paths": ["../../x.csv"]}, 10**9, "not a usable file name"), ({}, 1000, "the limit is")],
)
def test_uploads_past_the_limits_are_refused(lab, settings, fields, limit, message):
    settings.MAX_UPLOAD_BYTES = limit
    body = {"files": [SimpleUploadedFile("a.csv", meter_csv().encode())], **fields}
    assert message in lab.api().post(lab.api_url("uploads/"), body, format="multipart").json()["detail"]
    assert not Upload.objects.exists()


def test_the_command_imports_like_the_page(lab, cafed, tmp_path):
    (tmp_path / "house.csv").write_text(meter_csv())
    done = cafed("import", tmp_path / "house.csv", "--project", "lab", "--household", "Flat")
    assert done.stdout.splitlines() == ["New days: 4.", "Days in the new job: 2."]
    assert str(kettle_days()[0]) == "Flat · Kettle · 2021-05-01"
    assert "Choose a project with --project" in cafed("import", tmp_path, "--project", "other").stderr
    assert "Mars" in cafed("import", tmp_path, "--timezone", "Mars").stderr
