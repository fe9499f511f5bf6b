"""How far a project is, how fast it moves, and when it will be done."""

import datetime as dt
import math
from dataclasses import dataclass

import pandas as pd
from django.utils import timezone

from annotations.jobs import labelling_jobs, with_progress
from annotations.models import Job
from scoring.dashboards.board import Board
from scoring.runs import consensus
from scoring.runs.digest import newest

WINDOW = 7
"""Days over which the pace is taken."""
DAYS_SHOWN = 30
HORIZON = 3650
"""Days. A finish further off than this is no forecast."""


@dataclass(frozen=True)
class Progress:
    """Of one job, or of all labelling jobs. A job that every worker answers has no end, so it wants nothing."""

    units: int
    finished: int
    wanted: int
    received: int
    answers: int
    per_day: float
    expected_finish: dt.date | None
    agreement: float | None

    @property
    def share(self) -> float | None:
        return self.received / self.wanted if self.wanted else (1 if self.finished else None)


@dataclass(frozen=True)
class Overview:
    total: Progress
    jobs: list[tuple[Job, Progress]]
    days: pd.DataFrame
    """date, and the answers on it: `ordinary` and on hidden `benchmarks`."""


def overview(board: Board) -> Overview:
    times = board.table("pace", "times", "time", "job_id", "hidden", "answers")
    times = times.assign(time=pd.to_datetime(times["time"], utc=True), hidden=times["hidden"].astype(bool))
    now = pd.Timestamp(timezone.now()).tz_convert(board.project.timezone)
    answers, recent = times["answers"], times["time"] > now - pd.Timedelta(days=WINDOW)
    counts = {"all": answers, "recent": answers * recent, "ordinary": answers * (recent & ~times["hidden"])}
    counted = pd.DataFrame(counts).groupby(times["job_id"]).sum().to_dict()
    age = ((now - times.groupby("job_id")["time"].min()) / pd.Timedelta(days=1)).to_dict()
    overlap = {run.job_id: run.summary.get("overlap") for run in newest(board.project, consensus.TOPIC)}

    def count(what: str, jobs: list[Job]) -> int:
        return sum(counted[what].get(job.pk, 0) for job in jobs)

    def per_day(what: str, jobs: list[Job]) -> float:
        # Work comes in sittings, so less than a day of it says nothing about the pace of a whole day.
        return count(what, jobs) / min(max([1, *(age.get(job.pk, 0) for job in jobs)]), WINDOW)

    def measure(jobs: list[Job]) -> Progress:
        bounded = [vars(job) for job in jobs if job.judgments_per_unit]
        moving = [job for job in jobs if job.judgments_per_unit and job.state == Job.State.OPEN]
        wanted, received = (sum(job[name] for job in bounded) for name in ("wanted", "received"))
        rate = per_day("ordinary", moving)
        left = sum(vars(job)["wanted"] - vars(job)["received"] for job in moving) / rate if rate else math.inf
        agreed = [(overlap[job.pk], count("all", [job]) or 1) for job in jobs if overlap.get(job.pk) is not None]
        return Progress(
            units=sum(vars(job)["units"] for job in jobs),
            finished=sum(job["finished"] for job in bounded),
            wanted=wanted,
            received=received,
            answers=count("all", jobs),
            per_day=per_day("recent", jobs),
            expected_finish=(now + pd.Timedelta(days=left)).date() if 0 < left < HORIZON else None,
            agreement=float(sum(a * n for a, n in agreed) / sum(n for _, n in agreed)) if agreed else None,
        )

    jobs = list(with_progress(labelling_jobs(board.project)).order_by("pk"))
    total = measure([job for job in jobs if job.purpose == Job.Purpose.LABELLING])
    return Overview(total, [(job, measure([job])) for job in jobs], _days(times, board.project.timezone))


def _days(times: pd.DataFrame, zone: str) -> pd.DataFrame:
    """The last days up to the latest answer, those without any included."""
    day = times["time"].dt.tz_convert(zone).dt.tz_localize(None).dt.normalize()
    counts = {"ordinary": times["answers"] * ~times["hidden"], "benchmarks": times["answers"] * times["hidden"]}
    table = pd.DataFrame(counts).groupby(day).sum()
    if len(table):
        first = max(table.index[0], table.index[-1] - pd.Timedelta(days=DAYS_SHOWN - 1))
        table = table.reindex(pd.date_range(first, table.index[-1]), fill_value=0)
    return table.astype(int).assign(date=table.index.date).reset_index(drop=True)
