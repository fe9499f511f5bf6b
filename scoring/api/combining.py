from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.models import Job
from scoring.combining import change_combining, combining_of, savings
from scoring.methods.consensus import METHODS


class CombiningSerializer(serializers.Serializer):
    method = serializers.ChoiceField(
        [(name, method.title) for name, method in METHODS.items()],
        help_text="Automatic learns whom to believe from benchmarks, agreement and the power curve.",
    )
    adaptive = serializers.BooleanField(
        label="Adapt the number of workers to each unit",
        help_text="Leave it off to measure disagreement, which needs the same number on every unit.",
    )
    confidence = serializers.FloatField(
        label="Close a unit at confidence",
        min_value=0.5,
        max_value=0.999,
        help_text="The expected overlap with the true answer. For a single choice, the chance of being right.",
    )
    least = serializers.IntegerField(label="Fewest workers", min_value=2, max_value=1000)
    most = serializers.IntegerField(
        label="Most workers", min_value=2, max_value=1000, help_text="A unit still in doubt then goes to an expert."
    )
    confident = serializers.IntegerField(read_only=True, help_text="Units that closed with a confident consensus.")
    doubtful = serializers.IntegerField(read_only=True, help_text="Units that wait for an expert.")
    used = serializers.IntegerField(read_only=True, help_text="Judgments on those units.")
    saved = serializers.IntegerField(read_only=True, help_text="Against the job's judgments per unit; can be negative.")


def show_combining(job: Job) -> dict[str, Any]:
    return asdict(combining_of(job)) | savings(job)


class JobCombining(ProjectViewSet):
    queryset = Job.objects.all()
    serializer_class = CombiningSerializer

    @extend_schema(responses=CombiningSerializer)
    @action(["GET", "PATCH"], detail=True)
    def combining(self, request: Request, **ids: int) -> Response:
        """How the job's answers are combined, and what adaptive redundancy has saved."""
        job = self.get_object()
        if request.method == "PATCH":
            change_combining(job, **self.valid(CombiningSerializer, partial=True))
        return Response(show_combining(job))
