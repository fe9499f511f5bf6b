"""A job's ordinary units, searched for accounts that copy and for units that would make good benchmarks."""

import numpy as np
import pandas as pd

from annotations.arrays import Sheet, load
from annotations.kinds.vectors import Floats, Vectors
from annotations.models import Decision, Job
from scoring.methods.accuracy import compare
from scoring.methods.telling import telling_units
from scoring.methods.voting import vote
from scoring.models import Run
from scoring.policy import copying
from scoring.policy.history import pasts
from scoring.runs.publishing import Results, digest, refresh

TOPIC = "screening"
CANDIDATES = 100


def refresh_screening(job: Job, scores: Run) -> None:
    if job.purpose != Job.Purpose.LABELLING:
        return
    workers = scores.table("workers")
    workers = workers[workers["worker_id"].isin(job.judgments.values_list("worker", flat=True).distinct())]
    skill = workers[["worker_id", "f1"]].dropna().round(1)
    inputs = {
        "judgments": job.judgments.count(),
        "benchmarks": job.template.benchmarks.count(),
        "decisions": Decision.objects.filter(worker__project=job.project_id, activity__agent__isnull=False).count(),
        "skill": digest(skill),
    }
    refresh(TOPIC, job.project, job, inputs, lambda: compute_screening(job, skill.set_index("worker_id")["f1"]))


def compute_screening(job: Job, skill: pd.Series) -> Results:
    benchmarks = job.template.benchmarks.filter(current=True).values("unit")
    sheet = load(job.judgments.counting().exclude(unit__in=benchmarks), job.template.questions, ["suggested"])
    ids, suggested = sheet.judgments["id"].to_numpy(), sheet.judgments["suggested"].to_numpy(np.bool_)
    decided, pairs = pasts(job.project.workers.all()), []
    for each in sheet.questions:
        # People who accept the same starting point give the same answer without copying.
        own = ~suggested[each.rows]
        pairs.append(copying.suspects(each.vectors.take(own), each.given, ids[each.rows[own]], sheet.workers, decided))
    tables = {"copying": copying.pooled(pairs), "candidates": _candidates(sheet, skill)}
    return Results(tables, {name: len(table) for name, table in tables.items()})


def _candidates(sheet: Sheet, skill: pd.Series) -> pd.DataFrame:
    """Where benchmarks have not told workers apart yet, how well they agree with the majority stands in for skill."""
    known = skill.reindex(sheet.workers)
    telling = np.zeros(len(sheet.units))
    for each in (each for each in sheet.questions if len(each.vectors)):
        ability = known.fillna(known.median()).to_numpy() if known.nunique() > 1 else _agreement(each.vectors, sheet)
        telling += telling_units(each.vectors, ability.clip(0.01)) / len(sheet.questions)
    answers = np.bincount(sheet.judgments["unit"], minlength=len(sheet.units))
    units = pd.DataFrame({"unit_id": sheet.units, "answers": answers, "telling": telling})
    return units[units["telling"] > 1e-9].nlargest(CANDIDATES, "telling")


def _agreement(answers: Vectors, sheet: Sheet) -> Floats:
    units = np.arange(len(sheet.units))
    majority = Vectors(answers.shape, units, np.full(len(units), -1), vote(answers).marks, answers.length)
    f1 = compare(answers, majority)["f1"].groupby(answers.worker).mean()
    return f1.reindex(range(len(sheet.workers))).fillna(0).to_numpy()
