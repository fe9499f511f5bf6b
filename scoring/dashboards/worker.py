"""One worker: their scores over time, their answers against gold, their habits, and what coaching did."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import pandas as pd

from annotations.arrays import frame
from annotations.models import MEASURES, Judgment, Worker
from scoring.dashboards.benchmarks import unit_facts
from scoring.dashboards.board import Board
from scoring.methods import online
from scoring.methods.settings import DIFFICULTY
from scoring.results import ANSWER_SCORES
from scoring.studies.facts import study_jobs

REMEMBERING = (0.0, 0.5, 1.0)
SERIES = ("overall", "unweighted", *DIFFICULTY)
LEVELS = {coefficient: level for level, coefficient in DIFFICULTY.items()}
SCORED = ["id", "worker_id", "job_id", "template_id", "unit_id", "difficulty", *ANSWER_SCORES, "combined", "trust"]
HABITS = {
    "seconds": "Seconds per unit",
    "panel_moves": "Mouse movements over the unit",
    "toolbox_moves": "Mouse movements over the tools",
    "week_moves": "Mouse movements over the week",
    "panel_ms": "Milliseconds over the unit",
    "toolbox_ms": "Milliseconds over the tools",
    "week_ms": "Milliseconds over the week",
}
LATEST = 1000
"""Habits are taken from this many answers."""


def scored_answers(board: Board, workers: Sequence[int]) -> pd.DataFrame:
    """Their answers on benchmarks that have gold. `step` numbers each worker's from 1."""
    answers = board.table("scores", "answers", *SCORED)
    own = answers[answers["worker_id"].isin(workers) & answers["f1"].notna()]
    return own.assign(step=own.groupby("worker_id").cumcount() + 1)


def online_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """Figures 2 and 3 of the paper: worker_id, series, remember, step and score.

    The series of a difficulty replays only its benchmarks. `unweighted` takes every benchmark for a medium one.
    """
    answers = answers[["worker_id", "step", "difficulty", "combined"]]
    rows = pd.concat(
        [
            answers.assign(series="overall"),
            answers.assign(series="unweighted", difficulty=DIFFICULTY["medium"]),
            answers.assign(series=answers["difficulty"].map(LEVELS)),
        ],
        ignore_index=True,
    )
    line = rows.groupby(["worker_id", "series"]).ngroup().to_numpy(np.int64)
    combined, difficulty = (rows[name].to_numpy(np.float64) for name in ("combined", "difficulty"))
    rows = rows[["worker_id", "series", "step"]]
    replays = [rows.assign(remember=r, score=online.online(line, combined, difficulty, r)) for r in REMEMBERING]
    return pd.concat(replays, ignore_index=True)


def against_gold(board: Board, worker: Worker, answers: pd.DataFrame) -> pd.DataFrame:
    """The worker's scored answers, the latest first, with `answers` and `gold` by question name."""
    own = answers[answers["worker_id"] == worker.pk].iloc[::-1]
    units = own["unit_id"].tolist()
    given = (
        frame(worker.judgments.filter(unit__in=units), "id", "answers", "seconds").astype({"id": int}).set_index("id")
    )
    golds = board.table("scores", "gold", "template_id", "unit_id", "question", "gold").dropna()
    gold: dict[tuple[int, int], dict[str, Any]] = {}
    for template, unit, question, text in golds[golds["unit_id"].isin(units)].itertuples(index=False):
        gold.setdefault((template, unit), {})[question] = orjson.loads(text)
    return (
        own.join(given, on="id")
        .join(unit_facts(units), on="unit_id")
        .assign(
            project_id=worker.project_id,
            difficulty=own["difficulty"].map(LEVELS),
            gold=[gold[key] for key in zip(own["template_id"], own["unit_id"], strict=True)],
        )
    )


def habits(worker: Worker) -> dict[str, Any]:
    """The worker's median of each measure beside the experts'. If they share units, only those are compared."""
    timed = Judgment.objects.filter(current=True, seconds__isnull=False).order_by("-created")
    own = frame(timed.filter(worker=worker)[:LATEST], "unit_id", *MEASURES).astype(float)
    experts = worker.project.workers.exclude(pk=worker.pk).filter(role="expert").exclude(standing="banned")
    theirs = frame(timed.filter(worker__in=experts, as_expert=True)[:LATEST], "unit_id", *MEASURES).astype(float)
    shared = np.intersect1d(own["unit_id"], theirs["unit_id"])
    if len(shared):
        own, theirs = (side[side["unit_id"].isin(shared)] for side in (own, theirs))
    medians = pd.DataFrame({"worker": own.median(), "experts": theirs.median()}).loc[list(HABITS)]
    medians["ratio"] = medians["worker"] / medians["experts"].replace(0, np.nan)
    measures = medians.assign(measure=list(HABITS), name=list(HABITS.values()))
    used = measures[["worker", "experts"]].max(axis="columns") > 0
    return {"answers": len(own), "expert_answers": len(theirs), "shared_units": len(shared), "measures": measures[used]}


def coaching(board: Board, worker: Worker, answers: pd.DataFrame) -> list[dict[str, Any]]:
    """For each study, the worker's mean scores on the benchmarks that they answered in both of its rounds."""
    own, names, studies = answers[answers["worker_id"] == worker.pk], [*ANSWER_SCORES, "combined"], []
    for study in study_jobs(board.project):
        first, second = (own[own["job_id"] == job] for job in (study.first_round, study.second_round))
        if len(both := np.intersect1d(first["unit_id"], second["unit_id"])):
            before, after = (side.loc[side["unit_id"].isin(both), names].mean().to_dict() for side in (first, second))
            studies.append(
                {"study": study.id, "name": study.name, "benchmarks": len(both), "before": before, "after": after}
            )
    return studies
