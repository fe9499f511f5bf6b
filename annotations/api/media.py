"""Pictures and videos, for those who may see them."""

import mimetypes

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from annotations import storage
from annotations.api.base import AnyAccepted, ProjectViewSet
from annotations.models import Role, Unit


class Media(ProjectViewSet):
    """An annotator gets only the media of units that were assigned to them."""

    queryset = Unit.objects.exclude(file="")
    role = Role.ANNOTATOR
    lookup_field = "hash"
    lookup_value_converter = "slug"
    content_negotiation_class = AnyAccepted

    def get_queryset(self) -> QuerySet[Unit]:
        units = super().get_queryset()
        if not hasattr(self, "member") or self.member.can_review:
            return units
        return units.filter(Exists(self.member.assignments.filter(unit=OuterRef("pk"))))

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def retrieve(self, request: Request, hash: str, **ids: int) -> HttpResponseBase:
        unit = self.get_queryset().filter(hash=hash).first()
        if unit is None:
            raise Http404("There is no such picture or video, or it was not assigned to you.")
        kind = mimetypes.guess_type(unit.file.name)[0] or "application/octet-stream"
        return storage.serve(request, unit.file.name, {"Content-Type": kind, "Cache-Control": "private, max-age=86400"})
