"""Gathers what the jobs' runs found about workers and units, so that a page or the policy need read only one run."""

from collections.abc import Mapping

import pandas as pd
from django.db.models import Max

from annotations.models import Decision, Judgment, Project
from scoring.models import Run
from scoring.policy import copying
from scoring.policy.history import Past, pasts
from scoring.runs import screening
from scoring.runs.publishing import Results, refresh

TOPIC = "digest"
DISAGREEMENT = "disagreement"
"""How the topics of the CrowdTruth metrics begin. Those with a job cover one question of all of it."""
METRICS = {
    "worker_id": "int64",
    "judgments": "int64",
    "worker_unit_disagreement": "float64",
    "likely_spam": "bool",
    "reasons": "str",
}
CANDIDATES = {"template_id": "int64", "unit_id": "int64", "answers": "int64", "telling": "float64"}
NEW_ANSWERS = 20
"""After a person's decision, disagreement flags a worker again only once they have given this many more answers."""


def refresh_digest(project: Project, scores: Run) -> Run:
    screened, measured = newest(project, screening.TOPIC), newest(project, DISAGREEMENT)
    inputs = {
        "runs": [run.pk for run in (scores, *screened, *measured)],
        "decisions": Decision.objects.filter(worker__project=project, activity__agent__isnull=False).count(),
    }
    return refresh(TOPIC, project, None, inputs, lambda: _compute(project, scores, screened, measured))


def newest(project: Project, topic: str) -> list[Run]:
    """For each job, its latest run of each topic that begins like this."""
    runs = project.runs.filter(topic__startswith=topic).exclude(job=None)
    latest = runs.values("job", "topic").annotate(latest=Max("pk")).values("latest")
    return list(Run.objects.filter(pk__in=latest).select_related("job").order_by("job", "topic"))


def _compute(project: Project, scores: Run, screened: list[Run], measured: list[Run]) -> Results:
    decided = pasts(project.workers.all())
    pairs = copying.pooled(run.table("copying") for run in (scores, *screened) if run.summary["copying"])
    metrics = _stacked([run.table("workers") for run in measured if "refused" not in run.summary], METRICS)
    found = {"copying": copying.in_words(project, pairs, decided), "disagreement": _disagreeing(metrics, decided)}
    suspicions = [
        (worker, kind, text, decided.get(worker, Past()).looked_at)
        for kind, texts in found.items()
        for worker, text in texts.items()
    ]
    candidates = [
        run.table("candidates").assign(template_id=run.job.template_id)
        for run in screened
        if run.job and run.summary["candidates"]
    ]
    tables = {
        "suspicions": pd.DataFrame(suspicions, columns=["worker_id", "kind", "text", "since"]),
        "disagreement": _mean_disagreement(metrics),
        "candidates": _stacked(candidates, CANDIDATES)
        .sort_values("telling", ascending=False, kind="stable")
        .drop_duplicates(["template_id", "unit_id"]),
    }
    return Results(tables)


def _stacked(tables: list[pd.DataFrame], columns: dict[str, str]) -> pd.DataFrame:
    parts = [table[list(columns)] for table in tables] or [pd.DataFrame(columns=list(columns))]
    return pd.concat(parts, ignore_index=True).astype(columns)


def _mean_disagreement(metrics: pd.DataFrame) -> pd.DataFrame:
    known = metrics.dropna(subset="worker_unit_disagreement")
    weighed = known.assign(total=known["worker_unit_disagreement"] * known["judgments"])
    sums = weighed.groupby("worker_id")[["total", "judgments"]].sum()
    return (sums["total"] / sums["judgments"]).reset_index(name="disagreement")


def _disagreeing(metrics: pd.DataFrame, decided: Mapping[int, Past]) -> dict[int, str]:
    spam = metrics[metrics["likely_spam"]].sort_values("judgments").drop_duplicates("worker_id", keep="last")
    return {
        worker: f"Stands apart from the crowd on {answers} answers: {reasons}."
        for worker, answers, reasons in spam[["worker_id", "judgments", "reasons"]].itertuples(index=False)
        if not (seen := decided.get(worker, Past()).looked_at)
        or Judgment.objects.filter(worker=worker, pk__gt=seen).count() >= NEW_ANSWERS
    }
