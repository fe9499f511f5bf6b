"""What a new job is made of, and what it will cost."""

from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize
from rest_framework import serializers

from annotations import jobs
from annotations.api.base import Ids, InProject
from annotations.models import Activity, Channel, Job, Template, Unit, Worker
from annotations.selection import fitting, select_units

SETTINGS = ["name", "state", "judgments_per_unit", "units_per_worker", "lease_minutes", "mix_benchmarks", "reward"]
LOOKUPS = {"channels": "channel__in", "first": "date__gte", "last": "date__lte", "units": "pk__in"}


class UnitSelection(serializers.CharField):
    def __init__(self) -> None:
        help_text = "A query string with the filters of `units/`, such as `is_a=sentence&min_words=5`."
        super().__init__(default="", allow_blank=True, max_length=2000, help_text=help_text)

    def to_internal_value(self, data: Any) -> str:
        select_units(self.context["member"].project, query := super().to_internal_value(data))
        return query


class BatchSerializer(serializers.Serializer):
    """Of the units that all of these select, those that fit the template."""

    filter = UnitSelection()
    channels = InProject(queryset=Channel.objects.all(), many=True, required=False, help_text="None ticked means all.")
    first = serializers.DateField(label="First day", required=False, allow_null=True)
    last = serializers.DateField(label="Last day", required=False, allow_null=True)
    units = Ids(required=False, help_text="Only these units.")
    nearly_empty = serializers.BooleanField(label="Include nearly empty days", default=False)


class NewJobSerializer(BatchSerializer, serializers.ModelSerializer):
    template = InProject(queryset=Template.objects.all())

    class Meta:
        model = Job
        fields = [*SETTINGS, "template", "filter", *LOOKUPS, "nearly_empty"]


class PlanSerializer(NewJobSerializer):
    name = serializers.CharField(required=False, allow_blank=True)


class EstimateSerializer(serializers.Serializer):
    units = serializers.IntegerField()
    judgments = serializers.IntegerField(allow_null=True, help_text="With the benchmarks. Null if everyone answers.")
    cost = serializers.DecimalField(20, 2, allow_null=True)
    text = serializers.CharField()


def batch_of(member: Worker, template: Template, plan: dict[str, Any]) -> QuerySet[Unit]:
    chosen = {lookup: plan[name] for name, lookup in LOOKUPS.items() if plan.get(name)}
    units = fitting(select_units(member.project, plan["filter"]).filter(**chosen), template)
    return units if plan["nearly_empty"] else jobs.worth_labelling(units)


def record(member: Worker, verb: str, plan: dict[str, Any]) -> Activity:
    chosen = {name: value for name, value in BatchSerializer(plan).data.items() if value}
    return Activity.objects.create(project=member.project, verb=verb, agent=member, parameters=chosen)


@transaction.atomic
def start_job(member: Worker, plan: dict[str, Any]) -> Job:
    units = list(batch_of(member, plan["template"], plan).values_list("pk", flat=True))
    settings = {name: plan[name] for name in [*SETTINGS, "template"] if name in plan}
    return jobs.create_job(record(member, "make a batch", plan), units=units, **settings)


def estimate(member: Worker, plan: dict[str, Any]) -> dict[str, Any]:
    job = Job(project=member.project, **{name: plan[name] for name in [*SETTINGS, "template"] if name in plan})
    units = batch_of(member, job.template, plan).count()
    if job.judgments_per_unit is None:
        each = "" if job.reward is None else f", at {units * job.reward:,.2f} for each worker"
        return {"units": units, "judgments": None, "cost": None, "text": f"{units:,} units for everyone{each}."}
    ordinary = units * job.judgments_per_unit
    benchmarks = jobs.expected_benchmarks(job, ordinary)
    cost = None if job.reward is None else Decimal(ordinary + benchmarks) * job.reward
    text = f"{units:,} unit{pluralize(units, ' needs,s need')} {ordinary:,} judgment{pluralize(ordinary)}"
    text += f", and up to {benchmarks:,} on benchmarks" if benchmarks else ""
    text += ". Give a reward to see the cost." if cost is None else f". That costs about {cost:,.2f}, before any fees."
    return {"units": units, "judgments": ordinary + benchmarks, "cost": cost, "text": text}
