from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import benchmarks, jobs
from annotations.api import planning
from annotations.api.base import InProject, ProjectViewSet
from annotations.api.planning import SETTINGS, BatchSerializer, NewJobSerializer
from annotations.api.plumbing import compressed
from annotations.api.work import TurnSerializer, show_turn
from annotations.dispatch import next_turn
from annotations.errors import BadInput
from annotations.models import Benchmark, Job, Role, Template, Unit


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
        return self._show(planning.start_job(self.member, self.valid(NewJobSerializer)), 201)

    @extend_schema(request=planning.PlanSerializer, responses=planning.EstimateSerializer)
    @action(["POST"], detail=False)
    def estimate(self, request: Request, **ids: int) -> Response:
        """The size and cost of a job, without making it."""
        estimate = planning.estimate(self.member, self.valid(planning.PlanSerializer))
        return Response(planning.EstimateSerializer(estimate).data)

    @extend_schema(request=BatchSerializer)
    @action(["POST"], detail=True)
    def extend(self, request: Request, **ids: int) -> Response:
        """Add units. For more judgments on each, change `judgments_per_unit`."""
        job, plan = self.get_object(), self.valid(BatchSerializer)
        units = list(planning.batch_of(self.member, job.template, plan).values_list("pk", flat=True))
        if not jobs.extend_job(planning.record(self.member, "extend a job", plan), job, units):
            raise BadInput("Of these units, none fits the job's template and is not in the job already.")
        return self._show(job)

    @extend_schema(request=None, responses={201: JobSerializer})
    @action(["POST"], detail=True)
    def duplicate(self, request: Request, **ids: int) -> Response:
        """A paused copy without answers."""
        return self._show(jobs.duplicate_job(self.member, self.get_object()), 201)

    def _show(self, job: Job, status: int = 200) -> Response:
        return Response(JobSerializer(self.get_queryset().get(pk=job.pk)).data, status=status)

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
