import io
import json
import re
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from django.core.files.storage import default_storage

from annotations.errors import Refusal
from annotations.models import Channel, Role, Unit
from annotations.standing import decide
from scoring.exports import days, making
from scoring.exports.registry import FORMATS, TABLES
from scoring.models import Export
from scoring.predictions.training import request_training
from tests.lab import Lab


def runs(labels):
    return [(label, len(run)) for (_, label), run in labels.groupby([labels.ne(labels.shift()).cumsum(), labels])]


@pytest.mark.parametrize("format", FORMATS)
def test_minutes_keep_active_idle_unanswered_and_no_reading_apart(crowd, export, monkeypatch, format):
    monkeypatch.setattr(days, "PART_DAYS", 2)
    rows = export(format=format).rows
    assert runs(rows["label"].astype(str)) == [
        *[("idle", 600), ("active", 30), ("no reading", 10), ("active", 20)],
        *[("idle", 780 + 630), ("no reading", 10), ("idle", 800)],
        *[("unanswered", 630), ("no reading", 10), ("unanswered", 800)],
    ]
    assert (pd.to_datetime(rows["time"]) == pd.date_range("2021-05-01", periods=4320, freq="min", tz="UTC")).all()
    picked = rows.iloc[[0, 595, 600, 625, 635, 1440, 2880]]
    np.testing.assert_allclose(picked["watts"], [2.5, 2.5, 2000, 2000, np.nan, 2.5, 2.5])
    np.testing.assert_allclose(picked["share"], [0, 1 / 3, 1, 2 / 3, np.nan, 0, np.nan], rtol=1e-6)
    assert picked["judgments"].tolist() == [3, 3, 3, 3, 3, 1, 0]


def test_a_researcher_alone_gets_what_she_has_just_submitted(lab):
    (day,) = lab.days(1)
    job = lab.job([day])
    for answer in [[600, 660]], [[600, 610]]:
        lab.answer(job, lab.admin, day, answer)
        asked = making.request_export(lab.admin)
        making.run_export(asked.task, asked.pk)  # Before the run that her answer asked for.
        assert (pd.read_csv(default_storage.open(asked.path))["label"] == "active").sum() == answer[0][1] - 600


def test_an_export_fails_rather_than_go_out_stale(crowd, cafed, monkeypatch):
    monkeypatch.setattr("cafed.runs.refresh_project", Mock(side_effect=Refusal("The disk is full.")))
    assert "could not be brought up to date" in cafed("export").stderr


def test_a_long_day_has_1500_rows_and_two_hours_of_one_oclock(lab, export):
    (day,) = lab.days(1, watts=np.ones(1500))
    Unit.objects.update(content={"start": "2018-11-04T05:00:00+00:00", "clock": [[0, -300], [120, -360]]})
    lab.answer(lab.job([day]), lab.admin, day, [[119, 121]])
    rows = export().rows
    assert len(rows) == 1500
    assert rows.loc[rows["label"] == "active", ["time", "local_time"]].to_numpy().tolist() == [
        ["2018-11-04T06:59:00Z", "2018-11-04T01:59:00"],
        ["2018-11-04T07:00:00Z", "2018-11-04T01:00:00"],
    ]


def test_intervals_have_a_start_an_end_and_their_energy(crowd, export):
    rows = export("intervals", labelled_only=True).rows
    active = rows[rows["label"] == "active"]
    assert active[["start", "end", "minutes", "wh"]].to_numpy().tolist() == [
        ["2021-05-01T10:00:00Z", "2021-05-01T10:30:00Z", 30, 1000],
        ["2021-05-01T10:40:00Z", "2021-05-01T11:00:00Z", 20, pytest.approx(666.6667)],
    ]
    assert active["share"].tolist() == pytest.approx([(20 + 10 * 2 / 3) / 30, 2 / 3])
    assert rows["minutes"].sum() == 2880
    assert rows.loc[rows["label"] == "no reading", "wh"].isna().all()


def test_each_workers_answers_come_by_minute_and_by_interval(crowd, export):
    expected = {"Ann": 50, "Bo": 60, "Cy": 20}
    by_minute, by_interval = (export(table, real_names=True).rows for table in ("worker-minutes", "worker-intervals"))
    assert len(by_minute) == 4 * 1440
    assert by_minute[by_minute["label"] == "active"].groupby("worker").size().to_dict() == expected
    assert by_interval[by_interval["label"] == "active"].groupby("worker")["minutes"].sum().to_dict() == expected


def test_gold_overrules_the_crowd_and_a_day_in_two_jobs_comes_once(lab, crowd, export):
    lab.answer(lab.job(crowd.days[:1], name="Again"), crowd.ann, crowd.days[0], [])
    lab.benchmark(crowd.days[2:], gold=[[0, 5]])
    rows = export().rows
    assert rows.loc[rows["label"] == "active"].groupby("source").size().to_dict() == {"consensus": 50, "gold": 5}
    assert rows["share"][2880:].isna().all()
    assert len(rows) == 4320


def test_judgments_have_their_telemetry_and_go_into_cafed_score(lab, crowd, export, cafed, tmp_path):
    lab.benchmark(crowd.days[:1], gold=[[600, 660]])
    judgments, gold = export("judgments"), export("gold")
    first = judgments.rows.iloc[0]
    assert first[["unit", "answer", "seconds", "panel_moves"]].tolist() == [
        "Kettle/2021-05-01",
        "600-630 640-660",
        12.5,
        7,
    ]
    assert json.loads(first["tools"]) == {"pencil": 2}
    (tmp_path / "answers.csv").write_bytes(judgments.content)
    (tmp_path / "gold.csv").write_bytes(gold.content)
    scored = pd.read_csv(io.StringIO(cafed("score", tmp_path / "answers.csv", "--gold", tmp_path / "gold.csv").stdout))
    assert scored.set_index("worker").loc[crowd.ann.pseudonym, "f1"] == 1
    assert export("workers").rows.set_index("worker").loc[crowd.cy.pseudonym, "recall"] == pytest.approx(20 / 50)


def test_labels_of_any_kind_come_by_unit(lab, export):
    units = lab.texts(2)
    job = lab.job(units, lab.ask({"name": "mood", "kind": "choice", "prompt": "?", "options": ["glad", "sad"]}))
    lab.answer(job, lab.admin, units[0], {"mood": ["sad"]})
    rows = export("labels").rows.fillna({"label": ""})
    assert rows[["unit", "label", "source"]].to_numpy().tolist() == [
        ["text 0", "sad", "consensus"],
        ["text 1", "", "unanswered"],
    ]
    refused = lab.api().post(lab.api_url("exports/"), {"table": "minutes"})
    assert (refused.status_code, "power curves" in refused.json()["detail"]) == (400, True)


@pytest.mark.parametrize("table", TABLES)
def test_no_table_names_a_worker_or_holds_a_formula(lab, crowd, export, table):
    Channel.objects.update(name='=HYPERLINK("x")', household="@home")
    if table.startswith("model"):
        job = lab.job(days := lab.days(5, "=Oven"))
        for day in days[:4]:
            lab.answer(job, crowd.ann, day, [[600, 660]])
        request_training(job)
    lab.benchmark(crowd.days[:1], gold=[[600, 660]])
    decide([crowd.cy], lab.admin, standing="banned", reason="Bo told me")
    exported = export(table)
    assert not re.search(r"\b(Ann|Bo|Cy)\b", exported.content.decode() + exported.card)
    if exported.facts["name"].endswith(".csv"):
        assert not exported.rows.astype(str).stack().dropna().str.match(r"[=@]").any()
    assert exported.facts["rows"] > 0


@pytest.mark.parametrize("format", FORMATS)
def test_every_table_can_be_exported_before_anyone_has_answered(lab, export, format):
    lab.job(lab.days(1))
    for table in TABLES:
        rows = export(table, format=format, labelled_only=True).facts["rows"]
        assert rows == (1 if table == "workers" else 0), table


def test_the_card_says_where_labels_came_from_and_who_was_left_out(lab, crowd, export):
    decide([crowd.cy], lab.admin, standing="banned", reason="")
    exported = export("judgments", format="parquet")
    for fact in [
        "Source: test (imported",
        "units: 3)",
        "Method: ",
        "Judgments: 3.",
        "Agreement: 0.833",
        f"{crowd.cy.pseudonym} (judgments: 1)",
    ]:
        assert fact in exported.card
    assert pq.read_schema(io.BytesIO(exported.content)).metadata[b"data_card"].decode() == exported.card
    assert len(exported.rows) == 3
    assert export("judgments", with_banned=True).rows["banned"].tolist() == [False, False, True, False]


def test_trainset_gets_its_four_columns_without_empty_values(crowd, export):
    lines = export("trainset").content.decode().splitlines()
    assert len(lines) == 1 + 2 * 1430
    assert [lines[0], *lines[600:602]] == [
        "series,timestamp,value,label",
        "Kettle,2021-05-01T09:59:00Z,2.5,",
        "Kettle,2021-05-01T10:00:00Z,2000,active",
    ]


def test_label_studio_gets_a_task_for_each_day(crowd, export):
    first, idle, unanswered = json.loads(export("label-studio").content)
    assert first["data"]["curve"]["watts"][629:631] == [2000, None]
    assert [each["result"][0]["value"]["end"] for each in first["annotations"]] == [659, 659, 619]
    assert (idle["annotations"][0]["result"], idle["predictions"][0]["result"]) == ([], [])
    assert (unanswered["annotations"], unanswered["predictions"]) == ([], [])


def test_only_the_projects_researchers_reach_an_export(lab, crowd, export):
    url = lab.api_url(f"exports/{export().facts['id']}/file/")
    other = Lab("Other")
    assert lab.api(lab.member("Eve", Role.EXPERT)).get(url).status_code == 403
    assert other.api().get(url).status_code == 404
    assert other.api().get(url.replace(lab.api_url(), other.api_url())).status_code == 404
    assert other.api().post(other.api_url("exports/"), {"job": crowd.job.pk}).status_code == 400


def test_old_exports_go_with_their_files(crowd, export, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(making, "KEPT", 1)
    export("workers")
    old = Export.objects.get().path
    with django_capture_on_commit_callbacks(execute=True):
        export("workers")
    assert (default_storage.exists(Export.objects.get().path), default_storage.exists(old)) == (True, False)


def test_the_command_writes_the_same_file_and_its_card(crowd, export, cafed, tmp_path):
    assert cafed("export", "--job", "job").stdout_bytes == export().content
    assert cafed("export", "intervals", "--out", tmp_path / "out.parquet").exit_code == 0
    assert pd.read_parquet(tmp_path / "out.parquet")["minutes"].sum() == 4320
    assert "Labels by interval" in (tmp_path / "out.parquet.card.txt").read_text()
    assert "Choose a job" in cafed("export", "--job", "nope").stderr
    assert "cannot be written" in cafed("export", "--out", tmp_path / "no/out.csv").stderr


def test_the_plot_in_the_docs_shades_the_active_minutes(crowd, cafed, tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/exports.md").read_text()
    command, code = re.search(r"```sh\ncafed (export .*?)\n```\s+```python\n(.*?)```", page, re.S).groups()
    assert len(code.splitlines()) <= 10
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    assert cafed(*command.split()).exit_code == 0
    exec(code, names := {})
    assert len(names["ax"].collections[0].get_paths()) == 2
    assert (tmp_path / "day.png").stat().st_size > 5000
