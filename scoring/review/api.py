from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.api.jobs import BenchmarkSerializer
from annotations.api.units import ShownUnitSerializer
from annotations.jobs import labelling_jobs
from annotations.models import Benchmark, Job, Judgment, Role, Template, Unit
from annotations.presentation import show_unit
from frontend.tables import FrameData
from scoring.api.results import UnitResultsSerializer
from scoring.models import Settlement
from scoring.review import controls, queue, rulings


class ExpertViewSet(ProjectViewSet):
    role = Role.EXPERT
    filter_backends = ()


class WaitingSerializer(serializers.Serializer):
    job_id = serializers.IntegerField()
    unit_id = serializers.IntegerField()
    reason = serializers.ChoiceField(list(queue.REASONS))
    dispute = serializers.FloatField(allow_null=True, help_text="How much the answers differ, from 0 to 1.")
    judgments = serializers.IntegerField()


class Review(ExpertViewSet):
    """Units that wait for an expert: those handed over, benchmarks on which experts tie, then the most disputed."""

    queryset = Unit.objects.none()
    serializer_class = WaitingSerializer

    def list(self, request: Request, **ids: int) -> Response:
        page: Any = self.paginate_queryset(FrameData(queue.waiting(self.member.project)[list(queue.COLUMNS)]))
        return self.get_paginated_response(page)


class ReviewedUnitSerializer(UnitResultsSerializer):
    unit = ShownUnitSerializer()
    judgments = serializers.JSONField(help_text="Each with its worker, and the comment if it was sent back.")


class ReviewedUnits(ExpertViewSet):
    """One unit with every answer."""

    queryset = Unit.objects.exclude(medium="none")
    serializer_class = ReviewedUnitSerializer

    def retrieve(self, request: Request, job_id: int, **ids: int) -> Response:
        unit, job = self.get_object(), get_object_or_404(labelling_jobs(self.member.project), pk=job_id)
        return Response(queue.for_experts(unit, job) | {"unit": show_unit(unit.pk)})


class PinSerializer(serializers.Serializer):
    unit = InProject(queryset=Unit.objects.defer("readings"))
    template = InProject(queryset=Template.objects.exclude(medium="none"))
    answers = controls.AnswersField()


class Pins(mixins.DestroyModelMixin, ExpertViewSet):
    """Gold that holds whatever the experts' majority says. A pin has the id of its benchmark."""

    queryset = Benchmark.objects.filter(current=True, pinned__isnull=False)
    serializer_class = BenchmarkSerializer

    @extend_schema(request=PinSerializer, responses={201: BenchmarkSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        """Pin a unit's gold. This makes it a benchmark."""
        asked = self.valid(PinSerializer)
        answers = controls.read(asked["template"].questions, asked["answers"])
        benchmark = rulings.pin(self.member, asked["template"], asked["unit"], answers)
        return Response(BenchmarkSerializer(benchmark).data, status=201)

    def perform_destroy(self, instance: Benchmark) -> None:
        rulings.unpin(self.member, instance)


class SettlementSerializer(serializers.ModelSerializer):
    job = InProject(queryset=Job.objects.filter(purpose=Job.Purpose.LABELLING))
    unit = InProject(queryset=Unit.objects.defer("readings"))
    answers = controls.AnswersField()

    class Meta:
        model = Settlement
        fields = ["id", "job", "unit", "answers", "comment"]
        extra_kwargs = {"comment": {"label": "Reason (optional)"}}


class Settlements(mixins.ListModelMixin, mixins.DestroyModelMixin, ExpertViewSet):
    """Experts' rulings that hold. Each is its unit's label in its job, whatever the crowd said."""

    queryset = Settlement.objects.none()
    serializer_class = SettlementSerializer

    def get_queryset(self) -> QuerySet[Settlement]:
        return queue.settlements(self.member.project) if hasattr(self, "member") else Settlement.objects.none()

    def create(self, request: Request, **ids: int) -> Response:
        asked = self.valid(SettlementSerializer)
        asked["answers"] = controls.read(asked["job"].template.questions, asked["answers"])
        return Response(SettlementSerializer(rulings.settle(self.member, **asked)).data, status=201)

    def perform_destroy(self, instance: Settlement) -> None:
        rulings.settle(self.member, instance.job, instance.unit, None)


class ReturnSerializer(serializers.Serializer):
    judgment = serializers.IntegerField(min_value=1)
    comment = serializers.CharField(max_length=2000, style={"base_template": "textarea.html"})


class Returns(ExpertViewSet):
    queryset = Judgment.objects.filter(job__purpose=Job.Purpose.LABELLING)
    project_field = "job__project"

    @extend_schema(request=ReturnSerializer, responses={204: None})
    def create(self, request: Request, **ids: int) -> Response:
        """Send an answer back with a comment. It counts until its worker corrects it."""
        asked = self.valid(ReturnSerializer)
        rulings.send_back(self.member, get_object_or_404(self.get_queryset(), pk=asked["judgment"]), asked["comment"])
        return Response(status=204)
