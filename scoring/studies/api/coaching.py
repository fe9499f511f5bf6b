from typing import Any, get_args

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.models import Job, Role, Template, Unit, Worker
from scoring.models import Coaching, Requirement
from scoring.studies import coaching, practice, report

SETTINGS = ["units_per_try", "pass_percent", "most_tries"]


def units_field(**options: Any) -> serializers.Field:
    return InProject(queryset=Unit.objects.defer("readings"), many=True, default=list, **options)


class NewCoachingSerializer(serializers.ModelSerializer):
    template = InProject(queryset=Template.objects.exclude(medium="none"))
    units = units_field(help_text="Benchmarks that have gold. They become practice units.")

    class Meta:
        model = Coaching
        fields = ["name", "template", "lessons", "units", *SETTINGS]


class CoachingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Coaching
        fields = ["id", "name", "template", "lessons", "units", *SETTINGS]
        read_only_fields = ["template", "lessons", "units", "units_per_try"]

    def validate_pass_percent(self, percent: int | None) -> int | None:
        if percent and isinstance(self.instance, Coaching) and not self.instance.units.exists():
            raise serializers.ValidationError("A passing score needs practice units to earn it on.")
        return percent


class PracticeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(get_args(practice.State))
    percents = serializers.ListField(child=serializers.IntegerField(), help_text="The score of each finished try.")
    job = serializers.IntegerField(allow_null=True, help_text="The job of your latest try.")
    done = serializers.IntegerField()
    total = serializers.IntegerField()


class LearnerSerializer(serializers.Serializer):
    worker = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.CharField()
    percents = serializers.ListField(child=serializers.IntegerField())
    waived = serializers.BooleanField()


class WorkerChoiceSerializer(serializers.Serializer):
    worker = InProject(queryset=Worker.objects.all())


class Coachings(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, ProjectViewSet
):
    """Lessons and practice units, on their own or as a phase of a study."""

    queryset = Coaching.objects.prefetch_related("units").order_by("pk")
    serializer_class = CoachingSerializer
    roles = {"mine": Role.ANNOTATOR, "proceed": Role.ANNOTATOR}

    def get_queryset(self) -> QuerySet[Coaching]:
        learning = self.action in self.roles and hasattr(self, "member")
        return practice.open_to(self.member) if learning else super().get_queryset()

    @extend_schema(request=NewCoachingSerializer, responses={201: CoachingSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        made = coaching.create(self.member, **self.valid(NewCoachingSerializer))
        return Response(CoachingSerializer(made).data, status=201)

    def perform_destroy(self, instance: Coaching) -> None:
        coaching.delete(instance)

    @extend_schema(responses=LearnerSerializer(many=True))
    @action(["GET"], detail=True)
    def learners(self, request: Request, **ids: int) -> Response:
        """How everyone has done."""
        rows: Any = report.learners(self.get_object())
        return self.get_paginated_response(LearnerSerializer(self.paginate_queryset(rows), many=True).data)

    @extend_schema(request=WorkerChoiceSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def waive(self, request: Request, **ids: int) -> Response:
        """Let a worker through without passing."""
        coaching.let_through(self.get_object(), self.valid(WorkerChoiceSerializer)["worker"], self.member)
        return Response(status=204)

    @extend_schema(responses=PracticeSerializer)
    @action(["GET"], detail=True)
    def mine(self, request: Request, **ids: int) -> Response:
        """How you have done."""
        return self._own_practice()

    @extend_schema(request=None, responses=PracticeSerializer)
    @action(["POST"], detail=True)
    def proceed(self, request: Request, **ids: int) -> Response:
        """Begin your next try or, if you have passed, open the jobs that require it."""
        practice.proceed(self.get_object(), self.member)
        return self._own_practice()

    def _own_practice(self) -> Response:
        return Response(PracticeSerializer(practice.practice_of(self.get_object(), self.member)).data)


class RequirementSerializer(serializers.Serializer):
    job = InProject(queryset=Job.objects.all())
    coaching = InProject(
        queryset=Coaching.objects.filter(study=None),
        allow_null=True,
        label="Coaching to pass first",
        style={"blank": "None"},
        help_text="Annotators get this job's units only once they have passed. None opens it to all.",
    )


class Requirements(mixins.ListModelMixin, ProjectViewSet):
    """Which jobs require which coaching."""

    queryset = Requirement.objects.order_by("pk")
    serializer_class = RequirementSerializer
    project_field = "job__project"

    @extend_schema(responses=RequirementSerializer)
    def create(self, request: Request, **ids: int) -> Response:
        """Set, replace or lift a job's requirement."""
        asked = self.valid(RequirementSerializer)
        coaching.require(**asked)
        return Response(RequirementSerializer(asked).data)
