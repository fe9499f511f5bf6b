"""Marks practice answers. It reads the facts and not a run, so that feedback never waits and is never stale."""

from typing import Any

import numpy as np
import pandas as pd

from annotations.models import Assignment, Benchmark, Project, Worker
from scoring.arrays import Evidence, load_evidence
from scoring.methods.accuracy import compare


def practice_scores(project: Project, only: Worker | None = None) -> pd.DataFrame:
    """job_id, worker_id, unit_id and score of each answer on a benchmark."""
    return _scores(load_evidence(project, only=[only.pk] if only else (), practice=True))


def feedback(assignment: Assignment) -> dict[str, Any]:
    """Gold, note and score for an answered practice unit. Without gold there is nothing to show."""
    template, unit = assignment.job.template_id, assignment.unit_id
    benchmark = Benchmark.objects.filter(template=template, unit=unit, current=True, practice=True).first()
    if benchmark is None:
        return {"gold": {}, "note": "", "score": None}
    evidence = load_evidence(assignment.job.project, only=[assignment.worker_id], practice=True)
    gold = {}
    for each in (each for each in evidence.questions if each.template.pk == template):
        row = np.flatnonzero(each.units[each.gold.unit] == unit)
        if len(row):
            gold[each.encoded.question["name"]] = each.encoded.decode(each.gold.marks.take(row), 1)[0]
    scores = _scores(evidence).set_index(["job_id", "worker_id", "unit_id"])["score"]
    return {"gold": gold, "note": benchmark.note, "score": scores.get((assignment.job_id, assignment.worker_id, unit))}


def _scores(evidence: Evidence) -> pd.DataFrame:
    """An answer's score is its F1, averaged over the questions. Leaving out a question that has gold scores 0."""
    rows = evidence.judgments
    total, asked = np.zeros(len(rows)), np.zeros(len(rows))
    for each in evidence.questions:
        total[each.rows] += compare(each.answers, each.gold)["f1"].fillna(0).to_numpy()
        asked += (rows["template_id"] == each.template.pk) & rows["unit_id"].isin(each.units[each.gold.unit])
    return rows[["job_id", "worker_id", "unit_id"]].assign(score=total / np.maximum(asked, 1))[asked > 0]
