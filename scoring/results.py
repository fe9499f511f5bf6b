"""Reads the published runs for pages and the API."""

from dataclasses import dataclass
from typing import Any

import orjson
import pandas as pd

from annotations.arrays import frame
from annotations.models import MEASURES, Benchmark, Job, Project, Standing, Task, Unit
from annotations.tasks import run_group
from frontend.tables import records
from scoring.models import Run
from scoring.runs import consensus, pace, scores
from scoring.runs.publishing import latest

WORKER_SCORES = ["trust", "online", "hamming", "activity", "precision", "recall", "f1", "wave", "weight", "vote_weight"]
ANSWER_SCORES = ["hamming", "activity", "precision", "recall", "f1"]
ANSWER_COLUMNS = ["majority", "consensus", "label"]


@dataclass(frozen=True)
class Freshness:
    run: Run | None
    task: Task | None
    """The run that is waiting, running or has failed, if any."""


def freshness(project: Project, run: Run | None) -> Freshness:
    tasks = Task.objects.filter(group=run_group(project.pk)).exclude(state=Task.State.DONE)
    return Freshness(run, tasks.order_by("pk").first())


def scores_run(project: Project) -> Run | None:
    return latest(scores.TOPIC, project)


def consensus_run(job: Job) -> Run | None:
    return latest(consensus.TOPIC, job.project, job)


def worker_scores(project: Project, run: Run | None) -> pd.DataFrame:
    """One row per worker: who they are now, their scores in this run, and their answers as last counted."""
    people = frame(project.workers.order_by("pk"), "id", "project_id", "name", "role", "standing", "flag")
    counted = latest(pace.TOPIC, project)
    counts = counted.table("workers").set_index("worker_id")["judgments"] if counted else {}
    people["judgments"] = people["id"].map(counts).fillna(0).astype(int)
    scored = run.table("workers").set_index("worker_id") if run else pd.DataFrame()
    table = people.join(scored.reindex(columns=["benchmarks", *WORKER_SCORES]).astype(float), on="id")
    return table.fillna({"benchmarks": 0}).astype({"benchmarks": int})


def gold_table(project: Project, run: Run | None) -> pd.DataFrame:
    """One row per current benchmark and question."""
    benchmarks = frame(
        project.benchmarks.filter(current=True).order_by("pk"),
        *("id", "project_id", "template_id", "unit_id", "difficulty", "practice"),
    ).astype({"template_id": int, "unit_id": int})
    gold = run.table("gold") if run else pd.DataFrame(columns=list(scores.GOLD_COLUMNS)).astype(scores.GOLD_COLUMNS)
    return benchmarks.merge(gold, how="left", on=["template_id", "unit_id"])


def parsed(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Rows of a run's table, with the answers that it holds as JSON text read back."""
    answers = {*ANSWER_COLUMNS, "gold", "ties"}
    return [
        {key: value and orjson.loads(value) if key in answers else value for key, value in row.items()} for row in rows
    ]


def unit_results(unit: Unit, job: Job) -> dict[str, Any]:
    """All that was said and derived about a unit under a job's template.

    Answers on a benchmark are pooled over jobs, so for a benchmark those of other jobs are listed too.
    """
    benchmark = Benchmark.objects.filter(template=job.template_id, unit=unit, current=True).first()
    judgments = unit.judgments.filter(current=True, **{"job__template": job.template_id} if benchmark else {"job": job})
    run, job_run = scores_run(job.project), consensus_run(job)
    scored = {row["id"]: row for row in rows_of(run, "answers", unit)}
    return {
        "job": job.pk,
        "gold": parsed(
            [row for row in rows_of(run, "gold", unit) if benchmark and row["template_id"] == job.template_id]
        ),
        "consensus": parsed(rows_of(job_run, "units", unit)),
        "pieces": rows_of(job_run, "pieces", unit),
        "minutes": [
            row for row in rows_of(run, "minutes", unit) if benchmark and row["template_id"] == job.template_id
        ],
        "judgments": [
            {
                **{name: getattr(judgment, name) for name in ("id", "answers", "as_expert", "created", *MEASURES)},
                "job": judgment.job_id,
                "worker": judgment.worker_id,
                "name": judgment.worker.name,
                "counts": judgment.worker.standing != Standing.BANNED,
                **{name: scored.get(judgment.pk, {}).get(name) for name in ANSWER_SCORES},
            }
            for judgment in judgments.select_related("worker").order_by("-as_expert", "pk")
        ],
    }


def rows_of(run: Run | None, name: str, unit: Unit) -> list[dict[str, Any]]:
    return records(run.rows_of(name, unit.pk)) if run else []
