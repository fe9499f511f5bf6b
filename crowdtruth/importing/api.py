from rest_framework import serializers

from annotations.api.uploads import FilesSerializer, PreviewedUploads, documented
from annotations.models import Upload
from crowdtruth.importing import tasks


def _column(meaning: str) -> serializers.CharField:
    return serializers.CharField(max_length=1000, required=False, allow_blank=True, help_text=meaning)


class ResultOptionsSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200, required=False, allow_blank=True, label="Job name")
    unit = _column("The column that names the unit.")
    worker = _column("The column that names the worker.")
    answer = _column("The column that holds the answers.")
    separator = serializers.CharField(
        max_length=20,
        required=False,
        allow_blank=True,
        help_text="none, brackets, json, lines, bar, comma, semicolon, space, or the text that stands between labels.",
    )
    open_ended = serializers.BooleanField(required=False, allow_null=True, help_text="Workers wrote their own labels.")
    reward = serializers.FloatField(
        min_value=0, max_value=100_000, required=False, allow_null=True, help_text="What one judgment cost."
    )


class NewResultsSerializer(FilesSerializer, ResultOptionsSerializer):
    confirm = serializers.BooleanField(default=False, help_text="Import at once, without a preview.")


@documented
class ResultUploads(PreviewedUploads):
    """Results from elsewhere. Send the files, poll until `state` is `ready`, check the preview, and confirm."""

    content, tasks = tasks.CONTENT, tasks
    new_serializer, options_serializer = NewResultsSerializer, ResultOptionsSerializer
    queryset = Upload.objects.filter(content=content).select_related("task").order_by("-created")
