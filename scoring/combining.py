"""How a job combines its answers, and whether it adapts the number of workers to each unit."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import Count, Q, Sum

from annotations.errors import BadInput
from annotations.jobs import change_job
from annotations.models import Job
from scoring.methods.redundancy import Rule, decide

CONFIDENT, DOUBTFUL = "confident", "doubtful"
"""The closures of a slot under adaptive redundancy. A doubtful unit waits for an expert's ruling."""


@dataclass(frozen=True)
class Combining:
    method: str = "auto"
    adaptive: bool = False
    confidence: float = Rule.confidence
    least: int = Rule.least
    most: int = Rule.most

    @property
    def rule(self) -> Rule:
        return Rule(self.confidence, self.least, self.most)


def combining_of(job: Job) -> Combining:
    chosen = Combining(**job.scoring)
    return replace(chosen, adaptive=False) if _needs_fixed_number(job) else chosen


@transaction.atomic
def change_combining(job: Job, **changes: Any) -> Combining:
    chosen = replace(combining_of(job), **changes)
    if chosen.adaptive and _needs_fixed_number(job):
        raise BadInput("Only a labelling job with a set number of judgments per unit can adapt that number.")
    if chosen.adaptive and chosen.method != "auto":
        raise BadInput("Adaptive redundancy needs a calibrated confidence, which only the automatic method gives.")
    change_job(job, scoring=asdict(chosen) | asdict(chosen.rule))
    return chosen


def adaptive_quotas(job: Job, units: pd.DataFrame) -> dict[int, tuple[int, str]]:
    """(judgments wanted, closure) by unit id, from a run's table. A unit is as sure as its least sure question."""
    chosen = combining_of(job)
    if not chosen.adaptive:
        return {}
    found = units.groupby("unit_id").agg({"confidence": "min", "judgments": "max"})
    verdict = decide(found["confidence"].to_numpy(), found["judgments"].to_numpy(), chosen.rule)
    quotas = dict.fromkeys(job.slots.values_list("unit", flat=True), (chosen.least, ""))
    quotas |= {unit: (wanted, "") for unit, wanted in zip(found.index, verdict.wanted.tolist(), strict=True)}
    quotas |= dict.fromkeys(found.index[verdict.settled], (0, CONFIDENT))
    return quotas | dict.fromkeys(found.index[verdict.doubtful], (0, DOUBTFUL))


def savings(job: Job) -> dict[str, int]:
    """Of the units that the rule has closed: how many, and the judgments saved against the job's fixed number."""
    counts = job.slots.filter(closure__in=[CONFIDENT, DOUBTFUL]).aggregate(
        confident=Count("pk", filter=Q(closure=CONFIDENT)),
        doubtful=Count("pk", filter=Q(closure=DOUBTFUL)),
        used=Sum("done", default=0),
    )
    return counts | {"saved": (counts["confident"] + counts["doubtful"]) * job.quota - counts["used"]}


def _needs_fixed_number(job: Job) -> bool:
    return job.judgments_per_unit is None or job.purpose != Job.Purpose.LABELLING
