"""Stores placed answers as judgments or as gold. What is there already is not stored again."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Exists, OuterRef

from annotations import benchmarks
from annotations.jobs import create_job
from annotations.kinds import clean_answers
from annotations.kinds.intervals import without
from annotations.models import Activity, Job, Judgment, Project, Template, Unit, Worker
from annotations.slots import recount
from annotations.tasks import request_run
from scoring.label_imports.placing import Placed, Ranges

VERB = "import labels"


@dataclass(frozen=True)
class Target:
    project: Project
    template: Template
    question: str
    job: Job | None


@dataclass
class Judgments:
    """What importing as judgments comes to."""

    new: dict[tuple[Unit, str], Ranges] = field(default_factory=dict)
    changed: dict[Judgment, Ranges] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)


def imported_workers(project: Project) -> dict[str, int]:
    """A name is the same worker in every import of labels. Nobody who works here is ever spoken for."""
    imported = Judgment.objects.filter(worker=OuterRef("pk"), activity__verb=VERB)
    return dict(project.workers.filter(Exists(imported), user=None).values_list("name", "pk"))


def _stored(template: Template, units: Container[int]) -> dict[tuple[int, int], list[Judgment]]:
    """By unit and worker, oldest first, with those that were superseded."""
    rows = Judgment.objects.filter(job__template=template, late=False).only(
        "job", "unit", "worker", "answers", "current"
    )
    stored: dict[tuple[int, int], list[Judgment]] = defaultdict(list)
    for judgment in rows.order_by("pk").iterator():
        if judgment.unit_id in units:
            stored[judgment.unit_id, judgment.worker_id].append(judgment)
    return stored


def plan_judgments(target: Target, placed: Placed) -> Judgments:
    plan, units = Judgments(), {unit.pk: unit for unit, _ in placed.answers}
    stored = _stored(target.template, units)

    def says(judgment: Judgment, marks: Ranges) -> bool:
        answer = judgment.answers.get(target.question)
        return answer is not None and without(answer, units[judgment.unit_id].gaps) == marks

    by_name: dict[str, dict[Unit, Ranges]] = defaultdict(dict)
    for (unit, name), marks in placed.answers.items():
        by_name[name][unit] = marks
    here = {name: each.pk for each in target.project.workers.all() for name in (each.name, each.pseudonym)}
    outsiders = imported_workers(target.project)
    in_job = set(target.job.slots.values_list("unit", flat=True)) if target.job else units.keys()
    for name, answers in by_name.items():
        # An export of this very project would otherwise give each worker a second vote.
        own = [any(says(old, marks) for old in stored[unit.pk, here.get(name, 0)]) for unit, marks in answers.items()]
        is_here = name not in outsiders and sum(own) > len(own) / 2 and any(answers.values())
        for (unit, marks), known in zip(answers.items(), own, strict=True):
            earlier = [old for old in stored[unit.pk, outsiders.get(name, 0)] if old.current]
            if is_here:
                plan.counts["known" if known else "spoken_for"] += 1
            elif unit.pk not in in_job:
                plan.counts["not_in_job"] += 1
            elif not (earlier := [old for old in earlier if not target.job or old.job_id == target.job.pk]):
                plan.new[unit, name] = marks
            elif says(earlier[-1], marks):
                plan.counts["known"] += 1
            else:
                plan.changed[earlier[-1]] = marks
    plan.counts.update(new=len(plan.new), changed=len(plan.changed))
    return plan


def store_judgments(activity: Activity, target: Target, plan: Judgments, name: str) -> Job | None:
    """New judgments go into the target's job, or else a new one that is paused. Call it in a transaction."""
    workers, job = imported_workers(target.project), target.job
    fresh = [
        Worker(project=target.project, name=each)
        for each in dict.fromkeys(n for _, n in plan.new)
        if each not in workers
    ]
    workers |= {worker.name: worker.pk for worker in Worker.objects.bulk_create(fresh)}
    if plan.new and job is None:
        per_unit = Counter(unit.pk for unit, _ in plan.new)
        settings = {"state": Job.State.PAUSED, "judgments_per_unit": min(max(per_unit.values()), 1000)}
        job = create_job(activity, name, target.template, list(per_unit), False, **settings)
    rows = [
        Judgment(job=job, unit_id=unit.pk, worker_id=workers[worker], answers=_answers(target, marks, unit))
        for (unit, worker), marks in plan.new.items()
    ] + [
        Judgment(
            job_id=old.job_id,
            unit_id=old.unit_id,
            worker_id=old.worker_id,
            supersedes=old,
            answers=old.answers | {target.question: marks},
        )
        for old, marks in plan.changed.items()
    ]
    for row in rows:
        row.activity = activity
    Judgment.objects.filter(pk__in=[old.pk for old in plan.changed]).update(current=False)
    Judgment.objects.bulk_create(rows, batch_size=5000)
    if job:
        recount(job.slots.all())
    request_run(target.project.pk)
    return job


def plan_gold(target: Target, placed: Placed) -> tuple[dict[Unit, Ranges], Counter[str]]:
    """Where several workers answered a day, its gold is their majority."""
    by_unit = defaultdict(list)
    for (unit, _), marks in placed.answers.items():
        by_unit[unit].append(marks)
    pinned = dict(target.template.benchmarks.filter(current=True, pinned__isnull=False).values_list("unit", "pinned"))
    gold, counts = {}, Counter[str]()
    for unit, answers in by_unit.items():
        votes = np.zeros(unit.length, np.int64)
        for start, end in (pair for marks in answers for pair in marks):
            votes[start:end] += 1
        marks = np.flatnonzero(np.diff(2 * votes >= len(answers), prepend=0, append=0)).reshape(-1, 2).tolist()
        old = (pinned.get(unit.pk) or {}).get(target.question)
        fate = "new" if old is None else "known" if without(old, unit.gaps) == marks else "changed"
        counts[fate] += 1
        if fate != "known":
            gold[unit] = marks
    return gold, counts


def store_gold(activity: Activity, target: Target, gold: dict[Unit, Ranges], difficulty: str | None) -> None:
    chosen = {"difficulty": difficulty} if difficulty else {}
    changes = {unit: {"pinned": {target.question: marks}, **chosen} for unit, marks in gold.items()}
    benchmarks.revise(activity, target.template, changes)


def _answers(target: Target, marks: Ranges, unit: Unit) -> dict:
    return clean_answers(target.template.questions, {target.question: marks}, unit.length)
