"""Keeps a job's queue in step with the facts, and lets `scoring` steer it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import batched

from django.db import transaction
from django.db.models import F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.utils import timezone

from annotations import prepared
from annotations.models import Assignment, Enrolment, Job, Judgment, Slot

CHUNK = 2000


def recount(slots: QuerySet[Slot]) -> None:
    """Set the counters from the judgments and leases. Call it in a transaction."""
    same_slot = {"job": OuterRef("job"), "unit": OuterRef("unit"), "hidden": False}
    done = _count(Judgment.objects.counting().filter(**same_slot))
    leased = _count(Assignment.objects.filter(state=Assignment.State.LEASED, **same_slot))
    for chunk in _locked(slots):
        chunk.update(done=done, taken=done + leased)


def take_back_expired(job: Job) -> None:
    now = timezone.now()
    if _any_expired(job.pk, now):
        with transaction.atomic():
            units = dict(_expired(job.pk, now).select_for_update(skip_locked=True).values_list("pk", "unit")[:CHUNK])
            Assignment.objects.filter(pk__in=units).update(state=Assignment.State.EXPIRED, expires_at=None)
            recount(job.slots.filter(unit__in=units.values()))


def set_quotas(job: Job, special: Mapping[int, tuple[int, str]]) -> None:
    """Give the named units their (judgments wanted, closure), and all others the job's own quota."""
    changes = defaultdict(list)
    for pk, unit, *old in job.slots.values_list("pk", "unit", "wanted", "closure"):
        new = special.get(unit, (job.quota, ""))
        if new != tuple(old):
            changes[new].append(pk)
    for (wanted, closure), pks in changes.items():
        for first in range(0, len(pks), CHUNK):
            with transaction.atomic():
                for chunk in _locked(Slot.objects.filter(pk__in=pks[first : first + CHUNK])):
                    chunk.update(wanted=wanted, closure=closure)


@transaction.atomic
def put_first(job: Job, units: Sequence[int]) -> None:
    """Hand these units out before all others, in this order."""
    lowest = min(job.slots.values_list("rank", flat=True).order_by("rank").first() or 0, 0)
    held = {unit for chunk in _locked(job.slots.all()) for unit in chunk.values_list("unit", flat=True)}
    slots = [
        Slot(job=job, unit_id=unit, rank=lowest + place - len(units), wanted=0)
        for place, unit in enumerate(units)
        if unit in held
    ]
    # Every row conflicts, so this only sets ranks. bulk_update takes far longer, with the slots locked.
    Slot.objects.bulk_create(slots, update_conflicts=True, update_fields=["rank"], unique_fields=["job", "unit"])
    transaction.on_commit(lambda: Enrolment.objects.filter(job=job).update(cursor=None))


def _expired(job: int, now: datetime) -> QuerySet[Assignment]:
    return Assignment.objects.filter(job=job, expires_at__lte=now)


@prepared.select
def _any_expired(job: int, now: datetime) -> QuerySet:
    # Without the order, a plan made for any time at all would scan the table, hoping for an early hit.
    return _expired(job, now).order_by("expires_at").values_list("job")[:1]


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.order_by().values(count=Func(F("pk"), function="COUNT", output_field=IntegerField())))


def _locked(slots: QuerySet[Slot]) -> list[QuerySet[Slot]]:
    """The slots in chunks, locked in one order everywhere so that two writers cannot deadlock."""
    pks = slots.select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True)
    return [Slot.objects.filter(pk__in=chunk) for chunk in batched(pks, CHUNK, strict=False)]
