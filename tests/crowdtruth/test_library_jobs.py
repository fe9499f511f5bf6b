"""A job of each kind, from the answers to the scores, the metrics, the pages and the exports."""

import io
import json

import pandas as pd
import pytest

from annotations import standing
from crowdtruth.library import adopt
from crowdtruth.workflows.passing import agreed
from scoring import results
from scoring.exports.making import write
from scoring.exports.selection import Selection
from scoring.review import rulings
from tests.specimens import picture, place, sentence, video

TEXT = "🌷 Low dose aspirin prevents a heart attack."
YES = {"term1_complete": ["yes"], "term2_complete": ["yes"]}


def completed(words):
    return YES | {"term1_complete": ["no"], "term1": [place(TEXT, words)]}


def flowers(*lefts, name="rose"):
    drawn = [{"box": [left, 0.1, round(left + 0.2, 5), 0.3], "name": name} for left in lefts]
    return {"flowers": drawn, "flower_count": ["0"]}


def seen(*moments):
    return {"depicted": ["dawn"], "moments": list(moments), "associated": []}


def terms(lab):
    return sentence(lab, TEXT, term1="aspirin", term2="heart attack")


CASES = {
    "FactSpan": (
        terms,
        "term1",
        [completed("Low dose aspirin"), completed("dose aspirin"), YES, completed("dose aspirin")],
    ),
    "FlowerEx": (
        lambda lab: picture(lab, 60, 40),
        "flowers",
        [flowers(0.1, 0.7), flowers(0.12), flowers(0.15, name="peony")],
    ),
    "VidEventEx": (lambda lab: video(lab, 3), "moments", [seen([0, 20]), seen([5, 25]), seen([10, 30])]),
}
LABELS = {
    "FactSpan": ("6-18", "dose aspirin"),
    "FlowerEx": ("0.12 0.1 0.32 0.3 rose", "1 box: rose"),
    "VidEventEx": ("5-25", "0.5–2.5 s"),
}


def crowd(lab, name, units, answers, role="annotator"):
    job = lab.job(units, adopt(lab.activity, name), judgments_per_unit=None)
    for number, answer in enumerate(answers):
        worker = lab.member(f"{role} {number}", role)
        for unit in units:
            lab.answer(job, worker, unit, answer)
    lab.run_tasks()
    return job


def exported(lab, table):
    out = io.BytesIO()
    write(Selection(lab.project, table=table, format="parquet", real_names=True), out)
    return pd.read_parquet(out)


def gold(lab):
    table = results.scores_run(lab.project).table("gold").dropna(subset="gold")
    return {row.question: json.loads(row.gold) for row in table.itertuples()}


@pytest.mark.parametrize("name", CASES)
def test_a_job_of_each_kind_reaches_every_result(lab, name):
    make, question, answers = CASES[name]
    first, second, benchmark = units = [make(lab) for _ in range(3)]
    job = crowd(lab, name, units, answers)
    lab.benchmark([benchmark], answers[1], job.template)
    lab.run_tasks()

    labels = exported(lab, "labels").query("question == @question")
    assert labels[["label", "words"]].to_numpy().tolist()[:2] == [list(LABELS[name])] * 2
    assert labels["source"].tolist() == ["consensus", "consensus", "gold"]
    assert exported(lab, "workers").set_index("worker").loc["annotator 1", "f1"] == 1
    soft = exported(lab, "soft-labels").query("question == @question and votes > 0")
    assert soft["share"].max() == 1
    assert soft["share"].min() == pytest.approx(1 / 3)
    assert question in set(exported(lab, "judgments")["question"]) & set(exported(lab, "gold")["question"])

    client, worker = lab.client(), lab.project.workers.get(name="annotator 0")
    for path in (f"units/{first.pk}/", f"jobs/{job.pk}/review/{second.pk}/"):
        assert LABELS[name][1] in client.get(lab.url(path)).content.decode()
    for path in ("", f"jobs/{job.pk}/", "units/", "benchmarks/", "review/", f"workers/{worker.pk}/"):
        assert client.get(lab.url(path)).status_code == 200, path
    for section in ("jobs", "units", "workers", "labels"):
        page = client.get(lab.url(f"analytics/{section}/"), {"job": job.pk, "question": question})
        assert page.status_code == 200, section
    measured = lab.api().get(lab.api_url("analytics/units/"), {"job": job.pk, "question": question}).json()
    assert all(0 < row["uqs"] < 1 for row in measured["results"])
    assert len(measured["results"]) == 3


def test_gold_boxes_come_from_the_experts_who_count_and_from_nobody_else(lab):
    units = [picture(lab, 60, 40)]
    job = crowd(lab, "FlowerEx", units, [flowers(0.16, name="peony")] * 4)
    lab.benchmark(units, template=job.template)
    experts = [lab.member(f"expert {number}", "expert") for number in range(3)]
    for expert, left in zip(experts, (0.1, 0.12, 0.13), strict=True):
        lab.answer(job, expert, units[0], flowers(left))
    lab.run_tasks()
    assert gold(lab)["flowers"] == flowers(0.12)["flowers"]
    standing.decide(experts[2:], lab.admin, standing="banned")
    lab.run_tasks()
    assert gold(lab)["flowers"] == flowers(0.11)["flowers"]
    rulings.pin(lab.admin, job.template, units[0], flowers(0.5, name="iris"))
    lab.run_tasks()
    assert gold(lab)["flowers"] == flowers(0.5, name="iris")["flowers"]


def test_a_question_that_the_label_does_not_lead_to_has_no_label_and_no_gold(lab):
    outvoted, settled, benchmark = (terms(lab) for _ in range(3))
    job = crowd(lab, "FactSpan", [outvoted, benchmark], [YES, YES, completed("dose aspirin")], "expert")
    lab.benchmark([benchmark], template=job.template)
    other = crowd(lab, "FactSpan", [settled], [completed("dose aspirin")] * 2)
    rulings.settle(lab.admin, other, settled, YES)
    lab.run_tasks()
    assert gold(lab) == YES
    labels = exported(lab, "labels").query("question == 'term1'")
    assert (labels["source"].tolist(), labels["label"].count()) == (["not asked"] * 3, 0)
    passed = [agreed(results.consensus_run(each), 0.3) for each in (job, other)]
    assert (passed[0][outvoted.pk]["term1"], passed[1][settled.pk]) == ([place(TEXT, "dose aspirin")], YES)
