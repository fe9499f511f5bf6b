"""Batches and jobs."""

import random
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Least

from annotations.bulk import insert
from annotations.errors import BadInput
from annotations.models import Activity, Batch, Enrolment, Job, Judgment, Medium, Project, Slot, Template, Unit, Worker
from annotations.tasks import request_run

NEARLY_EMPTY = 0.1
"""A day with readings for less than this share of its minutes stays out of jobs unless it is asked for."""


def worth_labelling(units: QuerySet[Unit]) -> QuerySet[Unit]:
    return units.filter(~Q(medium=Medium.CURVE) | Q(covered__gte=F("length") * NEARLY_EMPTY))


@transaction.atomic
def create_job(
    activity: Activity, name: str, template: Template, units: Sequence[int], in_order: bool = False, **settings: Any
) -> Job:
    """A job on a new batch of these units, which are handed out shuffled unless `in_order` is set."""
    if not units:
        raise BadInput("No units match, so there is nothing to label.")
    batch = _batch(activity, name, units)
    job = Job.objects.create(project=activity.project, name=name, template=template, batch=batch, **settings)
    places = range(len(units)) if in_order else random.sample(range(len(units)), len(units))
    insert(Slot(job=job, wanted=job.quota), unit_id=units, rank=(place / len(units) for place in places))
    request_run(job.project_id)
    return job


@transaction.atomic
def extend_job(activity: Activity, job: Job, units: Sequence[int]) -> int:
    """Add those of the units that the job lacks, and return their number. A batch is fixed, so it gets a new one."""
    if job.phase:
        raise BadInput("This job is a phase of a study or of coaching, whose units are fixed.")
    Job.objects.select_for_update(no_key=True).get(pk=job.pk)
    had = set(job.slots.values_list("unit", flat=True))
    if more := sorted(set(units) - had):
        job.batch = _batch(activity, job.name, [*had, *more])
        job.save(update_fields=["batch"])
        insert(Slot(job=job, wanted=job.quota), unit_id=more, rank=(random.random() for _ in more))
        request_run(job.project_id)
    return len(more)


@transaction.atomic
def duplicate_job(by: Worker, job: Job) -> Job:
    """The same units, template and settings without any answers. It starts paused."""
    if job.phase:
        raise BadInput("This job is a phase of a study or of coaching. Make another study instead.")
    inputs = {"job": job.pk, "name": job.name}
    activity = Activity.objects.create(project=job.project, verb="duplicate a job", agent=by, inputs=inputs)
    kept = ("judgments_per_unit", "units_per_worker", "lease_minutes", "mix_benchmarks", "reward", "scoring")
    units = list(job.slots.values_list("unit", flat=True))
    settings = {name: getattr(job, name) for name in kept}
    return create_job(activity, f"Copy of {job}"[:200], job.template, units, state=Job.State.PAUSED, **settings)


def expected_benchmarks(job: Job, judgments: int) -> int:
    """The most benchmarks that would be mixed in with this many judgments: a newcomer's share, throughout."""
    if not (job.mix_benchmarks and job.template.benchmarks.filter(current=True, practice=False).exists()):
        return 0
    chance = min(job.project.newcomer_benchmark_chance, 0.9)
    return round(judgments * chance / (1 - chance))


def _batch(activity: Activity, name: str, units: Sequence[int]) -> Batch:
    batch = Batch.objects.create(project=activity.project, name=name, activity=activity)
    insert(Batch.units.through(batch_id=batch.pk), unit_id=units)
    return batch


@transaction.atomic
def change_job(job: Job, **settings: Any) -> Job:
    changed = {name for name, value in settings.items() if getattr(job, name) != value}
    if job.phase and changed & {"judgments_per_unit", "units_per_worker", "mix_benchmarks"}:
        raise BadInput("This job is a phase of a study or of coaching, in which everyone answers the same units.")
    old_quota = job.quota
    for name, value in settings.items():
        setattr(job, name, value)
    job.save(update_fields=settings)
    if job.quota != old_quota:
        job.slots.filter(closure="").update(wanted=job.quota)
    request_run(job.project_id)
    return job


def admit(job: Job, worker: Worker, admitted: bool = True) -> None:
    Enrolment.objects.update_or_create(job=job, worker=worker, defaults={"admitted": admitted})


def answering(job: Job) -> list[int]:
    """The ids of the workers who have a judgment in the job."""
    theirs = Judgment.objects.filter(job=job, worker=OuterRef("pk"))
    return list(job.project.workers.filter(Exists(theirs)).values_list("pk", flat=True))


def labelling_jobs(project: Project) -> QuerySet[Job]:
    """Those whose answers are labels: no surveys and no practice."""
    return project.jobs.filter(purpose=Job.Purpose.LABELLING)


def offered_to(worker: Worker) -> QuerySet[Job]:
    admitted = Enrolment.objects.filter(worker=worker, admitted=True).values("job")
    if worker.only_job_id:  # They are admitted only to the coaching that their job requires, and then to the job.
        return Job.objects.filter(Q(pk=worker.only_job_id, gated=False) | Q(pk__in=admitted))
    return Job.objects.filter(Q(gated=False) | Q(pk__in=admitted), project=worker.project_id, for_members=True)


def with_progress(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Each with its `units`, `finished` units, and judgments `wanted` and `received`."""
    return jobs.select_related("template").annotate(
        units=Count("slots"),
        finished=Count("slots", filter=Q(slots__done__gte=F("slots__wanted"))),
        wanted=Sum("slots__wanted", default=0),
        received=Sum(Least("slots__done", "slots__wanted"), default=0),
    )
