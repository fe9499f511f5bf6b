from typing import Any

from django.core.files.storage import default_storage
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import storage
from annotations.api.base import AnyAccepted, InProject, ProjectViewSet
from annotations.errors import Conflict
from annotations.models import Job
from scoring.exports import making
from scoring.exports.card import as_text
from scoring.exports.registry import FORMATS, TABLES
from scoring.models import Export


class NewExportSerializer(serializers.Serializer):
    table = serializers.ChoiceField([(name, table.title) for name, table in TABLES.items()], default="minutes")
    format = serializers.ChoiceField(
        [(name, each.title) for name, each in FORMATS.items()],
        default="csv",
        help_text="TRAINSET and Label Studio have formats of their own.",
    )
    job = InProject(
        queryset=Job.objects.filter(purpose=Job.Purpose.LABELLING),
        required=False,
        allow_null=True,
        style={"blank": "All labelling jobs"},
    )
    question = serializers.CharField(
        max_length=200, required=False, allow_blank=True, help_text="If a template has several on the curve."
    )
    labelled_only = serializers.BooleanField(default=False, label="Only units that have a label")
    real_names = serializers.BooleanField(default=False, label="Workers' real names, in place of pseudonyms")
    with_banned = serializers.BooleanField(default=False, label="List the answers of banned workers too")


class ExportSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="writing, ready or failed")
    progress = serializers.FloatField(source="task.progress", default=None, allow_null=True)
    error = serializers.CharField(source="task.error", default="")
    options = serializers.JSONField(source="activity.parameters")
    created = serializers.DateTimeField(source="activity.created")

    class Meta:
        model = Export
        fields = ["id", "name", "state", "progress", "error", "job", "options", "rows", "size", "card", "created"]


class Exports(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Ask for an export, poll until `state` is `ready`, and fetch its `file` and its data `card`."""

    queryset = Export.objects.select_related("task", "activity").order_by("-activity")
    serializer_class = ExportSerializer
    lookup_value_converter = "uuid"

    @extend_schema(request=NewExportSerializer, responses={201: ExportSerializer})
    def create(self, request: Request, **ids: Any) -> Response:
        export = making.request_export(self.member, **self.valid(NewExportSerializer))
        return Response(ExportSerializer(export).data, status=201)

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(["GET"], detail=True, content_negotiation_class=AnyAccepted)
    def file(self, request: Request, **ids: Any) -> HttpResponseBase:
        return storage.download(request, self._ready().path)

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    @action(["GET"], detail=True, content_negotiation_class=AnyAccepted)
    def card(self, request: Request, **ids: Any) -> HttpResponse:
        export = self._ready()
        headers = {"Content-Disposition": content_disposition_header(True, f"{export.name}.card.txt")}
        return HttpResponse(as_text(export.card), "text/plain; charset=utf-8", headers=headers)

    def perform_destroy(self, instance: Export) -> None:
        making.discard(instance)

    def _ready(self) -> Export:
        export = self.get_object()
        if export.state != "ready":
            raise Conflict("This export has failed." if export.state == "failed" else "This export is not ready yet.")
        if not default_storage.exists(export.path):
            raise Conflict("The file is no longer on the server. Make the export again.")
        return export
