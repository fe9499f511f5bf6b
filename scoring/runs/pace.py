"""Who answered how much, and when. Counting that is too slow for a page."""

import pandas as pd
from django.db.models import TextField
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
    # Both databases write a time as text in UTC, and cutting that is many times faster than SQLite's date functions.
    rows = frame(judgments, "worker_id", "job_id", "hidden", minute=Left(Cast("created", TextField()), MINUTE))
    # Counted here, where it gives way to annotators, and not in the database, where it would not.
    workers = rows.groupby("worker_id").size().reset_index(name="judgments")
    minutes = rows.groupby(["job_id", "hidden", "minute"]).size().reset_index(name="answers")
    # Every time zone is a whole number of quarter hours from UTC.
    minutes["time"] = pd.to_datetime(minutes["minute"], format="%Y-%m-%d %H:%M", utc=True).dt.floor("15min")
    times = minutes.astype({"job_id": int, "hidden": bool, "answers": int}).groupby(["time", "job_id", "hidden"])
    workers = workers.astype({"worker_id": int, "judgments": int})
    return Results({"workers": workers, "times": times["answers"].sum().reset_index()})
