"""Which units wait for an expert, and in what order."""

from typing import Any

import pandas as pd
from django.db.models import QuerySet

from annotations.arrays import frame
from annotations.jobs import labelling_jobs
from annotations.models import Assignment, Job, Project, Slot, Unit
from scoring import results
from scoring.combining import DOUBTFUL
from scoring.models import Settlement

REASONS = {"handed over": "Handed over", "tied": "Experts tie", "disputed": "Disputed"}
"""In order of urgency: the first two get no better label until an expert acts."""
COLUMNS = {"job_id": "int64", "unit_id": "int64", "reason": "str", "dispute": "float64", "judgments": "int64"}


def waiting(project: Project) -> pd.DataFrame:
    """The COLUMNS, by reason and then the most disputed first. A ruling or a pin takes a unit out at once."""
    jobs = list(labelling_jobs(project).order_by("phase", "pk"))
    pins = project.benchmarks.filter(current=True, pinned__isnull=False)
    pinned = frame(pins, "template_id", "unit_id")
    rulings = pd.DataFrame(list(standing_rulings(project)), columns=["job_id", "unit_id"])
    parts = [_tied(project, jobs, pinned)]
    for job in (job for job in jobs if not job.phase):
        ruled = rulings.loc[rulings["job_id"] == job.pk, "unit_id"]
        parts.append(_disputed(job, [*ruled, *pinned.loc[pinned["template_id"] == job.template_id, "unit_id"]]))
    rows = pd.concat([part.reindex(columns=list(COLUMNS)).astype(COLUMNS) for part in parts])
    rows = rows.drop_duplicates(["job_id", "unit_id"])
    rows["urgency"] = pd.Categorical(rows["reason"], list(REASONS)).codes
    order = {"urgency": True, "dispute": False, "judgments": False, "job_id": True, "unit_id": True}
    return rows.sort_values(list(order), ascending=list(order.values()), ignore_index=True)


def standing_rulings(project: Project) -> dict[tuple[int, int], int]:
    """The id of the settlement that holds, by job and unit."""
    given = Settlement.objects.filter(job__project=project).order_by("pk")
    rows = given.values_list("job", "unit", "pk", "answers")
    latest = {(job, unit): answers is not None and pk for job, unit, pk, answers in rows}
    return {key: pk for key, pk in latest.items() if pk}


def settlements(project: Project) -> QuerySet[Settlement]:
    holding = Settlement.objects.filter(pk__in=list(standing_rulings(project).values()))
    return holding.select_related("job", "unit__channel", "activity__agent").defer("unit__readings").order_by("-pk")


def for_experts(unit: Unit, job: Job) -> dict[str, Any]:
    """What was said about the unit, without the workers' scores and telemetry, which are the researchers' business."""
    said = results.unit_results(unit, job)
    returned = unit.assignments.filter(state=Assignment.State.RETURNED)
    comments = {(job, worker): text for job, worker, text in returned.values_list("job", "worker", "comment")}
    kept = ("id", "job", "worker", "name", "answers", "as_expert", "counts")
    return said | {
        "judgments": [
            {name: each[name] for name in kept} | {"f1": None, "sent_back": comments.get((each["job"], each["worker"]))}
            for each in said["judgments"]
        ]
    }


def _disputed(job: Job, ruled: list[int]) -> pd.DataFrame:
    run = results.consensus_run(job)
    if run is None:
        return pd.DataFrame()
    units = run.table("units")
    units = units[(units["source"] != "gold") & ~units["unit_id"].isin(ruled)]
    units = units.groupby("unit_id", as_index=False).agg({"overlap": "min", "judgments": "max"})
    handed = units["unit_id"].isin(list(job.slots.filter(closure=DOUBTFUL).values_list("unit", flat=True)))
    reason = handed.map({True: "handed over", False: "disputed"})
    return units.assign(job_id=job.pk, reason=reason, dispute=1 - units["overlap"])[handed | (units["overlap"] < 1)]


def _tied(project: Project, jobs: list[Job], pinned: pd.DataFrame) -> pd.DataFrame:
    run = results.scores_run(project)
    if run is None:
        return pd.DataFrame()
    gold = run.table("gold")
    key = ["template_id", "unit_id"]
    tied = gold[gold["tied"]].groupby(key).agg(dispute=("disagreement", "max"), judgments=("experts", "max"))
    tied = tied.drop(list(pinned.itertuples(index=False, name=None)), errors="ignore").reset_index()
    holding = set(Slot.objects.filter(job__in=jobs, unit__in=tied["unit_id"].tolist()).values_list("job", "unit"))

    def job_for(template: int, unit: int) -> int | None:
        """Answers on a benchmark are pooled, so any job of its template shows them. One that holds it is better."""
        fitting = [job.pk for job in jobs if job.template_id == template]
        return min(fitting, key=lambda job: (job, unit) not in holding, default=None)

    found = [job_for(*each) for each in tied[key].itertuples(index=False)]
    return tied.assign(job_id=found, reason="tied").dropna(subset="job_id")
