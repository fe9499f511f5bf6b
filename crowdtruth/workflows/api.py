from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.api.projects import TaskSerializer
from annotations.models import Job, Template
from crowdtruth.models import Workflow
from crowdtruth.workflows import running


class UsualSerializer(serializers.ModelSerializer):
    source = InProject(queryset=Job.objects.all())  # type: ignore[assignment]

    class Meta:
        model = Workflow
        fields = ["source", "threshold"]


class WorkflowSerializer(UsualSerializer):
    template = InProject(queryset=Template.objects.exclude(medium="none"), label="Next template")
    labels = serializers.ListField(child=serializers.CharField(), default=list, max_length=1000)

    class Meta:
        model = Workflow
        fields = ["id", "source", "template", "question", "labels", "field", "threshold", "chain", "job", "passed"]
        read_only_fields = ["job", "passed"]

    def create(self, validated_data: dict[str, Any]) -> Workflow:
        return running.add(self.context["member"], **validated_data)


class Workflows(mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Rules by which a job's results become the next job's units, once it has finished."""

    queryset = Workflow.objects.order_by("pk")
    serializer_class = WorkflowSerializer
    project_field = "source__project"
    filterset_fields = ["source"]

    @extend_schema(request=UsualSerializer, responses={201: WorkflowSerializer(many=True)})
    @action(["POST"], detail=False, pagination_class=None, filter_backends=())
    def usual(self, request: Request, **ids: int) -> Response:
        """FactSpan to RelEx to RelDir, or EventEx to LocEx, TimeEx and PartEx."""
        added = running.add_usual(self.member, **self.valid(UsualSerializer))
        return Response(WorkflowSerializer(added, many=True).data, status=201)

    @extend_schema(request=None, responses={202: TaskSerializer})
    @action(["POST"], detail=True)
    def run(self, request: Request, **ids: int) -> Response:
        """Pass on the units that have all their answers, without waiting for the rest of the job."""
        return Response(TaskSerializer(running.start(self.get_object())).data, status=202)
