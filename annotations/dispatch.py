"""Decides which unit a worker gets next.

Locks are always taken in the order worker, assignment, slot. None is wider than one worker or one unit.
"""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from annotations import prepared
from annotations.errors import NotAllowed
from annotations.models import Assignment, Benchmark, Enrolment, Job, Role, Slot, Standing, Worker
from annotations.slots import take_back_expired

State = Assignment.State
SHORTLIST = 4
"""A benchmark is drawn from this many of the most telling, so that workers do not meet them in one order."""


@dataclass(frozen=True)
class Turn:
    assignment: Assignment | None
    done: int
    """How many units the worker has answered in this job, benchmarks included."""
    message: str = ""
    """Why there is no assignment."""


def next_turn(job: Job, worker: Worker) -> Turn:
    """The unit that the worker already holds, with a fresh lease, or else a new one."""
    take_back_expired(job)
    with transaction.atomic():
        worker = lock(worker)
        [enrolment] = _enrolment(job.pk, worker.pk) or [Enrolment.objects.get_or_create(job=job, worker=worker)[0]]
        if obstacle := _obstacle(job, worker, enrolment):
            return Turn(None, enrolment.done, obstacle)
        assignment = _resume(job, worker)
        if assignment is None and enrolment.done >= (job.units_per_worker or float("inf")):
            return Turn(None, enrolment.done, "You have answered as many units as this job allows. Thank you!")
        assignment = assignment or _lease(job, worker, enrolment)
    end = "You have finished this part." if job.phase else "There is nothing left for you to label. Thank you!"
    return Turn(assignment, enrolment.done, "" if assignment else end)


def lock(worker: Worker) -> Worker:
    """The worker as they are now. Their other requests, and decisions about them, wait for this transaction."""
    [fresh] = _locked_worker(worker.pk)
    fresh.project = worker.project
    if fresh.standing == Standing.BANNED:
        raise NotAllowed("An admin has banned you from this project.")
    return fresh


def take_place(assignment: Assignment) -> bool:
    """Count an assignment toward its unit's quota again, if there is room."""
    slot = _open_slots(assignment.job_id).filter(unit=assignment.unit_id)
    return assignment.hidden or bool(slot.update(taken=F("taken") + 1))


def _obstacle(job: Job, worker: Worker, enrolment: Enrolment) -> str:
    if worker.standing == Standing.PAUSED:
        return "Your work in this project is paused until an admin has looked at it."
    if job.state != Job.State.OPEN:
        return "This job is paused. Please come back later."
    if job.gated and not enrolment.admitted:
        return "This job is not open to you yet."
    return ""


def _lease_end(job: Job) -> datetime:
    return timezone.now() + timedelta(minutes=job.lease_minutes)


def _resume(job: Job, worker: Worker) -> Assignment | None:
    for assignment in _locked_unfinished(job.pk, worker.pk):
        assignment.job = job
        if assignment.state == State.RETURNED:
            return assignment
        if assignment.state == State.LEASED or take_place(assignment):
            assignment.state, assignment.expires_at = State.LEASED, _lease_end(job)
            assignment.save(update_fields=["state", "expires_at"])
            return assignment
        assignment.state = State.LAPSED
        assignment.save(update_fields=["state"])
    return None


def _lease(job: Job, worker: Worker, enrolment: Enrolment) -> Assignment | None:
    slot = _next_slot(job, worker, enrolment.cursor)
    unit = _next_benchmark(job, worker, has_other_work=slot is not None)
    hidden = unit is not None
    if unit is None:
        if slot is None:
            return None
        pk, unit, rank = slot
        _take_slot(pk)
        _move_cursor(enrolment.pk, rank)
    suggestion = job.suggestions.filter(unit=unit).values_list("answers", flat=True).first() if job.suggests else None
    assignment = Assignment(
        job=job,
        unit_id=unit,
        worker=worker,
        hidden=hidden,
        suggestion=suggestion,
        expires_at=_lease_end(job),
        previous=enrolment.latest,
    )
    return prepared.insert(assignment)


def _open_slots(job: int) -> QuerySet[Slot]:
    return Slot.objects.filter(job=job, taken__lt=F("wanted"))


def _next_slot(job: Job, worker: Worker, cursor: float | None) -> tuple[int, int, float] | None:
    """Locks an open slot that the worker has not had, and returns its (key, unit, rank)."""
    # Starting at the cursor passes over the units that this worker has answered and others have not.
    if cursor is not None and (ahead := _slot_ahead(job.pk, worker.pk, cursor)):
        return ahead[0]
    slots = _slots_for(job.pk, worker.pk)
    unlocked = slots.select_for_update(skip_locked=True).order_by("rank")
    # A slot that someone else has locked may still have room afterwards, so wait for it before giving up.
    return unlocked.first() or slots.select_for_update().order_by("pk").first()


def _slots_for(job: int, worker: int) -> QuerySet[Slot, tuple[int, int, float]]:
    had = Assignment.objects.filter(job=job, worker=worker, unit=OuterRef("unit"))
    return _open_slots(job).filter(~Exists(had)).values_list("pk", "unit", "rank")


@prepared.select
def _slot_ahead(job: int, worker: int, cursor: float) -> QuerySet[Slot, tuple[int, int, float]]:
    return _slots_for(job, worker).select_for_update(skip_locked=True).filter(rank__gt=cursor).order_by("rank")[:1]


def _next_benchmark(job: Job, worker: Worker, has_other_work: bool) -> int | None:
    """The unit of a benchmark, if it is time for one. Experts first answer those that still need their gold."""
    if not job.mix_benchmarks:
        return None
    if worker.role == Role.EXPERT and (units := _wanting_experts(job.template_id, worker.pk)):
        return units[0]
    chance = worker.project.newcomer_benchmark_chance if worker.benchmark_chance is None else worker.benchmark_chance
    # When the other work runs out first, a worker still owes enough benchmarks for their answers to be weighed.
    if not (random.random() < chance if has_other_work else worker.unproven):
        return None
    shortlist = _most_telling(job.template_id, worker.pk)
    return random.choice(shortlist) if shortlist else None


def _unseen(template: int, worker: int) -> QuerySet[Benchmark, int]:
    seen = Assignment.objects.filter(worker=worker, unit=OuterRef("unit"), job__template=template)
    benchmarks = Benchmark.objects.filter(~Exists(seen), template=template, current=True)
    return benchmarks.values_list("unit", flat=True)


@prepared.select
def _wanting_experts(template: int, worker: int) -> QuerySet[Benchmark, int]:
    return _unseen(template, worker).filter(wants_experts=True).order_by("pk")[:1]


@prepared.select
def _most_telling(template: int, worker: int) -> QuerySet[Benchmark, int]:
    return _unseen(template, worker).filter(has_gold=True, practice=False).order_by("-priority", "pk")[:SHORTLIST]


@prepared.select
def _locked_worker(pk: int) -> QuerySet[Worker]:
    return Worker.objects.select_for_update(no_key=True).filter(pk=pk)


@prepared.select
def _enrolment(job: int, worker: int) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(job=job, worker=worker)


@prepared.select
def _locked_unfinished(job: int, worker: int) -> QuerySet[Assignment]:
    unfinished = Assignment.objects.filter(
        job=job, worker=worker, state__in=[State.LEASED, State.EXPIRED, State.RETURNED]
    )
    return unfinished.select_for_update(no_key=True).order_by("state", "created")


@prepared.update
def _take_slot(pk: int) -> prepared.Change:
    return Slot.objects.filter(pk=pk), {"taken": F("taken") + 1}


@prepared.update
def _move_cursor(enrolment: int, rank: float) -> prepared.Change:
    return Enrolment.objects.filter(pk=enrolment), {"cursor": rank}
