"""What has been decided about workers, as far as the policy must respect it."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When

from annotations.models import Decision, Judgment, Worker


@dataclass(frozen=True)
class Past:
    decisions: int = 0
    looked_at: int = 0
    """The worker's last judgment when a person last decided about them. Only later ones are new evidence."""
    policys_own: bool = False
    """The policy gave the worker their standing."""
    unreviewed: bool = False
    """The last word was the policy's."""


def pasts(workers: QuerySet[Worker]) -> dict[int, Past]:
    """By worker id, for those about whom anything was decided."""
    before = Judgment.objects.filter(worker=OuterRef("worker"), created__lte=OuterRef("activity__created"))
    rows = (
        Decision.objects.filter(worker__in=workers)
        .annotate(
            by=F("activity__agent"),
            # Sorting by an expression keeps the database on the worker's index, instead of walking all judgments.
            seen=Case(When(by__isnull=False, then=Subquery(before.order_by(-(F("pk") + 0)).values("pk")[:1]))),
        )
        .order_by("worker", "pk")
        .values_list("pk", "worker", "by", "seen", "old_standing", "standing", "undoes", named=True)
    )
    return {worker: _sum_up(list(own)) for worker, own in groupby(rows, lambda row: row.worker)}


def _sum_up(decisions: list[Any]) -> Past:
    """A person's decision that was undone is as if never made. Undoing the policy's is a decision like any other."""
    kept: list[Any] = []
    for decision in decisions:
        if kept and decision.undoes == kept[-1].pk and kept[-1].by:
            kept.pop()
        else:
            kept.append(decision)
    changes = [decision for decision in kept if decision.standing != decision.old_standing]
    return Past(
        decisions=len(decisions),
        looked_at=max((decision.seen or 0 for decision in kept), default=0),
        policys_own=bool(changes) and not changes[-1].by,
        unreviewed=bool(kept) and not kept[-1].by,
    )
