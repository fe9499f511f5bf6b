from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet, TimeZone
from annotations.imports import meters, uploads
from annotations.models import Upload
from annotations.readings.types import UNITS

DATE_ORDERS = {"dmy": "Day first (31/12/2021)", "mdy": "Month first (12/31/2021)"}
FROM_FILE = {"blank": "As the file shows"}


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True), allow_empty=False)
    paths = serializers.ListField(
        child=serializers.CharField(max_length=1000), default=list, help_text="Each file's path inside its folder."
    )


class ChannelChoiceSerializer(serializers.Serializer):
    key = serializers.CharField(trim_whitespace=False, help_text="As the preview gives it.")
    name = serializers.CharField(max_length=200, required=False)
    household = serializers.CharField(max_length=200, required=False, allow_blank=True)
    appliance = serializers.CharField(max_length=100, required=False, allow_blank=True)
    unit = serializers.ChoiceField(list(UNITS.items()), required=False, allow_blank=True)
    include = serializers.BooleanField(required=False)
    label = serializers.BooleanField(required=False, help_text="Put its days into the job.")  # type: ignore[assignment]


class ReadingOptionsSerializer(serializers.Serializer):
    timezone = TimeZone(required=False, help_text="Days start at midnight here, unless the file gives local offsets.")
    unit = serializers.ChoiceField(
        list(UNITS.items()),
        required=False,
        allow_blank=True,
        help_text="For channels whose file names none.",
        style=FROM_FILE,
    )
    date_order = serializers.ChoiceField(
        list(DATE_ORDERS.items()),
        required=False,
        allow_blank=True,
        help_text="For dates such as 04/03/2021.",
        style=FROM_FILE,
    )
    household = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="The home that all these channels belong to."
    )
    channels = ChannelChoiceSerializer(many=True, required=False)


class NewUploadSerializer(FilesSerializer, ReadingOptionsSerializer):
    confirm = serializers.BooleanField(default=False, help_text="Import at once, without a preview.")


class UploadSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="reading, asking, ready, importing, imported or failed")
    progress = serializers.FloatField(source="task.progress", default=None, allow_null=True)
    error = serializers.CharField(source="task.error", default="")

    class Meta:
        model = Upload
        fields = ["id", "name", "state", "progress", "error", "task", "options", "preview", "result", "created"]


class UploadViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """What uploads of every content share."""

    serializer_class = UploadSerializer
    lookup_value_converter = "uuid"

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        uploads.check_size(int(request.META.get("CONTENT_LENGTH") or 0))  # Before anything reads the body.
        super().initial(request, *args, **kwargs)

    def perform_destroy(self, instance: Upload) -> None:
        uploads.discard(instance)


class Uploads(UploadViewSet):
    """Meter files. Send them, poll until `state` is `ready`, check the preview, and confirm."""

    queryset = Upload.objects.filter(content="readings").select_related("task").order_by("-created")

    @extend_schema(request={"multipart/form-data": NewUploadSerializer}, responses={201: UploadSerializer})
    def create(self, request: Request, **ids: Any) -> Response:
        options = self.valid(NewUploadSerializer)
        begin = meters.request_import if options.pop("confirm") else meters.request_preview
        upload = uploads.receive(self.member, options.pop("files"), options.pop("paths"), options=options)
        begin(upload)
        return Response(UploadSerializer(upload).data, status=201)

    @extend_schema(request=ReadingOptionsSerializer, responses={202: UploadSerializer})
    @action(["POST"], detail=True)
    def preview(self, request: Request, **ids: Any) -> Response:
        """Read the files again with other options."""
        upload = self._with_options()
        meters.request_preview(upload)
        return Response(UploadSerializer(upload).data, status=202)

    @extend_schema(request=ReadingOptionsSerializer, responses={202: UploadSerializer})
    @action(["POST"], detail=True)
    def confirm(self, request: Request, **ids: Any) -> Response:
        """Import the files, and make a job of the new days."""
        upload = self._with_options()
        meters.request_import(upload)
        return Response(UploadSerializer(upload).data, status=202)

    def _with_options(self) -> Upload:
        upload = self.get_object()
        upload.options |= self.valid(ReadingOptionsSerializer, partial=True)
        return upload
