"""Stores readings as units. They go in unpublished, a batch at a time, and one last transaction shows them all."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotations.bulk import insert
from annotations.curve_template import curve_template
from annotations.imports.matching import Target, check_distinct, fates, filled, source_name
from annotations.jobs import create_job, worth_labelling
from annotations.models import Activity, Assignment, Benchmark, Channel, Judgment, Medium, Project, Slot, Unit
from annotations.models.units import pack_watts
from annotations.readings.types import Day


class Import:
    """Only one may run in a project at a time."""

    def __init__(self, activity: Activity) -> None:
        self.activity, self.project = activity, activity.project
        self._counts: Counter[str] = Counter()
        self._fills: dict[int, Day] = {}
        self._to_label: list[int] = []

    def stage(self, targets: Sequence[Target], progress: Callable[[float], None]) -> None:
        check_distinct(targets)
        discard_unpublished(self.project)
        for done, target in enumerate(targets):
            progress(done / len(targets))
            self._stage(target)

    @transaction.atomic
    def publish(self, job_name: str) -> dict[str, Any]:
        """Returns the counts of days by what became of them, and the job made for the new ones."""
        staged = Unit.with_unpublished.filter(project=self.project, published=False)
        fills = self._fill()
        self._counts["new"] = staged.update(published=True)
        Channel.with_unpublished.filter(project=self.project, published=False).update(published=True)

        fresh = Unit.objects.filter(activity=self.activity) | Unit.objects.filter(pk__in=fills)
        fresh = fresh.filter(~Exists(Slot.objects.filter(unit=OuterRef("pk"))), channel__in=self._to_label)
        units = list(worth_labelling(fresh).values_list("pk", flat=True))
        self._counts["nearly_empty"] = fresh.count() - len(units)
        job = create_job(self.activity, job_name, curve_template(self.activity), units) if units else None
        names = ("new", "known", "filled", "answered", "differs", "nearly_empty")
        return {name: self._counts[name] for name in names} | {"job": job and job.pk, "in_job": len(units)}

    def _stage(self, target: Target) -> None:
        stored = target.channel(self.project)
        channel = stored or Channel.with_unpublished.create(
            project=self.project,
            household=target.household,
            name=target.name,
            appliance=target.appliance,
            source=source_name(target.series),
            activity=self.activity,
            published=False,
        )
        if target.label:
            self._to_label.append(channel.pk)
        for batch in fates(stored, target.series):
            self._counts.update(fate for _, _, fate in batch)
            self._fills |= {unit.pk: day for day, unit, fate in batch if unit and fate == "fills"}
            if new := [day for day, _, fate in batch if fate == "new"]:
                self._add(channel, new)

    def _add(self, channel: Channel, days: list[Day]) -> None:
        curves = [pack_watts(day.watts) for day in days]
        like = Unit(project=self.project, medium=Medium.CURVE, channel=channel, activity=self.activity, published=False)
        with transaction.atomic():
            insert(
                like,
                date=[day.date for day in days],
                content=[{"start": day.start.isoformat(), "clock": day.clock} for day in days],
                **{field: [curve[field] for curve in curves] for field in curves[0]},
            )

    def _fill(self) -> list[int]:
        """Complete the partial days that nobody has been shown. Locking their slots keeps it that way."""
        list(Slot.objects.filter(unit__in=self._fills).select_for_update().order_by("pk").values_list("pk"))
        units = Unit.objects.filter(pk__in=self._fills)
        shown = Assignment.objects.exclude(state=Assignment.State.SKIPPED)
        for use in (shown, Judgment.objects, Benchmark.objects):
            units = units.filter(~Exists(use.filter(unit=OuterRef("pk"))))
        fills = []
        for unit in units:
            unit.set_watts(filled(unit.watts, self._fills[unit.pk]))
            unit.save()
            fills.append(unit.pk)
        self._counts.update(filled=len(fills), answered=len(self._fills) - len(fills))
        if fills:
            self.activity.parameters["filled_units"] = fills
            self.activity.save()
        return fills


def discard_unpublished(project: Project) -> None:
    """Remove what a failed or killed import left behind."""
    Unit.with_unpublished.filter(project=project, published=False).only("pk").delete()
    Channel.with_unpublished.filter(project=project, published=False).delete()
