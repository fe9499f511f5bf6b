from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import benchmarks, jobs
from annotations.api.base import InProject, ProjectViewSet
from annotations.api.plumbing import compressed
from annotations.api.work import TurnSerializer, show_turn
from annotations.dispatch import next_turn
from annotations.models import Activity, Benchmark, Channel, Job, Medium, Role, Template, Unit

SETTINGS = ["name", "state", "judgments_per_unit", "units_per_worker", "lease_minutes", "mix_benchmarks", "reward"]


class TemplateSerializer(serializers.ModelSerializer):
    class Meta:
        model = Template
        fields = ["id", "name", "version", "medium", "instructions", "questions"]


class JobSerializer(serializers.ModelSerializer):
    units = serializers.IntegerField(read_only=True)
    finished = serializers.IntegerField(read_only=True, help_text="Units that want no more judgments.")

    class Meta:
        model = Job
        fields = ["id", *SETTINGS, "template", "purpose", "created", "units", "finished"]
        read_only_fields = ["template", "purpose"]

    def update(self, instance: Job, validated_data: dict[str, Any]) -> Job:
        return jobs.change_job(instance, **validated_data)


class NewJobSerializer(serializers.ModelSerializer):
    template = InProject(queryset=Template.objects.exclude(medium=Medium.NONE))
    channels = InProject(queryset=Channel.objects.all(), many=True, required=False, help_text="None ticked means all.")
    first = serializers.DateField(label="First day", required=False, allow_null=True)
    last = serializers.DateField(label="Last day", required=False, allow_null=True)
    units = serializers.ListField(child=serializers.IntegerField(), required=False, help_text="Only these units.")
    nearly_empty = serializers.BooleanField(label="Include nearly empty days", default=False)

    class Meta:
        model = Job
        fields = [*SETTINGS, "template", "channels", "first", "last", "units", "nearly_empty"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Job:
        member, template = self.context["member"], validated_data["template"]
        lookups = {"channels": "channel__in", "first": "date__gte", "last": "date__lte", "units": "pk__in"}
        chosen = {lookup: value for name, lookup in lookups.items() if (value := validated_data.pop(name, None))}
        units = member.project.units.filter(medium=template.medium, **chosen)
        units = units if validated_data.pop("nearly_empty") else jobs.worth_labelling(units)
        activity = Activity.objects.create(project=member.project, verb="make a batch", agent=member)
        return jobs.create_job(activity, units=list(units.values_list("pk", flat=True)), **validated_data)


class OfferedJobSerializer(serializers.ModelSerializer):
    template = TemplateSerializer()

    class Meta:
        model = Job
        fields = ["id", "name", "state", "purpose", "template", "instructions"]


class Jobs(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, ProjectViewSet):
    """Batches of units, offered to workers."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer
    roles = {"offered": Role.ANNOTATOR, "next": Role.ANNOTATOR}

    def get_queryset(self) -> QuerySet[Job]:
        if self.action in self.roles and hasattr(self, "member"):
            return jobs.offered_to(self.member).select_related("template").order_by("pk")
        every = jobs.with_progress(super().get_queryset()).order_by("pk")
        return every.filter(purpose=Job.Purpose.LABELLING) if self.action == "list" else every

    @extend_schema(request=NewJobSerializer, responses={201: JobSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        job = NewJobSerializer(context=self.get_serializer_context()).create(self.valid(NewJobSerializer))
        return Response(JobSerializer(self.get_queryset().get(pk=job.pk)).data, status=201)

    @extend_schema(responses=OfferedJobSerializer(many=True))
    @action(["GET"], detail=False, serializer_class=OfferedJobSerializer)
    def offered(self, request: Request, **ids: int) -> Response:
        """The jobs that you may work on."""
        return self.list(request)

    @extend_schema(request=None, responses=TurnSerializer)
    @action(["POST"], detail=True)
    def next(self, request: Request, **ids: int) -> Response:
        """The unit that you hold, with its lease renewed, or else a new one."""
        return compressed(request, show_turn(next_turn(self.get_object(), self.member)))


class BenchmarkSerializer(serializers.ModelSerializer):
    class Meta:
        model = Benchmark
        fields = ["id", "unit", "template", "difficulty", "practice", "pinned", "note", "has_gold"]


class MarkSerializer(serializers.ModelSerializer):
    units = InProject(queryset=Unit.objects.defer("readings"), many=True, allow_empty=False, write_only=True)
    template = InProject(queryset=Template.objects.all(), required=False, help_text="Needed if several fit the units.")

    class Meta:
        model = Benchmark
        fields = ["units", "template", "difficulty", "practice", "pinned", "note"]
        validators: list = []

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs.get("units"):
            raise serializers.ValidationError("Choose at least one unit.")
        if "template" not in attrs:
            fitting = self.context["member"].project.templates.filter(medium=attrs["units"][0].medium)
            if len(fitting) != 1:
                raise serializers.ValidationError({"template": "Say which template these benchmarks are for."})
            attrs["template"] = fitting[0]
        return attrs


class Benchmarks(mixins.ListModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Units that test workers. Their gold is the pinned answer, or else the experts' majority."""

    queryset = Benchmark.objects.filter(current=True).order_by("pk")
    serializer_class = BenchmarkSerializer
    filterset_fields = ["unit", "difficulty", "practice"]

    @extend_schema(request=MarkSerializer, responses={201: BenchmarkSerializer(many=True)})
    def create(self, request: Request, **ids: int) -> Response:
        """Mark units as benchmarks. Of those that are already, only the given fields change."""
        marked = benchmarks.mark(self.member, **self.valid(MarkSerializer, partial=True))
        return Response(BenchmarkSerializer(marked, many=True).data, status=201)

    def perform_destroy(self, instance: Benchmark) -> None:
        benchmarks.withdraw(self.member, instance)
