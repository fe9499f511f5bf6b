"""A project's jobs side by side: one row for each job and question, from the summaries of their runs."""

import pandas as pd

from annotations.models import Project
from crowdtruth.analytics.selection import TOPIC
from crowdtruth.analytics.view import Filters, ranges_in, within
from scoring.models import Run

COUNTS = ["units", "judgments", "workers", "likely_spam"]
SCORES = ["median_seconds", "hours", "days", "cost", "cost_per_unit", "mean_uqs", "mean_wqs", "mean_clarity", "alpha"]
JOB_RANGES = ("median_seconds", "mean_uqs")


def job_table(project: Project) -> pd.DataFrame:
    runs = Run.objects.filter(project=project, topic__startswith=TOPIC, job__isnull=False).select_related("job")
    latest = {(run.job_id, run.topic): run for run in runs.order_by("job", "pk")}
    rows = []
    for run in latest.values():
        if run.job and "refused" not in run.summary:
            cost = None if run.job.reward is None else float(run.job.reward) * run.summary["submitted"]
            money = {"cost": cost, "cost_per_unit": cost and cost / run.summary["units"]}
            rows.append(run.summary | money | {"job_id": run.job_id, "name": run.job.name})
    return pd.DataFrame(rows, columns=["job_id", "name", "question", *COUNTS, *SCORES]).astype(
        dict.fromkeys(SCORES, float)
    )


def narrowed(jobs: pd.DataFrame, filters: Filters, *ignored: str) -> pd.DataFrame:
    for name in set(ranges_in(filters, JOB_RANGES)) - set(ignored):
        jobs = jobs[within(jobs, name, filters)]
    return jobs[jobs["job_id"] == filters["only_job"]] if "only_job" in filters.keys() - ignored else jobs
