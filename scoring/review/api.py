from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.api.jobs import BenchmarkSerializer
from annotations.models import Benchmark, Role, Template, Unit
from scoring.review import controls, rulings


class PinSerializer(serializers.Serializer):
    unit = InProject(queryset=Unit.objects.defer("readings"))
    template = InProject(queryset=Template.objects.all())
    answers = controls.AnswersField()


class Pins(mixins.DestroyModelMixin, ProjectViewSet):
    """Gold that holds whatever the experts' majority says. A pin has the id of its benchmark."""

    queryset = Benchmark.objects.filter(current=True, pinned__isnull=False)
    serializer_class = BenchmarkSerializer
    role = Role.EXPERT

    @extend_schema(request=PinSerializer, responses={201: BenchmarkSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        """Pin a unit's gold. This makes it a benchmark."""
        asked = self.valid(PinSerializer)
        answers = controls.read(asked["template"].questions, asked["answers"])
        benchmark = rulings.pin(self.member, asked["template"], asked["unit"], answers)
        return Response(BenchmarkSerializer(benchmark).data, status=201)

    def perform_destroy(self, instance: Benchmark) -> None:
        rulings.unpin(self.member, instance)
