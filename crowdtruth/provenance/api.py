from dataclasses import asdict
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations import storage
from annotations.api.base import ProjectViewSet, link
from annotations.imports import uploads
from annotations.models import Activity, Judgment, Project, Upload
from crowdtruth.provenance import lineage
from crowdtruth.provenance.document import Document


class SubjectSerializer(serializers.Serializer):
    unit = serializers.IntegerField(required=False)
    judgment = serializers.IntegerField(required=False)
    job = serializers.IntegerField(required=False, help_text="Its results; with `unit`, that unit's.")


def trace(
    project: Project, unit: int | None = None, judgment: int | None = None, job: int | None = None
) -> list[lineage.Step]:
    if judgment is not None:
        return list(lineage.of_judgment(get_object_or_404(Judgment, job__project=project, pk=judgment)))
    if job is not None:
        found = None if unit is None else get_object_or_404(project.units, pk=unit)
        return list(lineage.of_result(get_object_or_404(project.jobs, pk=job), found))
    return list(lineage.of_unit(get_object_or_404(project.units, pk=unit)))


class Provenance(ProjectViewSet):
    queryset = Activity.objects.none()
    pagination_class = None
    filter_backends = ()

    @extend_schema(responses=OpenApiTypes.OBJECT, operation_id="provenance_document")
    def list(self, request: Request, project_id: int) -> StreamingHttpResponse:
        """The whole project as W3C PROV-JSON, with pseudonyms for people."""
        document = Document(self.member.project, link(request, "project", project_id) + "#")
        saved = {"Content-Disposition": f'attachment; filename="project-{project_id}.prov.json"'}
        return StreamingHttpResponse(document, content_type="application/json", headers=saved)

    @extend_schema(parameters=[SubjectSerializer], responses=OpenApiTypes.OBJECT)
    @action(["GET"], detail=False)
    def lineage(self, request: Request, **ids: int) -> Response:
        """The `steps` from a unit, a judgment or a result back to its source."""
        subject = SubjectSerializer(data=request.query_params)
        subject.is_valid(raise_exception=True)
        return Response({"steps": [asdict(step) for step in trace(self.member.project, **subject.validated_data)]})


class WhichFileSerializer(serializers.Serializer):
    number = serializers.IntegerField(min_value=0, default=0, help_text="Which of the upload's files, from 0.")


class Files(ProjectViewSet):
    """The files of an upload, as they came."""

    queryset = Upload.objects.all()
    lookup_value_converter = "uuid"

    @extend_schema(parameters=[WhichFileSerializer], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def retrieve(self, request: Request, **ids: Any) -> HttpResponseBase:
        which, upload = WhichFileSerializer(data=request.query_params), self.get_object()
        which.is_valid(raise_exception=True)
        for file in upload.files[which.validated_data["number"] :][:1]:
            return storage.download(request, f"{uploads.folder(upload)}/{file['path']}")
        raise Http404("The upload has no file of that number.")
