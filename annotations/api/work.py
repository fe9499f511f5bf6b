"""What annotators call. Replies are built here alone, and say nothing of gold, others' answers or benchmarks."""

from typing import Any

from django.http import Http404
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import judgments
from annotations.api.base import ProjectViewSet
from annotations.api.plumbing import compressed
from annotations.api.units import ShownUnitSerializer
from annotations.dispatch import Turn, next_turn
from annotations.models import Assignment, Job, Role
from annotations.presentation import show_unit

LARGEST = 2**31 - 1


class AssignmentSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    expires_at = serializers.DateTimeField(allow_null=True)
    answers = serializers.JSONField(allow_null=True, help_text="Your earlier answers, if you gave any.")
    comment = serializers.CharField(help_text="From the expert who sent it back.")
    suggestion = serializers.JSONField(allow_null=True, help_text="A starting point, if the job offers one.")
    previous = serializers.UUIDField(allow_null=True, help_text="The assignment that you answered before this one.")
    unit = ShownUnitSerializer()


class TurnSerializer(serializers.Serializer):
    assignment = AssignmentSerializer(allow_null=True)
    message = serializers.CharField(help_text="Why there is no assignment.")
    done = serializers.IntegerField(help_text="How many units you have answered in this job.")


class Measure(serializers.FloatField):
    """A count or a time in milliseconds. A browser's clock gives fractions."""

    def __init__(self) -> None:
        super().__init__(min_value=0, max_value=LARGEST, required=False)

    def run_validation(self, data: Any = serializers.empty) -> int:
        return round(super().run_validation(data))


class TelemetrySerializer(serializers.Serializer):
    seconds = serializers.FloatField(min_value=0, max_value=LARGEST, required=False)
    toolbox_moves = Measure()
    panel_moves = Measure()
    week_moves = Measure()
    toolbox_ms = Measure()
    panel_ms = Measure()
    week_ms = Measure()
    tools = serializers.DictField(child=serializers.IntegerField(min_value=0, max_value=LARGEST), required=False)

    def validate_tools(self, tools: dict[str, int]) -> dict[str, int]:
        if len(tools) > 50 or not all(name.isprintable() and len(name) <= 50 for name in tools):
            raise serializers.ValidationError("Give at most 50 tools, each with a short name.")
        return tools


class SubmissionSerializer(serializers.Serializer):
    key = serializers.UUIDField(help_text="Make one per submission, and send it again with every retry.")
    answers = serializers.JSONField(help_text='By question name, such as {"active": [[420, 435]]}.')
    correction = serializers.BooleanField(default=False, help_text="Replace your earlier answer.")
    telemetry = TelemetrySerializer(required=False)


class ReceiptSerializer(serializers.Serializer):
    outcome = serializers.ChoiceField(list(judgments.MESSAGES))
    message = serializers.CharField()
    feedback_url = serializers.CharField(allow_null=True, help_text="In a practice job, where its gold is.")
    next = TurnSerializer()


class SkipSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=2000, allow_blank=True, default="")
    bad_data = serializers.BooleanField(default=False, help_text="Tell the researchers that the data looks wrong.")


def show_assignment(assignment: Assignment) -> dict[str, Any]:
    answers = None
    if assignment.state in judgments.ANSWERED:
        answers = assignment.judgments.filter(current=True).values_list("answers", flat=True).first()
    return {
        "id": assignment.pk,
        "expires_at": assignment.expires_at,
        "answers": answers,
        "comment": assignment.comment,
        "suggestion": assignment.suggestion,
        "previous": assignment.previous,
        "unit": show_unit(assignment.unit_id),
    }


def show_turn(turn: Turn) -> dict[str, Any]:
    return {
        "assignment": turn.assignment and show_assignment(turn.assignment),
        "message": turn.message,
        "done": turn.done,
    }


class Assignments(ProjectViewSet):
    """Units that were leased to you."""

    queryset = Assignment.objects.none()
    role = Role.ANNOTATOR
    lookup_value_converter = "uuid"
    filter_backends = ()

    def get_object(self) -> Assignment:
        if not (assignment := judgments.own_assignment(self.member, self.kwargs["pk"])):
            raise Http404("You have no such assignment.")
        return assignment

    @extend_schema(responses=AssignmentSerializer)
    def retrieve(self, request: Request, **ids: Any) -> Response:
        return compressed(request, show_assignment(self.get_object()))

    @extend_schema(request=SubmissionSerializer, responses=ReceiptSerializer)
    @action(["POST"], detail=True)
    def submit(self, request: Request, **ids: Any) -> Response:
        """Store your answers, and get the next unit."""
        assignment = self.get_object()
        receipt = judgments.submit(assignment, **self.valid(SubmissionSerializer))
        practice = assignment.job.purpose == Job.Purpose.PRACTICE
        return compressed(
            request,
            {
                "outcome": receipt.outcome,
                "message": receipt.message,
                "feedback_url": reverse("api:feedback-detail", kwargs=ids) if practice else None,
                "next": show_turn(next_turn(assignment.job, self.member)),
            },
        )

    @extend_schema(request=SkipSerializer, responses=TurnSerializer)
    @action(["POST"], detail=True)
    def skip(self, request: Request, **ids: Any) -> Response:
        """Pass the unit on to others, and get the next one."""
        assignment = self.get_object()
        judgments.skip(assignment, **self.valid(SkipSerializer))
        return compressed(request, show_turn(next_turn(assignment.job, self.member)))
