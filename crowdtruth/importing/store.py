"""Stores what is new. Judgments commit a batch at a time; an import that was cut short goes on from there."""

import uuid
from collections.abc import Callable
from decimal import Decimal

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotations.bulk import insert
from annotations.jobs import create_job, extend_job
from annotations.models import Activity, Assignment, Job, Judgment, Medium, Template, Unit, Worker
from annotations.slots import recount
from annotations.tasks import request_run
from crowdtruth.importing.incoming import Incoming, judgment_times
from crowdtruth.importing.matching import Match

BATCH = 10_000


def store(activity: Activity, name: str, incoming: Incoming, found: Match, progress: Callable[[float], None]) -> Job:
    """There must be at least one new judgment. Only one import may run in a project at a time."""
    vectors, new = incoming.read.answers, np.flatnonzero(~found.known)
    unit, worker, (submitted, seconds), now = (
        vectors.unit.tolist(),
        vectors.worker.tolist(),
        judgment_times(incoming.read),
        timezone.now(),
    )

    @transaction.atomic
    def add(rows: list[int]) -> None:
        insert(
            Judgment(job=job, activity=activity),
            unit_id=(units[unit[row]] for row in rows),
            worker_id=(workers[worker[row]] for row in rows),
            key=(uuid.uuid4() for _ in rows),
            answers=({incoming.question["name"]: incoming.answers[row]} for row in rows),
            seconds=(seconds[row] for row in rows),
            created=(submitted[row] or now for row in rows),
        )

    # The job appears with its first judgments, by which a second attempt knows it.
    with transaction.atomic():
        activity.save()
        units = _units(activity, incoming, found, np.unique(vectors.unit[new]).tolist())
        workers = _workers(activity, incoming.workers)
        job = found.job or _job(activity, name, incoming, list(units.values()))
        extend_job(activity, job, list(units.values()))
        add(new[:BATCH].tolist())
    for first in range(BATCH, len(new), BATCH):
        progress(first / len(new))
        add(new[first : first + BATCH].tolist())
    with transaction.atomic():
        recount(job.slots.all())
        request_run(job.project_id)
    return job


def _medium(incoming: Incoming) -> Medium:
    return Medium.TEXT if any(unit["content"] for unit in incoming.units) else Medium.NONE


def _units(activity: Activity, incoming: Incoming, found: Match, needed: list[int]) -> dict[int, int]:
    """The id of each needed unit, by its number."""
    common = {"project_id": activity.project_id, "activity_id": activity.pk, "medium": _medium(incoming)}
    fresh = {
        n: Unit(**common, **incoming.units[n], covered=incoming.units[n]["length"])
        for n in needed
        if n not in found.units
    }
    Unit.objects.bulk_create(fresh.values(), batch_size=BATCH)
    return {number: found.units.get(number) or fresh[number].pk for number in needed}


def _workers(activity: Activity, names: list[str]) -> list[int]:
    """A name is the same worker in every import, and never a member or a participant who works here."""
    imported = Judgment.objects.filter(worker=OuterRef("pk"), activity__verb=activity.verb)
    outsiders = activity.project.workers.filter(
        Exists(imported) | ~Exists(Assignment.objects.filter(worker=OuterRef("pk"))), user=None
    )
    ids = dict(outsiders.values_list("name", "pk"))
    fresh = [Worker(project_id=activity.project_id, name=name) for name in names if name not in ids]
    ids |= {worker.name: worker.pk for worker in Worker.objects.bulk_create(fresh, batch_size=BATCH)}
    return [ids[name] for name in names]


def _job(activity: Activity, name: str, incoming: Incoming, units: list[int]) -> Job:
    project, questions = activity.project, [incoming.question]
    templates = list(project.templates.filter(name=f"Imported: {incoming.question['name']}"))
    template = next(
        (each for each in templates if (each.questions, each.medium) == (questions, _medium(incoming))), None
    )
    template = template or Template.objects.create(
        project=project,
        name=f"Imported: {incoming.question['name']}",
        version=max((each.version for each in templates), default=0) + 1,
        medium=_medium(incoming),
        questions=questions,
        activity=activity,
    )
    return create_job(
        activity,
        name,
        template,
        units,
        state=Job.State.PAUSED,
        judgments_per_unit=min(int(np.median(np.bincount(incoming.read.answers.unit))), 1000),
        reward=None if incoming.reward is None else round(Decimal(incoming.reward), 4),
    )
