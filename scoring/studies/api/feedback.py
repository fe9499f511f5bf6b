from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.judgments import gold_shown
from annotations.models import Assignment, Role
from scoring.studies import marking


class FeedbackSerializer(serializers.Serializer):
    gold = serializers.JSONField(help_text="The expected answers, by question name.")
    note = serializers.CharField(help_text="What an expert says about this unit.")
    score = serializers.FloatField(allow_null=True, help_text="The F1 of your answer against the gold.")


class Feedback(ProjectViewSet):
    """The gold of a practice unit, by the id of your assignment, once you have answered it."""

    queryset = Assignment.objects.none()
    serializer_class = FeedbackSerializer
    role = Role.ANNOTATOR
    lookup_value_converter = "uuid"
    filter_backends = ()

    def get_queryset(self) -> QuerySet[Assignment]:
        # Every other assignment is equally unknown, so that asking tells nothing about it.
        return gold_shown().filter(worker=self.member) if hasattr(self, "member") else Assignment.objects.none()

    def retrieve(self, request: Request, **ids: Any) -> Response:
        return Response(marking.feedback(self.get_object()))
