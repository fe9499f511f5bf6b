"""Pictures and videos, for those who may see them."""

import mimetypes
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from annotations.api.base import ProjectViewSet
from annotations.models import Role, Unit


class AnyAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Media(ProjectViewSet):
    """An annotator gets only the media of units that were assigned to them."""

    queryset = Unit.objects.exclude(file="")
    role = Role.ANNOTATOR
    lookup_field = "hash"
    lookup_value_converter = "slug"
    content_negotiation_class = AnyAccept

    def get_queryset(self) -> QuerySet[Unit]:
        units = super().get_queryset()
        if not hasattr(self, "member") or self.member.can_review:
            return units
        return units.filter(Exists(self.member.assignments.filter(unit=OuterRef("pk"))))

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def retrieve(self, request: Request, hash: str, **ids: int) -> FileResponse:
        unit = self.get_queryset().filter(hash=hash).first()
        if unit is None:
            raise Http404("There is no such picture or video, or it was not assigned to you.")
        headers = {
            "Content-Type": mimetypes.guess_type(unit.file.name)[0],
            "Cache-Control": "private, max-age=86400",
            "Accept-Ranges": "bytes",
            "Content-Security-Policy": "sandbox; default-src 'none'",
        }
        # WhiteNoise answers the range requests that seeking in a video needs.
        return WhiteNoiseMiddleware.serve(StaticFile(unit.file.path, list(headers.items())), request)
