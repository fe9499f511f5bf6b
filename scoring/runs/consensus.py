"""A job's run: the crowd's combined answer on each unit, and the label that the unit ends up with."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
import pandas as pd

from annotations.arrays import Encoded, Sheet, load
from annotations.kinds.vectors import Floats
from annotations.models import Decision, Job, Standing
from scoring.methods import agreement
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
        "judgments": job.judgments.count(),
        "bans": [decisions.filter(**{side: Standing.BANNED}).count() for side in ("standing", "old_standing")],
        "settlements": job.settlements.count(),
        "weights": digest(
            weights[weights["worker_id"].isin(job.judgments.values_list("worker", flat=True).distinct())]
        ),
        "gold": digest(gold),
        "settings": job.scoring,
    }
    return refresh(TOPIC, job.project, job, inputs, lambda: compute_consensus(job, weights, gold))


def compute_consensus(job: Job, weights: pd.DataFrame, gold: pd.DataFrame) -> Results:
    """Benchmarks that were mixed in from other batches are no part of the job."""
    own_units = job.slots.values("unit")
    gold_here = set(own_units.filter(unit__in=gold["unit_id"].tolist()).values_list("unit", flat=True))
    known: dict[int, dict[str, Any]] = {}
    for unit, question, text in gold[gold["unit_id"].isin(gold_here)].itertuples(index=False):
        known.setdefault(unit, {})[question] = orjson.loads(text)
    rulings = dict(job.settlements.order_by("pk").values_list("unit", "answers"))
    settled = {unit: answers for unit, answers in rulings.items() if answers is not None}

    given: Answers = {unit: {} for unit in settled} | known
    sheet = load(job.judgments.counting().filter(unit__in=own_units), job.template.questions, ["hidden"], given)
    # Someone who joined after the scores were computed has answered no benchmark, and gets the median weight.
    weight = weights.set_index("worker_id")["vote_weight"].reindex(sheet.workers)
    weight = weight.fillna(weights["vote_weight"].median()).fillna(1).to_numpy(np.float64)

    parts = [_combine(sheet, encoded, weight, known, settled) for encoded in sheet.questions]
    units, pieces, alphas = zip(*parts, strict=True)
    summary = {
        "judgments": len(sheet.judgments),
        "workers": len(sheet.workers),
        "alpha": {each.question["name"]: alpha for each, alpha in zip(sheet.questions, alphas, strict=True)},
        "overlap": pd.concat(units)["overlap"].mean(),
    }
    tables = {"units": pd.concat(units), "pieces": pd.concat(pieces).astype({"question": "category"})}
    return Results(tables, summary, parameters={"method": "weighted"})


def _combine(
    sheet: Sheet, encoded: Encoded, weight: Floats, gold: Answers, settled: Answers
) -> tuple[pd.DataFrame, pd.DataFrame, float | None]:
    name, answers, count = encoded.question["name"], encoded.vectors, len(sheet.units)
    majority = vote(answers)
    pieces = majority.pieces
    weighted = vote(answers, weight, pieces)
    ordinary = answers.take(~sheet.judgments["hidden"].to_numpy(np.bool_)[encoded.rows])

    answered = majority.answered > 0
    consensus = as_json(encoded.decode(weighted.marks, count)).where(answered)
    units = pd.DataFrame(
        {
            "unit_id": sheet.units,
            "question": name,
            "judgments": majority.answered,
            "overlap": agreement.overlap(ordinary),
            "majority": as_json(encoded.decode(majority.marks, count)).where(answered),
            "consensus": consensus,
            "tied": weighted.tied,
            "label": consensus,
            "source": "consensus",
        }
    )
    for source, rulings in {"gold": gold, "expert": settled}.items():
        ruled = {unit: answer[name] for unit, answer in rulings.items() if name in answer}
        rows = np.searchsorted(sheet.units, np.fromiter(ruled, np.int64))
        units.loc[rows, "label"], units.loc[rows, "source"] = as_json(list(ruled.values())).to_numpy(), source

    marked = majority.share > 0
    shares = pd.DataFrame(
        {
            "unit_id": sheet.units[pieces.unit[marked]],
            "question": name,
            "start": pieces.start[marked],
            "end": pieces.end[marked],
            "option": None if answers.shape == "sequence" else np.array(answers.labels, object)[pieces.start[marked]],
            "share": majority.share[marked],
            "probability": weighted.share[marked],
        }
    ).astype({"option": "str"})
    return units[units["label"].notna()], shares, agreement.alpha(ordinary)
