import datetime as dt
import json

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations import runner
from annotations.models import Benchmark, Judgment, Task, Unit
from tests.lab import Lab

MARKS = [[600, 630], [640, 660]]
CROWD = {("Ann", 1): MARKS, ("Bo", 1): [[590, 630], [640, 660]], ("Cy", 1): [[600, 620]], ("Ann", 2): []}


def send(lab, content, name="labels.csv", **options):
    content = "\n".join(content) if isinstance(content, list) else content
    file = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    sent = lab.api().post(lab.api_url("label-uploads/"), {"files": [file], "confirm": True} | options, "multipart")
    assert sent.status_code == 201, sent.json()
    runner.finish(Task.objects.all())
    return lab.api().get(lab.api_url(f"label-uploads/{sent.json()['id']}/")).json()


def answers(lab):
    current = Judgment.objects.filter(job__project=lab.project, current=True)
    return {(each.worker.name, each.unit.date.day): each.answers["active"] for each in current}


@pytest.fixture
def other(crowd):
    """A second project with the same readings."""
    other = Lab("Other")
    other.days(3, watts=crowd.days[0].watts)
    return other


@pytest.mark.parametrize(
    ("table", "format"),
    [("worker-minutes", "parquet"), ("worker-intervals", "jsonl"), ("judgments", "csv"), ("label-studio", "csv")],
)
def test_each_workers_answers_come_back_as_they_went_out_and_only_once(other, export, table, format):
    content = export(table, format=format, real_names=True).content
    assert send(other, content)["result"]["counts"]["new"] == 4
    assert answers(other) == CROWD
    again = send(other, content)["result"]["counts"]
    assert (again["new"], again["known"], other.project.jobs.count()) == (0, 4, 1)


@pytest.mark.parametrize(
    ("table", "format"),
    [("minutes", "csv"), ("intervals", "parquet"), ("labels", "csv"), ("trainset", "csv"), ("judgments", "jsonl")],
)
def test_labels_come_back_as_gold_and_an_unanswered_day_gets_none(other, export, table, format):
    send(other, export(table, format=format).content, use="gold", difficulty="easy")
    gold = Benchmark.objects.filter(project=other.project, current=True, has_gold=True, difficulty="easy")
    assert {each.unit.date.day: each.pinned["active"] for each in gold} == {1: MARKS, 2: []}


def test_an_export_that_comes_back_to_its_own_project_gives_nobody_a_second_vote(lab, crowd, export):
    content = export("worker-intervals").content
    lab.answer(crowd.job, crowd.cy, crowd.days[0], [])
    assert send(lab, content, job=crowd.job.pk)["result"]["counts"]["known"] == 4
    assert len(answers(lab)) == 4


def test_a_corrected_file_supersedes_and_votes_in_the_chosen_job(lab, crowd):
    for end in "10:30", "10:05":
        rows = ["start;end", f"2021-05-03 10:00;2021-05-03 {end}"]
        send(lab, rows, job=crowd.job.pk, worker="Diary")
    assert answers(lab)["Diary", 3] == [[600, 605]]
    assert crowd.job.slots.get(unit=crowd.days[2]).done == 1
    assert Judgment.objects.filter(worker__name="Diary", current=False).count() == 1


def test_a_list_of_intervals_is_on_the_meters_clock_and_runs_over_midnight(lab):
    first, second = lab.days(2)
    for unit in first, second:
        start = dt.datetime.combine(unit.date, dt.time(5), dt.UTC)
        Unit.objects.filter(pk=unit.pk).update(content={"start": start.isoformat(), "clock": [[0, -300]]})
    rows = ["Kettle diary", "", "From,To,Appliance", "01/05/2021 11:50 PM,02/05/2021 12:10 AM,kettle"]
    assert send(lab, rows, confirm=False)["preview"]["option"] == "date_order"
    send(lab, rows, date_order="dmy", worker="Diary")
    assert answers(lab) == {("Diary", 1): [[1430, 1440]], ("Diary", 2): [[0, 10]]}


def test_other_spellings_of_a_channel_a_worker_or_a_label_are_the_same(lab):
    lab.days(1)
    rows = ["Kettle,Zoë,44317.25,44317.5,Active", "KETTLE,zoë,44317,44317.25,Idle.", "kettle,Zoë,44317.5,44318,idle"]
    send(lab, ["channel,worker,start,end,label", *rows])
    assert answers(lab) == {("Zoë", 1): [[360, 720]]}


def test_trainset_labels_hold_for_their_step_and_a_day_that_is_only_begun_is_left_out(lab):
    lab.days(2)
    times = np.datetime64("2021-05-01T00:00:07") + np.arange(300) * np.timedelta64(5, "m")
    labels = {120: "boil", 121: "boil", 200: "descale"}
    rows = [
        f"{name},{time}.000Z,5,{labels.get(n, '')}" for n, time in enumerate(times) for name in ("kettle_W", "oven")
    ]
    result = send(lab, ["series,timestamp,value,label", *rows], active=["boil"], worker="Kim")["result"]
    assert answers(lab) == {("Kim", 1): [[600, 610]]}
    assert (result["counts"]["partial"], result["unmatched"]) == (1, ["oven"])


def region(start, end):
    return {"type": "timeserieslabels", "value": {"start": start, "end": end, "timeserieslabels": ["Run"]}}


TIMES = [f"2021-05-01 {minute // 60:02}:{minute % 60:02}:00.000000" for minute in range(1440)]


@pytest.mark.parametrize(
    ("data", "edges"),
    [
        ({"csv": "/data/upload/1/0a1b2c3d-kettle_2021-05.csv"}, (TIMES[600], TIMES[659])),
        ({"csv": "https://example.org/kettle.csv"}, (1619863200000, 1619866740000)),
        ({"ts": {"time": TIMES, "power": [0] * 1440}}, (TIMES[600], TIMES[659])),
        ({"ts": {"time": TIMES, "power": [0] * 1440}}, (600, 659)),
    ],
)
def test_label_studio_regions_include_their_end_however_the_task_gives_its_times(lab, data, edges):
    lab.days(1)
    annotations = [
        {"completed_by": 3, "result": [region(*edges)]},
        {"completed_by": 4, "was_cancelled": True, "result": []},
    ]
    send(lab, json.dumps([{"id": 1, "data": data, "annotations": annotations}]), "project.json")
    assert answers(lab) == {("Label Studio user 3", 1): [[600, 660]]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (["unit,worker,answer", "1,a,yes"], "Import results"),
        (["start,end", "2021-05-01 10:00,soon"], "'soon' is not a date"),
        (["start,end", "2021-05-01 10:00,2021-05-01 09:00"], "must end after it starts"),
        (["start,end", "2022-05-01 10:00,2022-05-01 11:00"], "no readings for that day: 1"),
        (["date,answer", "2021-05-01,22-13"], "must end after it starts"),
        (["date,length,answer", "2021-05-01,1500,13-22"], "another length"),
        ('[{"data": {}, "annotations": [{"result": 5}]}]', "not Label Studio's"),
        (json.dumps([{"data": {}, "annotations": [{"result": [region(1, 5)]}]}]), "no date to place them"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_bad_labels_are_refused_with_the_cause_and_leave_nothing(lab, content, cause):
    lab.days(1)
    assert cause in send(lab, content)["error"]
    assert (answers(lab), lab.project.jobs.count()) == ({}, 0)


def test_a_series_cannot_be_sent_to_another_projects_channel(lab, other):
    file = SimpleUploadedFile("labels.csv", b"start,end")
    body = {"files": [file], "channel": other.project.channels.get().pk}
    assert lab.api().post(lab.api_url("label-uploads/"), body, "multipart").status_code == 400


def test_the_command_imports_labels_onto_the_channel_that_is_named(lab, cafed, tmp_path):
    lab.days(1), lab.days(1, "Oven")
    (path := tmp_path / "diary.csv").write_text("start,end\n2021-05-01 10:00,2021-05-01 10:30\n")
    assert "for want of a channel" in cafed("labels", path).stderr
    assert cafed("labels", path, "--channel", "oven", "--as", "gold").stdout == "New gold answers: 1.\n"
    assert Benchmark.objects.get().unit.channel.name == "Oven"


def test_an_export_by_minute_is_a_meter_file_too(lab, crowd, export, cafed, tmp_path):
    (path := tmp_path / "minutes.csv").write_bytes(export().content)
    assert cafed("readings", path).stdout.splitlines()[1:] == [
        f"Kettle,2021-05-0{n},1440,1430,1724.2" for n in (1, 2, 3)
    ]


def test_a_diary_may_give_times_of_day_beside_a_date(lab):
    lab.days(2)
    send(lab, ["Date,Device,Start,Stop", "2021-05-01,kettle,8:00,8:05", "2021-05-01,kettle,23:50,0:10"], worker="Kim")
    assert answers(lab) == {("Kim", 1): [[480, 485], [1430, 1440]], ("Kim", 2): [[0, 10]]}


@pytest.mark.parametrize("idle", ["NA", "NULL", "0.00", "Off", "N"])
def test_the_usual_ways_to_write_no_label_are_idle(lab, idle):
    lab.days(1)
    rows = [f"2021-05-01,{hour}:00,{'on' if hour == 10 else idle}" for hour in range(24)]
    send(lab, ["date,time,state", *rows], worker="Kim")
    assert answers(lab) == {("Kim", 1): [[600, 660]]}


def test_a_models_labels_do_not_come_back_as_a_persons(lab):
    lab.days(1)
    reply = send(lab, ["start,end,model_label", "2021-05-01 00:00,2021-05-01 10:00,idle"])
    assert "a model's labels" in str(reply)
    assert not answers(lab)
