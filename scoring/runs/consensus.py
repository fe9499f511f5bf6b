"""A job's run: the crowd's combined answer on each unit, and the label that the unit ends up with."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson
import pandas as pd
from django.db.models import Count, Max

from annotations.arrays import Encoded, Sheet, channels, load, watts
from annotations.jobs import answering
from annotations.kinds import applies
from annotations.kinds.base import Question
from annotations.kinds.vectors import Bools
from annotations.models import Decision, Job, Judgment, Medium, Standing
from annotations.models.work import JudgmentSet
from scoring.combining import combining_of
from scoring.methods import agreement
from scoring.methods.consensus import Consensus, Signal, combine
from scoring.methods.voting import vote
from scoring.models import Run
from scoring.runs.publishing import Results, as_json, digest, refresh

TOPIC = "consensus"
Answers = Mapping[int, Mapping[str, Any]]
"""Answers by unit id and then by question name."""


def refresh_consensus(job: Job, scores: Run) -> Run:
    weights = scores.table("workers")[["worker_id", "vote_weight"]]
    gold = scores.table("gold")
    gold = gold.loc[(gold["template_id"] == job.template_id) & gold["gold"].notna(), ["unit_id", "question", "gold"]]
    decisions = Decision.objects.filter(worker__project=job.project_id)
    inputs = {
        "batch": job.batch_id,
        "judgments": job.judgments.count(),
        "bans": [decisions.filter(**{side: Standing.BANNED}).count() for side in ("standing", "old_standing")],
        "settlements": job.settlements.count(),
        "weights": digest(weights[weights["worker_id"].isin(answering(job))]),
        "gold": digest(gold),
        "tests": _tests(job, gold).aggregate(count=Count("pk"), last=Max("pk")),
        "settings": job.scoring,
    }
    return refresh(TOPIC, job.project, job, inputs, lambda: compute_consensus(job, weights, gold))


def compute_consensus(job: Job, weights: pd.DataFrame, gold: pd.DataFrame) -> Results:
    """Benchmarks from other batches teach the method whom to believe, but are no part of the job's results."""
    own_units = job.slots.values("unit")
    known: dict[int, dict[str, Any]] = {}
    for unit, question, text in gold.itertuples(index=False):
        known.setdefault(unit, {})[question] = orjson.loads(text)
    rulings = dict(job.settlements.order_by("pk").values_list("unit", "answers"))
    settled = {unit: answers for unit, answers in rulings.items() if answers is not None}

    given: Answers = {unit: {} for unit in settled} | known
    judgments = [job.judgments.counting().filter(unit__in=own_units), _tests(job, gold)]
    sheet = load(judgments, job.template.questions, ["hidden"], given)
    own = np.isin(sheet.units, list(own_units.values_list("unit", flat=True)))
    # Someone who joined after the scores were computed has answered no benchmark, and gets the median weight.
    weight = weights.set_index("worker_id")["vote_weight"].reindex(sheet.workers)
    weight = weight.fillna(weights["vote_weight"].median()).fillna(1).to_numpy(np.float64)

    method = combining_of(job).method
    reads_curves = method == "auto" and job.template.medium == Medium.CURVE
    parts = []
    for encoded in sheet.questions:
        signal = Signal(watts(sheet.units), channels(sheet.units)) if reads_curves else None
        result = combine(encoded.vectors, method, encoded.given, weight, signal, gold_decides=False)
        tied = vote(encoded.vectors, None if method == "majority" else weight, result.pieces).tied
        parts.append(_tables(sheet, encoded, own, result, tied, {"gold": known, "expert": settled}))
    every, pieces, alphas = zip(*parts, strict=True)
    units = _where_asked(job.template.questions, every)
    workers = sheet.judgments.loc[own[sheet.judgments["unit"]], "worker"]
    summary = {
        "judgments": len(workers),
        "workers": workers.nunique(),
        "alpha": {each.question["name"]: alpha for each, alpha in zip(sheet.questions, alphas, strict=True)},
        "overlap": pd.concat(units)["overlap"].mean(),
    }
    tables = {"units": pd.concat(units), "pieces": pd.concat(pieces).astype({"question": "category"})}
    return Results(tables, summary, parameters={"method": method})


def _where_asked(questions: Sequence[Question], tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
    """A question has a label only on the units whose earlier labels lead to it."""
    kept: dict[str, pd.DataFrame] = {}
    for question, table in zip(questions, tables, strict=True):
        kept[question["name"]] = table
        if when := question.get("when"):
            earlier = kept[when["question"]]
            labels = earlier["label"].unique()
            leading = [text for text in labels if applies(question, {when["question"]: orjson.loads(text)})]
            kept[question["name"]] = table[table["unit_id"].isin(earlier["unit_id"][earlier["label"].isin(leading)])]
    return list(kept.values())


def _tests(job: Job, gold: pd.DataFrame) -> JudgmentSet:
    """What the job's workers answered, in any job but practice, on benchmarks that lie outside its batch."""
    known = set(gold["unit_id"].tolist())
    outside = known - set(job.slots.filter(unit__in=known).values_list("unit", flat=True))
    jobs = job.template.jobs.exclude(purpose=Job.Purpose.PRACTICE)
    on_benchmarks = Judgment.objects.counting().filter(job__in=jobs, unit__in=outside)
    latest = on_benchmarks.filter(worker__in=answering(job)).values("worker", "unit").annotate(last=Max("pk"))
    return Judgment.objects.counting().filter(pk__in=latest.values("last"))


def _tables(
    sheet: Sheet, encoded: Encoded, own: Bools, result: Consensus, tied: Bools, rulings: Mapping[str, Answers]
) -> tuple[pd.DataFrame, pd.DataFrame, float | None]:
    name, answers, count = encoded.question["name"], encoded.vectors, len(sheet.units)
    pieces = result.pieces
    majority = vote(answers, pieces=pieces)
    ordinary = answers.take(~sheet.judgments["hidden"].to_numpy(np.bool_)[encoded.rows] & own[answers.unit])

    answered = majority.answered > 0
    consensus = as_json(encoded.decode(result.marks, count)).where(answered)
    units = pd.DataFrame(
        {
            "unit_id": sheet.units,
            "question": name,
            "judgments": majority.answered,
            "overlap": agreement.overlap(ordinary),
            "majority": as_json(encoded.decode(majority.marks, count)).where(answered),
            "consensus": consensus,
            "confidence": result.confidence.round(6),
            "tied": tied,
            "label": consensus,
            "source": "consensus",
        }
    )
    for source, by_unit in rulings.items():
        ruled = {unit: answer[name] for unit, answer in by_unit.items() if name in answer}
        rows = np.searchsorted(sheet.units, np.fromiter(ruled, np.int64))
        units.loc[rows, "label"], units.loc[rows, "source"] = as_json(list(ruled.values())).to_numpy(), source

    marked = (majority.share > 0) & own[pieces.unit]
    shares = pd.DataFrame(
        {
            "unit_id": sheet.units[pieces.unit[marked]],
            "question": name,
            "start": pieces.start[marked],
            "end": pieces.end[marked],
            "option": None if answers.shape == "sequence" else np.array(answers.labels, object)[pieces.start[marked]],
            "share": majority.share[marked],
            "judgments": majority.answered[pieces.unit[marked]],
            "probability": result.probability[marked].round(6),
        }
    ).astype({"option": "str"})
    return units[units["label"].notna() & own], shares, agreement.alpha(ordinary)
