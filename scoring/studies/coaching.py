"""Setting coaching up, and making jobs require it."""

import random
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from annotations import benchmarks, jobs
from annotations.errors import BadInput, Conflict
from annotations.models import Activity, Difficulty, Job, Medium, Role, Slot, Template, Unit, Worker
from scoring.models import Coaching, Learner, Requirement, Try
from scoring.studies.phases import create_phase, delete_phases


@transaction.atomic
def create(by: Worker, name: str, template: Template, units: Sequence[Unit], **settings: Any) -> Coaching:
    """The units need gold. They become practice units, for good once anyone has practised on them."""
    activity = Activity.objects.create(project=by.project, verb="set up coaching", agent=by)
    coaching = Coaching(project=by.project, name=name, template=template, activity=activity, **settings)
    coaching.lessons &= template.medium == Medium.CURVE
    if not (units or coaching.lessons):
        raise BadInput("Coaching needs practice units, or lessons on curves.")
    if coaching.pass_percent and not units:
        raise BadInput("A passing score needs practice units to earn it on.")
    coaching.save()
    if units:
        _check_units(by, template, units)
        benchmarks.revise(activity, template, {unit: {"practice": True} for unit in units})
        coaching.units.set(units)
        try_job(coaching, 1)
    return coaching


def try_job(coaching: Coaching, number: int) -> Job:
    """The job of everyone's try with this number. Call it in a transaction."""
    Coaching.objects.select_for_update(no_key=True).get(pk=coaching.pk)
    if existing := coaching.tries.filter(number=number).first():
        return existing.job
    pool = list(coaching.units.order_by("pk").values_list("pk", flat=True))
    random.Random(coaching.pk).shuffle(pool)
    size = min(coaching.units_per_try or len(pool), len(pool))
    units = [pool[place % len(pool)] for place in range((number - 1) * size, number * size)]
    level = dict(coaching.template.benchmarks.filter(current=True, unit__in=units).values_list("unit", "difficulty"))
    units.sort(key=lambda unit: Difficulty.values.index(level.get(unit, Difficulty.MEDIUM)))
    name = f"{coaching.name}: practice" + (f", try {number}" if number > 1 else "")
    job = create_phase(coaching.activity, name, coaching.template, units, in_order=True, purpose=Job.Purpose.PRACTICE)
    return Try.objects.create(coaching=coaching, number=number, job=job).job


@transaction.atomic
def delete(coaching: Coaching) -> None:
    if hasattr(coaching, "study"):
        raise Conflict("This coaching is a phase of a study. Delete the study instead.")
    for requirement in coaching.requirements.select_related("job"):
        require(requirement.job, None)
    delete_phases(coaching.tries.values_list("job", flat=True))
    coaching.delete()


@transaction.atomic
def require(job: Job, coaching: Coaching | None) -> None:
    """Admit to the job only experts and those who have passed this coaching; with None, everyone again."""
    had, _ = Requirement.objects.filter(job=job).delete()
    if job.gated and not had:
        raise Conflict("This job is open to chosen workers only, such as a study's participants.")
    if coaching and hasattr(coaching, "study"):
        raise BadInput("Only a study's participants reach its coaching. Set up coaching for this job on its own.")
    jobs.change_job(job, gated=coaching is not None)
    if coaching:
        Requirement.objects.create(job=job, coaching=coaching)
        job.enrolments.update(admitted=False)
        passed = coaching.learners.filter(passed=True).values("worker")
        for worker in job.project.workers.filter(Q(pk__in=passed) | ~Q(role=Role.ANNOTATOR)):
            if worker.only_job_id in (None, job.pk):
                jobs.admit(job, worker)


@transaction.atomic
def let_through(coaching: Coaching, worker: Worker, by: Worker | None = None) -> None:
    """Record that the worker has passed, or with `by` that a researcher waived it, and open what requires it."""
    fields: dict[str, Any] = {"passed": True}
    if by:
        inputs = {"coaching": coaching.pk, "worker": worker.pk}
        fields["waiver"] = Activity.objects.create(project=by.project, verb="waive coaching", agent=by, inputs=inputs)
    Learner.objects.update_or_create(coaching=coaching, worker=worker, defaults=fields)
    for requirement in coaching.requirements.select_related("job"):
        if worker.only_job_id in (None, requirement.job_id):
            jobs.admit(requirement.job, worker)


def _check_units(by: Worker, template: Template, units: Sequence[Unit]) -> None:
    marked = template.benchmarks.filter(Q(has_gold=True) | Q(pinned__isnull=False), current=True)
    with_gold = set(marked.values_list("unit", flat=True))
    if bare := next((unit for unit in units if unit.pk not in with_gold), None):
        raise BadInput(f"{bare} has no gold to practise on. Pin its gold, or wait for the experts.")
    rounds = by.project.studies.values_list("first_round", "second_round")
    tested = Slot.objects.filter(job__in=[job for pair in rounds for job in pair if job], unit__in=units)
    if slot := tested.select_related("job", "unit").first():
        raise Conflict(f"{slot.unit} tests people in “{slot.job}”, so its gold cannot be shown.")
