import io

import pandas as pd
import pytest

from annotations.models import Judgment, Role, Standing, Task, Unit, Worker
from crowdtruth.analytics import runs
from crowdtruth.metrics import disagreement
from scoring.exports.making import write
from scoring.exports.selection import Selection as Export
from scoring.models import Run
from tests.lab import Lab


def ask(lab, path, **query):
    """Waits for the task, as a client would."""
    reply = lab.api().get(lab.api_url(f"analytics/{path}/"), query)
    if reply.status_code == 202 or reply.json().get("updating"):
        lab.run_tasks()
        reply = lab.api().get(lab.api_url(f"analytics/{path}/"), query)
    return reply.json()


def column(lab, path, name, **query):
    return [row[name] for row in ask(lab, path, **query)["results"]]


def on_a_frame(said, **options):
    rows = [(unit, name, answer.split()) for name, answers in said.items() for unit, answer in enumerate(answers)]
    return disagreement(pd.DataFrame(rows, columns=["unit", "worker", "answer"]), **options)


def test_a_job_is_measured_unasked_and_as_the_function_measures_it(lab, moods):
    assert lab.api().get(lab.api_url("analytics/summary/")).json()["updating"] is False
    expected = on_a_frame(moods.said)
    assert column(lab, "units", "uqs") == pytest.approx(sorted(expected.units["uqs"]))
    for name in ("wqs", "worker_worker_disagreement"):
        assert column(lab, "workers", name, sort="worker_id") == pytest.approx(expected.workers[name].tolist())
    assert ask(lab, "summary")["alpha"] == pytest.approx(expected.alpha)
    assert (column(lab, "workers", "name")[0], column(lab, "workers", "status")[0]) == ("=spam", "Likely spam")
    assert len(ask(lab, "similarity")["results"]) == 12


def test_a_selection_is_a_task_and_changes_nothing_stored(lab, moods):
    stored = list(Judgment.objects.values_list("answers", "current"))
    query = {"without": moods.workers["cat"].pk, "merge": ["glad", "calm"], "into": ["fine", "fine"], "drop": "<b>odd"}
    waiting = [lab.api().get(lab.api_url("analytics/units/"), query) for _ in range(2)]
    assert [(each.status_code, each.json()["task"]) for each in waiting] == [(202, Task.objects.last().pk)] * 2
    expected = on_a_frame(moods.said, without_workers=["cat"], merge={"glad": "fine", "calm": "fine"}, drop=["<b>odd"])
    assert column(lab, "units", "clarity", sort="unit_id", **query) == pytest.approx(expected.units["clarity"].tolist())
    assert set(column(lab, "labels", "label", **query)) == {"fine", "sad", "(nothing)"}
    assert list(Judgment.objects.values_list("answers", "current")) == stored
    assert ask(lab, "summary")["workers"] == 4
    assert ask(lab, "summary", without_spam=True)["workers"] == 3


def test_jobs_are_measured_together_and_a_workers_latest_answer_counts(lab, moods):
    wider = lab.ask(moods.question | {"options": ["glad", "cross"]})
    again = lab.job(moods.units[:1], wider, name="Again")
    lab.answer(again, moods.workers["ada"], moods.units[0], {"mood": ["cross"]})
    curves = lab.job(lab.days(1), name="Curves")
    query = {"job": [moods.job.pk, again.pk, curves.pk]}
    summary = ask(lab, "summary", **query)
    assert (summary["judgments"], len(summary["notes"])) == (24, 2)
    assert column(lab, "judgments", "answer", unit=moods.units[0].pk, worker=moods.workers["ada"].pk, **query) == [
        ["cross"]
    ]


def test_a_ban_a_correction_and_hidden_benchmarks_are_respected(lab, moods):
    Worker.objects.filter(name="=spam").update(standing=Standing.BANNED)
    assert ask(lab, "summary")["judgments"] == 18
    Judgment.objects.filter(unit=moods.units[5]).update(hidden=True)
    Judgment.objects.filter(unit=moods.units[1], worker=moods.workers["cat"]).update(current=False)
    lab.answer(moods.job, moods.workers["cat"], moods.units[1], {"mood": ["glad"]})
    assert column(lab, "units", "uqs") == pytest.approx([1] * 5)


def test_each_filter_narrows_every_table_and_changes_no_score(lab, moods):
    assert column(lab, "units", "name", label="calm", sort="name") == ["text 1", "text 3", "text 5"]
    assert column(lab, "units", "name", label_a="calm", label_b="sad") == ["text 5"]
    assert column(lab, "labels", "label", status="Likely spam") == ["<b>odd"]
    assert column(lab, "workers", "name", label="sad", clarity_max=0.8) == ["cat"]
    assert column(lab, "judgments", "worker", wqs_max=0.01) == ["=spam"] * 6
    assert column(lab, "units", "uqs", unit=moods.units[5].pk) == column(lab, "units", "uqs")[:1]


def test_a_chart_follows_every_selection_but_its_own(lab, moods):
    scatter, _, labels = ask(lab, "charts", section="units", label="sad")["charts"]
    assert sorted(scatter["series"][0]["labels"]) == ["text 2", "text 4", "text 5"]
    assert len(labels["series"][0]["y"]) == 4


def test_soft_labels_keep_the_disagreement(lab, moods):
    reply = lab.client().get(lab.url("analytics/units/"), {"download": "soft-labels", "unit": moods.units[1].pk})
    table = pd.read_csv(io.StringIO(reply.text)).set_index("label")
    assert table["share"].to_dict() == {"glad": 0.5, "calm": 0.25, "<b>odd": 0.25}
    assert table["uas"].sum() == pytest.approx(1)


def test_the_export_of_soft_labels_has_each_units_text_and_pivots_for_training(lab, moods):
    lab.job(lab.days(1), name="Unanswered")
    out = io.BytesIO()
    write(Export(lab.project, "soft-labels", "parquet"), out)
    wide = pd.read_parquet(out).pivot(index="text", columns="label", values="share").fillna(0)
    assert wide.loc["Sentence 5."].to_dict() == {"glad": 0.25, "calm": 0.5, "sad": 0.25, "<b>odd": 0.25}
    assert wide.shape == (6, 4)


def test_jobs_stand_side_by_side_with_time_cost_and_quality(lab, moods):
    (row,) = ask(lab, "jobs")["results"]
    assert [row[name] for name in ("name", "median_seconds", "cost", "cost_per_unit")] == ["Moods", 10, 12, 2]
    assert row["mean_uqs"] == ask(lab, "summary")["mean_uqs"]
    assert ask(lab, "jobs", median_seconds_min=11)["results"] == []


def test_curves_are_measured_by_overlap_and_minute(lab):
    (day,) = lab.days(1)
    job = lab.job([day])
    for name, answer in {"ada": [[0, 10]], "bob": [[5, 15]]}.items():
        lab.answer(job, lab.member(name), day, answer)
    (unit,) = ask(lab, "units")["results"]
    assert (unit["name"], unit["clarity"]) == ("Kettle · 2021-05-01", pytest.approx(1 / 3))
    assert column(lab, "soft-labels", "agreement") == [0, 1, 0, 1]
    strip = lab.client().get(lab.url(f"units/{day.pk}/")).context["figures"][0]["stack"]["strips"][1]
    assert (strip["label"], strip["values"][:20]) == ("Agreement", [0] * 5 + [1] * 5 + [0] * 5 + [1] * 5)
    for section in ("units", "workers", "labels", "judgments", "jobs"):
        assert lab.client().get(lab.url(f"analytics/{section}/")).status_code == 200


def test_boxes_have_vectors_and_pictures_but_no_label_metrics(lab):
    (unit,) = lab.texts(1)
    Unit.objects.update(medium="image", file="media/rose.png", hash="abc")
    job = lab.job([unit], lab.ask({"name": "roses", "kind": "boxes", "prompt": "Roses?"}, medium="image"))
    near, far = {"box": [0.1, 0.1, 0.4, 0.4]}, {"box": [0.6, 0.6, 0.9, 0.9]}
    for name, boxes in {"ada": [near], "bob": [near, far]}.items():
        lab.answer(job, lab.member(name), unit, {"roses": boxes})
    assert column(lab, "units", "uqs") == pytest.approx([0.5**0.5])
    assert column(lab, "labels", "label") == []
    pages = {
        name: lab.client().get(lab.url(f"analytics/{name}/")).text
        for name in ("units", "workers", "labels", "judgments")
    }
    assert "<span>box 1 <b>2</b>" in pages["units"]
    assert lab.api_url("media/abc/") in pages["units"]
    assert "no labels to compare" in pages["labels"]


@pytest.mark.parametrize("query", ["", "uqs_min=2&label=unheard&unit=99999999999999999999&worker=0&q=zzz"])
def test_pages_and_their_downloads_keep_users_text_inert(lab, moods, query):
    for section in ("units", "workers", "labels", "judgments", "jobs"):
        page = lab.client().get(lab.url(f"analytics/{section}/?{query}"))
        assert (page.status_code, "<b>odd" in page.text) == (200, False)
        assert ",=spam" not in lab.client().get(lab.url(f"analytics/{section}/?{query}&download=table")).text


def test_a_bad_query_names_its_cause(lab, moods):
    for query, cause in [
        ({"job": 9999}, "no job 9999"),
        ({"job": "x"}, "job: A valid integer"),
        ({"question": "size"}, "They have: mood"),
        ({"merge": "glad"}, "one `into` for each"),
        ({"drop": "unheard"}, "no label 'unheard'"),
        ({"uqs_min": "low"}, "uqs_min: A valid number"),
        ({"sort": "colour"}, "sort must be one of"),
    ]:
        assert cause in ask(lab, "units", **query)["detail"]


def test_old_selections_are_forgotten_but_not_the_jobs(lab, moods, monkeypatch):
    monkeypatch.setattr(runs, "KEPT_SELECTIONS", 1)
    for label in ("glad", "calm"):
        ask(lab, "summary", drop=label)
    assert list(Run.objects.filter(topic__startswith="disagreement").order_by("pk").values_list("job", flat=True)) == [
        moods.job.pk,
        None,
    ]


def test_only_the_projects_researchers_see_its_analytics(lab, moods):
    other, expert = Lab("Other"), lab.member("eve", Role.EXPERT)
    assert lab.api(expert).get(lab.api_url("analytics/units/")).status_code == 403
    assert lab.client(expert).get(lab.url("analytics/")).status_code == 403
    assert other.client().get(lab.url("analytics/")).status_code == 404
    assert other.api().get(other.api_url("analytics/units/"), {"job": moods.job.pk}).status_code == 400
    assert "Once a job has answers" in other.client().get(other.url("analytics/")).text
