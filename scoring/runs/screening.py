"""A job's answers, searched for accounts that copy and for units that would make good benchmarks."""

from typing import Any

import numpy as np
import orjson
import pandas as pd

from annotations.arrays import Sheet, load
from annotations.jobs import answering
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
    workers = workers[workers["worker_id"].isin(answering(job))]
    skill = workers[["worker_id", "f1"]].dropna().round(1)
    gold = scores.table("gold")
    gold = gold.loc[(gold["template_id"] == job.template_id) & gold["gold"].notna(), ["unit_id", "question", "gold"]]
    inputs = {
        "judgments": job.judgments.count(),
        "benchmarks": job.template.benchmarks.count(),
        "decisions": Decision.objects.filter(worker__project=job.project_id, activity__agent__isnull=False).count(),
        "skill": digest(skill),
        "gold": digest(gold),
    }
    refresh(TOPIC, job.project, job, inputs, lambda: compute_screening(job, skill.set_index("worker_id")["f1"], gold))


def compute_screening(job: Job, skill: pd.Series, gold: pd.DataFrame) -> Results:
    """Answers on benchmarks add to the evidence of copying. If there are no others, the project's run has seen all."""
    benchmarks = list(job.template.benchmarks.filter(current=True).values_list("unit", flat=True))
    judgments = job.judgments.counting()
    if not judgments.exclude(unit__in=benchmarks).exists():
        return Results({}, {"copying": 0, "candidates": 0})
    known: dict[int, dict[str, Any]] = {}
    for unit, question, text in gold.itertuples(index=False):
        known.setdefault(unit, {})[question] = orjson.loads(text)
    sheet = load(judgments, job.template.questions, ["suggested"], known)
    decided, pairs = pasts(job.project.workers.all()), []
    for each in sheet.questions:
        rows = sheet.judgments.iloc[each.rows]
        suggested = rows["suggested"].to_numpy(np.bool_)
        pairs.append(
            copying.suspects(each.vectors, each.given, rows["id"].to_numpy(), suggested, sheet.workers, decided)
        )
    candidates = _candidates(sheet, skill)
    candidates = candidates[~candidates["unit_id"].isin(benchmarks)].nlargest(CANDIDATES, "telling")
    tables = {"copying": copying.pooled(pairs), "candidates": candidates}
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
    return units[units["telling"] > 1e-9]


def _agreement(answers: Vectors, sheet: Sheet) -> Floats:
    units = np.arange(len(sheet.units))
    majority = Vectors(answers.shape, units, np.full(len(units), -1), vote(answers).marks, answers.length)
    f1 = compare(answers, majority)["f1"].groupby(answers.worker).mean()
    return f1.reindex(range(len(sheet.workers))).fillna(0).to_numpy()
