from typing import Any

from rest_framework import serializers

from annotations.api.base import InProject
from annotations.api.uploads import FilesSerializer, PreviewedUploads, documented, reading_choice
from annotations.models import Channel, Difficulty, Job, Upload
from scoring.label_imports import tasks

USES = {"judgments": "Judgments: answers that are scored and combined", "gold": "Gold: the days become benchmarks"}


class IdInProject(InProject):
    """Options are kept as JSON, so it stays a number."""

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data).pk

    def to_representation(self, value: Any) -> Any:
        return getattr(value, "pk", value)


class SeriesSerializer(serializers.Serializer):
    name = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="As the preview gives it.")
    channel = IdInProject(queryset=Channel.objects.all(), allow_null=True, help_text="Null leaves the series out.")


class LabelOptionsSerializer(serializers.Serializer):
    use = serializers.ChoiceField(list(USES.items()), required=False, label="Import as")
    job = IdInProject(
        queryset=Job.objects.all(),
        required=False,
        allow_null=True,
        help_text="In an existing job, the judgments vote beside its own.",
        style={"blank": "A new job"},
    )
    worker = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="Whose labels these are, if the files do not say."
    )
    difficulty = serializers.ChoiceField(
        Difficulty.choices,
        required=False,
        allow_blank=True,
        help_text="For gold.",
        style={"blank": "As it is, or medium"},
    )
    date_order = reading_choice("date_order", help_text="For dates such as 04/03/2021.")
    active = serializers.ListField(
        child=serializers.CharField(max_length=200, allow_blank=True),
        required=False,
        help_text="The labels that mean active. By default, all but empty ones and words such as idle, off and 0.",
    )
    channel = IdInProject(queryset=Channel.objects.all(), required=False, help_text="For files with just one series.")
    series = SeriesSerializer(many=True, required=False)


class NewLabelsSerializer(FilesSerializer, LabelOptionsSerializer):
    confirm = serializers.BooleanField(default=False, help_text="Import at once, without a preview.")


@documented
class LabelUploads(PreviewedUploads):
    """Labels on curves: our own exports, TRAINSET or Label Studio. Send them, check the preview, and confirm."""

    content, tasks = tasks.CONTENT, tasks
    new_serializer, options_serializer = NewLabelsSerializer, LabelOptionsSerializer
    queryset = Upload.objects.filter(content=content).select_related("task").order_by("-created")
