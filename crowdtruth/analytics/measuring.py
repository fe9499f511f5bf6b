"""Turns a selection's judgments into the tables of its run."""

from dataclasses import asdict

import numpy as np
import pandas as pd
from django.db.models import Count, Max, Min, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Left

from annotations.arrays import frame, load
from annotations.errors import BadInput
from annotations.kinds.vectors import Vectors
from annotations.models import Job, Judgment, Project, Slot, Unit
from crowdtruth.analytics.selection import Selection, shared_question
from crowdtruth.metrics import Report, measure
from crowdtruth.metrics.cells import with_nothing
from crowdtruth.metrics.selection import relabel
from frontend.tables import records
from scoring.runs.publishing import Results

EXCERPT = 400
OBJECTS = ("boxes",)
"""Kinds whose columns are things on one unit. The label metrics need labels that mean the same on every unit."""


def compute(project: Project, selection: Selection) -> Results:
    """What cannot be measured gives a run without tables, whose summary says why."""
    try:
        return _compute(project, selection)
    except BadInput as refusal:
        return Results({}, {"refused": str(refusal)}, asdict(selection))


def _compute(project: Project, selection: Selection) -> Results:
    chosen = list(project.jobs.filter(pk__in=selection.jobs).select_related("template").order_by("pk"))
    question, jobs = shared_question(chosen, selection.question)
    notes = [f"“{job}” does not ask this question, so it is left out." for job in chosen if job not in jobs]
    judgments = Judgment.objects.counting().filter(job__in=jobs, hidden=False)
    sheet = load(judgments, [question], ["job_id", "seconds"])
    (encoded,) = sheet.questions
    rows = sheet.judgments.iloc[encoded.rows].astype({"seconds": float})
    every = relabel(encoded.vectors, selection.merge, selection.drop)

    again = rows.duplicated(["unit", "worker"], keep="last").to_numpy()
    if again.any():
        notes.append(f"Where a worker answered a unit in several jobs, the latest counts. Left out: {again.sum():,}.")

    def measured(without: list[int]) -> tuple[Report, Vectors, pd.DataFrame]:
        kept = ~again & ~rows["worker_id"].isin(without).to_numpy()
        answers = every.take(kept)
        return (
            measure(answers, sheet.units.tolist(), sheet.workers.tolist(), rows["seconds"].to_numpy()[kept]),
            answers,
            rows[kept],
        )

    report, answers, used = measured(selection.without)
    if selection.without_spam:
        spam = report.workers.loc[report.workers["likely_spam"], "worker"].tolist()
        notes.append(f"Workers left out as likely spam: {len(spam):,}.")
        report, answers, used = measured(selection.without + spam)

    tables = {
        "units": report.units.merge(_described(jobs), on="unit").rename(columns={"unit": "unit_id"}),
        "workers": report.workers.rename(columns={"worker": "worker_id"}),
        "labels": report.labels,
        "similarity": _long(report.similarity),
        "soft_labels": report.soft_labels.rename(columns={"unit": "unit_id"}),
        "judgments": used[["id", "job_id", "unit_id", "worker_id", "seconds"]].assign(distance=report.distance),
        "picks": _picks(answers),
    }
    if question["kind"] in OBJECTS:
        tables |= {name: tables[name].head(0) for name in ("labels", "similarity", "picks")}
    summary = records(report.summary)[0] | {
        "question": question["name"],
        "prompt": question["prompt"],
        "kind": question["kind"],
        "shape": answers.shape,
        "has_labels": len(tables["labels"]) > 0,
        "groups": report.workers["group"].nunique(),
        "median_seconds": used["seconds"].median(),
        "hours": used["seconds"].sum(min_count=1) / 3600,
        "notes": notes + report.notes,
    }
    return Results(tables, summary | _span(jobs), asdict(selection))


def _span(jobs: list[Job]) -> dict[str, object]:
    """Judgments that were imported without their times all have the same one, so their span is unknown."""
    times = Judgment.objects.filter(job__in=jobs).aggregate(
        first=Min("created"), last=Max("created"), paid=Count("pk", filter=Q(supersedes=None))
    )
    return {"days": (times["last"] - times["first"]).total_seconds() / 86400 or None, "submitted": times["paid"]}


def _described(jobs: list[Job]) -> pd.DataFrame:
    units = Unit.objects.filter(pk__in=Slot.objects.filter(job__in=jobs).values("unit"))
    columns = ("id", "name", "length", "channel__household", "channel__name", "date")
    table = frame(units, *columns, text=Left(KT("content__text"), EXCERPT))
    table["name"] = [
        name or " · ".join(str(part) for part in place if pd.notna(part) and part) or f"Unit {pk}"
        for pk, name, _, *place, _ in table.itertuples(index=False)
    ]
    return table[["id", "name", "text", "length"]].rename(columns={"id": "unit"}).astype({"text": "str"})


def _long(similarity: pd.DataFrame) -> pd.DataFrame:
    labels = similarity.index.to_numpy()
    a, b = np.nonzero(~np.eye(len(labels), dtype=bool))
    return pd.DataFrame({"label": labels[a], "other": labels[b], "similarity": similarity.to_numpy(float)[a, b]})


def _picks(answers: Vectors) -> pd.DataFrame:
    """Each label of each judgment, by the judgment's row in its table."""
    if answers.shape == "sequence":
        return pd.DataFrame({"row": pd.array([], "int64"), "label": pd.array([], "str")})
    answers = with_nothing(answers)
    return pd.DataFrame({"row": answers.marks.row, "label": pd.Index(answers.labels, dtype="str")[answers.marks.start]})
