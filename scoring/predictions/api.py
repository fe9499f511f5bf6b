from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.api.projects import TaskSerializer
from annotations.jobs import change_job
from annotations.models import Job, Task
from frontend.tables import FrameData, records
from scoring.methods.prediction import FEWEST_DAYS
from scoring.methods.prediction.thresholds import FIXED_WATTS
from scoring.predictions.results import remaining_days
from scoring.predictions.training import model_run, request_training, training_tasks
from scoring.results import parsed

MEANINGS = {
    "model": "Minutes a day on which the model differs from people's label.",
    "fixed": f"The same, for calling every minute above {FIXED_WATTS:g} W active.",
    "fitted": "The same, for the best threshold on the training days, channel by channel.",
    "overlap": "Of all that the model or people mark on a day, the share that both mark.",
    "confidence": "The overlap that the model expects.",
}


class AccuracySerializer(serializers.Serializer):
    appliance = serializers.CharField()
    held_out = serializers.ChoiceField(["days", "households"])
    days = serializers.IntegerField()

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {name: serializers.FloatField(help_text=text) for name, text in MEANINGS.items()}


class LabellerSerializer(serializers.Serializer):
    suggests = serializers.BooleanField(
        label="Show the model's answer as a starting point",
        help_text="Faster, but people tend to accept what they are shown. Each judgment records whether it had one.",
    )
    trained = serializers.DateTimeField(read_only=True, allow_null=True)
    task = TaskSerializer(read_only=True, allow_null=True, help_text="The training that is under way or has failed.")
    accuracy = AccuracySerializer(many=True, read_only=True)
    waiting = serializers.DictField(
        child=serializers.IntegerField(),
        read_only=True,
        help_text=f"The labelled days of each appliance type that has fewer than {FEWEST_DAYS}.",
    )


class ModelLabelSerializer(serializers.Serializer):
    unit_id = serializers.IntegerField()
    appliance = serializers.CharField()
    label = serializers.JSONField(help_text="The active minutes, as half-open ranges.")  # type: ignore[assignment]
    confidence = serializers.FloatField(help_text=MEANINGS["confidence"])


def show_model(job: Job) -> dict[str, Any]:
    run = model_run(job)
    return {
        "suggests": job.suggests,
        "trained": run and run.created,
        "task": training_tasks(job).exclude(state=Task.State.DONE).order_by("pk").last(),
        "accuracy": records(run.table("accuracy")) if run else [],
        "waiting": run.summary["waiting"] if run else {},
    }


class JobModel(ProjectViewSet):
    filter_backends = ()
    queryset = Job.objects.select_related("template")
    serializer_class = LabellerSerializer

    @action(["GET", "POST"], detail=True)
    def model(self, request: Request, **ids: int) -> Response:
        """The model that labels the remaining days, and its accuracy. POST trains it, and may set `suggests`."""
        job = self.get_object()
        if request.method == "POST":
            with transaction.atomic():
                if settings := self.valid(LabellerSerializer, partial=True):
                    change_job(job, **settings)
                request_training(job)
        return Response(LabellerSerializer(show_model(job)).data)

    @extend_schema(responses=ModelLabelSerializer(many=True))
    @action(["GET"], detail=True, url_path="model-labels", serializer_class=ModelLabelSerializer)
    def model_labels(self, request: Request, **ids: int) -> Response:
        """The model's labels for the days that people have not labelled, the least sure first."""
        job = self.get_object()
        page: Any = self.paginate_queryset(FrameData(remaining_days(job, model_run(job))))
        return self.get_paginated_response(parsed(page))
