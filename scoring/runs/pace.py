"""Who answered how much, and when. Counting that is too slow for a page."""

import pandas as pd
from django.db.models import Count, TextField
from django.db.models.functions import Cast, Left

from annotations.arrays import frame
from annotations.models import Judgment, Project
from scoring.runs.publishing import Results, refresh

TOPIC = "pace"
MINUTE = len("2021-05-01 12:00")


def refresh_pace(project: Project) -> None:
    judgments = Judgment.objects.filter(job__in=project.jobs.values("pk"))
    refresh(TOPIC, project, None, {"judgments": judgments.count()}, lambda: compute_pace(project))


def compute_pace(project: Project) -> Results:
    judgments = Judgment.objects.filter(job__in=project.jobs.values("pk"), current=True)
    workers = frame(judgments.values("worker_id"), "worker_id", judgments=Count("pk"))
    # Both databases write a time as text in UTC, and cutting that is many times faster than SQLite's date functions.
    timed = judgments.annotate(minute=Left(Cast("created", TextField()), MINUTE)).values("job_id", "hidden", "minute")
    minutes = frame(timed, "job_id", "hidden", "minute", answers=Count("pk"))
    # Every time zone is a whole number of quarter hours from UTC.
    minutes["time"] = pd.to_datetime(minutes["minute"], format="%Y-%m-%d %H:%M", utc=True).dt.floor("15min")
    times = minutes.astype({"job_id": int, "hidden": bool, "answers": int}).groupby(["time", "job_id", "hidden"])
    workers = workers.astype({"worker_id": int, "judgments": int})
    return Results({"workers": workers, "times": times["answers"].sum().reset_index()})
