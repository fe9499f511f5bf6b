from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.uploads import FilesSerializer, UploadSerializer, UploadViewSet
from annotations.imports import uploads
from annotations.models import Upload
from crowdtruth.importing import tasks

COLUMNS = ("unit", "worker", "answer")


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


class ResultUploads(UploadViewSet):
    """Results from elsewhere. Send the files, poll until `state` is `ready`, check the preview, and confirm."""

    queryset = Upload.objects.filter(content=tasks.CONTENT).select_related("task").order_by("-created")

    @extend_schema(request={"multipart/form-data": NewResultsSerializer}, responses={201: UploadSerializer})
    def create(self, request: Request, **ids: Any) -> Response:
        options = self.valid(NewResultsSerializer)
        begin = tasks.request_import if options.pop("confirm") else tasks.request_preview
        files, paths = options.pop("files"), options.pop("paths")
        upload = uploads.receive(self.member, files, paths, options=options, content=tasks.CONTENT)
        begin(upload)
        tasks.request_expiry(upload)
        return Response(UploadSerializer(upload).data, status=201)

    @extend_schema(request=ResultOptionsSerializer, responses={202: UploadSerializer})
    @action(["POST"], detail=True)
    def preview(self, request: Request, **ids: Any) -> Response:
        """Read the files again with other options."""
        upload = self._with_options()
        tasks.request_preview(upload)
        return Response(UploadSerializer(upload).data, status=202)

    @extend_schema(request=ResultOptionsSerializer, responses={202: UploadSerializer})
    @action(["POST"], detail=True)
    def confirm(self, request: Request, **ids: Any) -> Response:
        """Import the files as a job, from the columns that the preview proposed unless others are given."""
        upload = self._with_options()
        proposed = (upload.preview or {}).get("proposed", {})
        upload.options |= {name: upload.options.get(name) or proposed.get(name) for name in COLUMNS}
        tasks.request_import(upload)
        return Response(UploadSerializer(upload).data, status=202)

    def _with_options(self) -> Upload:
        upload = self.get_object()
        upload.options |= self.valid(ResultOptionsSerializer, partial=True)
        return upload
