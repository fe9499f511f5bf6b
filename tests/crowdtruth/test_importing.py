from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.serializers import serialize

from annotations import runner, storage
from annotations.imports import uploads
from annotations.models import Activity, Job, Judgment, Role, Task, Template, Unit, Upload, Worker
from annotations.tasks import retry
from crowdtruth.importing import store, tasks
from tests.lab import Lab

EXPORT = """_unit_id,_created_at,_started_at,_worker_id,_country,_city,_ip,mood,why,text,source
1,7/1/2014 10:00:30,7/1/2014 10:00:00,70,NLD,Delft,192.0.2.1,[glad] [calm],tone,What a day,blog
1,7/1/2014 10:01:00,7/1/2014 10:00:55,80,NLD,Gouda,192.0.2.2,[glad],words,What a day,blog
1,7/1/2014 10:02:00,7/1/2014 10:01:55,80,NLD,Gouda,192.0.2.2,[sad],words,What a day,blog
2,7/1/2014 10:03:00,7/1/2014 10:02:50,70,NLD,Delft,192.0.2.1,,tone,Oh well,chat
"""
PLAIN = "unit,worker,answer\n1,a,x\n1,b,y\n2,a,x\n2,b,x\n"


def send(lab, text, name="results.csv", **options):
    body = {"files": [SimpleUploadedFile(name, text.encode())], **options}
    reply = lab.api().post(lab.api_url("result-uploads/"), body, format="multipart")
    assert reply.status_code == 201, reply.data
    return settle(lab, reply.data["id"])


def settle(lab, upload):
    runner.finish(Task.objects.all())
    return lab.api().get(lab.api_url(f"result-uploads/{upload}/")).json()


def act(lab, upload, action, **options):
    assert lab.api().post(lab.api_url(f"result-uploads/{upload['id']}/{action}/"), options).status_code == 202
    return settle(lab, upload["id"])


def facts():
    return [model.objects.count() for model in (Job, Template, Unit, Worker, Judgment)]


def test_the_preview_proposes_and_counts_and_stores_nothing(lab):
    before = facts()
    preview = send(lab, EXPORT)["preview"]
    proposed = {"unit": "_unit_id", "worker": "_worker_id", "answer": "mood", "separator": "brackets"}
    assert preview["proposed"].items() >= proposed.items()
    assert [preview[name] for name in ("units", "workers", "new", "repeats", "empty", "single")] == [2, 2, 3, 1, 1, 1]
    assert facts() == before


def test_an_export_becomes_a_paused_job_with_its_content_and_times(lab):
    upload = act(lab, send(lab, EXPORT), "confirm", reward=0.05)
    job = Job.objects.get(pk=upload["result"]["job"])
    assert (job.state, float(job.reward)) == ("paused", 0.05)
    assert job.template.questions[0]["options"] == ["calm", "glad", "sad"]
    first, second, third = job.judgments.order_by("pk")
    assert [each.answers["mood"] for each in (first, second, third)] == [["calm", "glad"], ["glad"], []]
    assert (first.seconds, first.created, first.worker.name) == (30, datetime(2014, 7, 1, 10, 0, 30, tzinfo=UTC), "70")
    assert first.unit.content == {"text": "What a day", "fields": {"source": "blog"}}
    assert list(job.slots.order_by("unit").values_list("done", flat=True)) == [2, 1]


def test_addresses_and_places_are_in_neither_the_database_nor_the_files(lab):
    upload = act(lab, send(lab, EXPORT), "confirm")
    send(
        lab, "unit,worker,answer,host,City\n1,ada@example.org,x,192.0.2.9,Delft\n2,Ada@example.org,x,,\n", confirm=True
    )
    models = (Unit, Worker, Judgment, Activity, Upload, Task)
    stored = "".join(serialize("json", model.objects.all()) for model in models)
    assert [word for word in ("192.0.2", "Delft", "NLD", "ada@") if word in stored] == []
    assert not storage.names(uploads.folder(Upload.objects.get(pk=upload["id"])))


def test_files_that_are_never_imported_are_deleted_after_a_day(lab, django_capture_on_commit_callbacks):
    upload = send(lab, EXPORT)
    folder = uploads.folder(Upload.objects.get())
    assert storage.names(folder)
    Upload.objects.update(created=datetime.now(UTC) - timedelta(hours=25))
    with django_capture_on_commit_callbacks(execute=True):
        tasks.expire(None, upload["id"])
    assert not storage.names(folder)
    assert not Upload.objects.exists()


def test_importing_twice_changes_nothing_even_resaved_and_renamed(lab):
    first = send(lab, PLAIN, confirm=True)
    before = facts()
    header, *rows = PLAIN.replace(",", ";").splitlines()
    again = send(lab, "\r\n".join([header, *reversed(rows)]), name="copy.csv", confirm=True)
    assert (again["result"]["new"], again["result"]["known"], again["result"]["job"]) == (0, 4, first["result"]["job"])
    assert facts() == before


def test_a_later_export_adds_its_news_to_the_same_job(lab):
    send(lab, PLAIN, confirm=True)
    later = send(lab, PLAIN + "2,c,y\n3,a,y\n", confirm=True)
    assert (later["result"]["new"], Job.objects.count(), Unit.objects.count()) == (2, 1, 3)
    assert sorted(Job.objects.get().slots.values_list("done", flat=True)) == [1, 2, 3]


def test_another_set_with_the_same_names_is_another_job(lab):
    send(lab, PLAIN, confirm=True)
    send(lab, PLAIN.replace("2,b,x", "2,b,y"), confirm=True)
    assert [job.judgments.count() for job in Job.objects.all()] == [4, 4]
    assert Unit.objects.count() == 4


def test_a_second_answer_column_is_a_job_on_the_same_units_and_workers(lab):
    send(lab, EXPORT, confirm=True)
    workers = Worker.objects.count()
    send(lab, EXPORT, answer="why", open_ended=True, confirm=True)
    assert [job.template.questions[0]["kind"] for job in Job.objects.order_by("pk")] == ["choice", "tags"]
    assert (Unit.objects.count(), Worker.objects.count()) == (2, workers)


def test_an_import_that_was_cut_short_is_completed_by_trying_again(lab):
    with patch.object(store, "BATCH", 2), patch.object(Task, "report", side_effect=tasks.BadInput("Cut short.")):
        upload = send(lab, PLAIN, confirm=True)
    assert (upload["state"], Judgment.objects.count()) == ("failed", 2)
    retry(Task.objects.get(pk=upload["task"]))
    assert settle(lab, upload["id"])["state"] == "imported"
    assert list(Job.objects.get().slots.values_list("done", flat=True)) == [2, 2]


def test_unknown_columns_are_asked_for(lab):
    upload = send(lab, "clip,person,verdict\n1,a,x\n1,b,y\n")
    assert (upload["state"], upload["preview"]["columns"]) == ("asking", ["clip", "person", "verdict"])
    assert "no unit column" in lab.client().get(lab.url(f"results/{upload['id']}/")).text
    upload = act(lab, upload, "preview", unit="clip", worker="person")
    assert (upload["state"], upload["preview"]["proposed"]["answer"]) == ("ready", "verdict")


def test_a_file_that_is_no_table_fails_with_its_cause(lab):
    upload = send(lab, "\0\0\0", name="photo.png")
    assert upload["state"] == "failed"
    assert "photo.png is not a table" in lab.client().get(lab.url(f"results/{upload['id']}/")).text


def test_intervals_and_long_names_import(lab):
    sentence = "word " * 60
    send(lab, f"unit,worker,length,answer\n{sentence},a,60,3-9 1-2\n{sentence},b,60,\n", confirm=True)
    assert [each.answers for each in Judgment.objects.order_by("pk")] == [{"answer": [[1, 2], [3, 9]]}, {"answer": []}]
    unit = Unit.objects.get()
    assert (len(unit.name), unit.content["text"], unit.length) == (200, sentence.strip(), 60)


def test_an_imported_name_is_never_taken_for_a_member(lab):
    member = lab.member("a")
    send(lab, PLAIN, confirm=True)
    assert not member.judgments.exists()


def test_only_researchers_of_the_project_reach_its_uploads(lab):
    upload, other = send(lab, PLAIN), Lab("Other")
    assert lab.api(lab.member("eve", Role.EXPERT)).get(lab.api_url("result-uploads/")).status_code == 403
    assert other.api().get(other.api_url(f"result-uploads/{upload['id']}/")).status_code == 404
    assert other.client().get(other.url(f"results/{upload['id']}/")).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_the_command_imports_and_leaves_the_files_alone(lab, cafed, tmp_path):
    (tmp_path / "moods.csv").write_text(EXPORT)
    done = cafed("results", tmp_path / "moods.csv", "--name", "Moods")
    assert (done.exit_code, Job.objects.get().name) == (0, "Moods")
    assert "New judgments: 3." in done.stdout
    assert "New judgments: 0." in cafed("results", tmp_path / "moods.csv").stdout


@pytest.mark.parametrize(
    ("name", "kind", "judgments"),
    [
        ("FactSpan_batch_01.csv", "tags", 600),
        ("RelDir_batch_01.csv", "tags", 448),
        ("event-text-highlight.csv", "tags", 840),
        ("mturk-batch.csv", "choice", 63),
        ("person-video-free-input.csv", "tags", 1000),
    ],
)
def test_real_exports_import_as_proposed(lab, real_data, name, kind, judgments):
    upload = act(lab, send(lab, Path(real_data, "crowd/exports", name).read_text(encoding="utf-8")), "confirm")
    assert (upload["result"]["new"], Job.objects.get().template.questions[0]["kind"]) == (judgments, kind)
    assert lab.api().get(lab.api_url("analytics/summary/")).json()["judgments"] == judgments
