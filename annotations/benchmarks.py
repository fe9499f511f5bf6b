"""Marking units as benchmarks. Their gold is derived by `scoring`."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from annotations.errors import BadInput, Conflict
from annotations.kinds import clean_answers
from annotations.models import Activity, Benchmark, Job, Slot, Template, Unit, Worker
from annotations.selection import can_ask
from annotations.tasks import request_run

CARRIED_OVER = ("difficulty", "practice", "pinned", "note", "has_gold", "wants_experts", "priority")


@transaction.atomic
def mark(by: Worker, template: Template, units: Sequence[Unit], **fields: Any) -> list[Benchmark]:
    """Make the units benchmarks, or change the given fields of those that are."""
    activity = Activity.objects.create(project=by.project, verb="mark benchmarks", agent=by)
    return revise(activity, template, dict.fromkeys(units, fields))


@transaction.atomic
def withdraw(by: Worker, benchmark: Benchmark) -> None:
    activity = Activity.objects.create(project=by.project, verb="withdraw a benchmark", agent=by)
    revise(activity, benchmark.template, {benchmark.unit: {"current": False}})


@transaction.atomic
def revise(activity: Activity, template: Template, changes: dict[Unit, dict[str, Any]]) -> list[Benchmark]:
    """Add a row per unit that supersedes its current one, if it has any."""
    Template.objects.select_for_update(no_key=True).get(pk=template.pk)
    current = {benchmark.unit_id: benchmark for benchmark in template.benchmarks.filter(current=True)}
    in_practice = Slot.objects.filter(job__purpose=Job.Purpose.PRACTICE, job__template__name=template.name)
    practised = set(in_practice.filter(job__project=activity.project).values_list("unit", flat=True))
    rows = []
    for unit, fields in changes.items():
        if not can_ask(template, unit):
            raise BadInput(f"The template “{template}” does not fit {unit}.")
        old = current.get(unit.pk)
        kept = {name: getattr(old, name) for name in CARRIED_OVER} if old else {}
        row = Benchmark(project=activity.project, template=template, unit=unit, supersedes=old, **kept | fields)
        row.activity = activity
        if row.current and not row.practice and unit.pk in practised:
            raise Conflict(f"The gold of {unit} is shown in coaching, so it can only be a practice unit.")
        if row.pinned is not None:
            row.pinned = clean_answers(template.questions, row.pinned, unit.length)
        rows.append(row)
    Benchmark.objects.filter(pk__in=[row.supersedes_id for row in rows if row.supersedes_id]).update(current=False)
    request_run(activity.project_id)
    return Benchmark.objects.bulk_create(rows)
