from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.imports import uploads
from crowdtruth.ingest import tasks
from crowdtruth.ingest.steps import STEPS
from crowdtruth.models import Ingest


class IngestSerializer(serializers.ModelSerializer):
    state = serializers.CharField(source="task.state")
    progress = serializers.FloatField(source="task.progress")
    error = serializers.CharField(source="task.error")

    class Meta:
        model = Ingest
        fields = ["id", "step", "state", "progress", "error", "result", "activity"]


def _route(name: str) -> Callable[..., Response]:
    step = STEPS[name]

    def start(self: ProjectViewSet, request: Request, **ids: Any) -> Response:
        uploads.check_size(int(request.META.get("CONTENT_LENGTH") or 0))
        settings, upload = self.valid(step.settings), None
        if "files" in settings:
            upload = uploads.receive(self.member, settings.pop("files"), settings.pop("paths"), content="media")
        elif "file" in settings:
            upload = uploads.receive(self.member, [settings.pop("file")], content="media")
        return Response(IngestSerializer(tasks.start(self.member, name, settings, upload)).data, status=201)

    start.__name__, start.__doc__ = name, f"{step.title}. {step.about}"
    body = {"multipart/form-data": step.settings} if name == "files" else step.settings
    return extend_schema(request=body, responses={201: IngestSerializer})(action(["POST"], detail=False)(start))


class Ingests(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Text, images and video: taking them in and pre-processing them. `units/?activity=` lists what one made."""

    queryset = Ingest.objects.select_related("task").order_by("-pk")
    serializer_class = IngestSerializer


for _name in STEPS:
    setattr(Ingests, _name, _route(_name))
