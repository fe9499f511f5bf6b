from collections.abc import Callable
from typing import Any

from django.utils.text import capfirst
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet, TimeZone
from annotations.imports import meters, uploads
from annotations.models import Upload
from annotations.readings.types import CHOICES, UNITS

FROM_FILE = {"blank": "As the file shows"}


def reading_choice(option: str, **texts: Any) -> serializers.ChoiceField:
    choices = [(value, capfirst(meaning)) for value, meaning in CHOICES[option].items()]
    return serializers.ChoiceField(choices, required=False, allow_blank=True, style=FROM_FILE, **texts)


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
    date_order = reading_choice("date_order", help_text="For dates such as 04/03/2021.")
    decimal = reading_choice("decimal", label="Decimal mark", help_text="For numbers such as 1,234.")
    logged = reading_choice("logged", help_text="Whether a long wait between rows is a gap.")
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


class PreviewedUploads(UploadViewSet):
    """Send the files, poll until `state` is `ready`, check the preview, and confirm."""

    content: str
    tasks: Any
    """The module that has `request_preview` and `request_import` for this content."""
    new_serializer: type[serializers.Serializer]
    options_serializer: type[serializers.Serializer]

    def create(self, request: Request, **ids: Any) -> Response:
        options = self.valid(self.new_serializer)
        begin = self.tasks.request_import if options.pop("confirm") else self.tasks.request_preview
        files, paths = options.pop("files"), options.pop("paths")
        begin(upload := uploads.receive(self.member, files, paths, options=options, content=self.content))
        return Response(UploadSerializer(upload).data, status=201)

    @action(["POST"], detail=True)
    def preview(self, request: Request, **ids: Any) -> Response:
        """Read the files again with other options."""
        return self._begin(self.tasks.request_preview)

    @action(["POST"], detail=True)
    def confirm(self, request: Request, **ids: Any) -> Response:
        """Import the files."""
        return self._begin(self.tasks.request_import)

    def _begin(self, request_task: Callable[[Upload], object]) -> Response:
        upload = self.get_object()
        upload.options |= self.valid(self.options_serializer, partial=True)
        request_task(upload)
        return Response(UploadSerializer(upload).data, status=202)


def documented(viewset: type[PreviewedUploads]) -> Any:
    """Puts the viewset's own serializers into the API's schema."""
    with_options = extend_schema(request=viewset.options_serializer, responses={202: UploadSerializer})
    create = extend_schema(request={"multipart/form-data": viewset.new_serializer}, responses={201: UploadSerializer})
    return extend_schema_view(create=create, preview=with_options, confirm=with_options)(viewset)


@documented
class Uploads(PreviewedUploads):
    """Meter files. Send them, poll until `state` is `ready`, check the preview, and confirm. New days become a job."""

    content, tasks = "readings", meters
    new_serializer, options_serializer = NewUploadSerializer, ReadingOptionsSerializer
    queryset = Upload.objects.filter(content=content).select_related("task").order_by("-created")
