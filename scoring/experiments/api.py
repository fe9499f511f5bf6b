from typing import Any

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import InProject, ProjectViewSet
from annotations.models import Template
from annotations.models.people import pseudonym_of
from annotations.spreadsheet import write_csv
from frontend.tables import records
from scoring.experiments import running, tables
from scoring.experiments.catalogue import KINDS
from scoring.models import Experiment


def whole(default: int, least: int, most: int, meaning: str, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(default=default, min_value=least, max_value=most, help_text=meaning, **options)


class NewExperimentSerializer(serializers.Serializer):
    kind = serializers.ChoiceField([(name, kind.title) for name, kind in KINDS.items()])
    template = InProject(
        queryset=Template.objects.filter(benchmarks__current=True).distinct(),
        required=False,
        allow_null=True,
        style={"blank": "The one with the most benchmarks"},
        help_text="Whose benchmarks to use.",
    )
    seed = whole(0, 0, 2**31 - 1, "The same seed on the same answers gives the same result.")
    folds = whole(10, 2, 20, "Parts into which the answers are split for cross-validation.")
    rounds = whole(10, 1, 50, "The most base learners that AdaBoost combines.")
    repeats = whole(10, 2, 100, "Random splits into known and held-out benchmarks.")
    tolerance = serializers.FloatField(
        default=0.005, min_value=0, max_value=1, help_text="The loss in F1 that still counts as the same result."
    )
    break_minutes = whole(30, 1, 1440, "A longer gap between two answers starts a new sitting.", label="Break (min)")
    window = whole(30, 1, 1000, "Units to compare on each side of a badge.")


class ExperimentSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="waiting, running, failed, done or too little data.")
    progress = serializers.FloatField(source="task.progress", allow_null=True)

    class Meta:
        model = Experiment
        fields = ["id", "kind", "template", "seed", "parameters", "created", "task", "state", "progress", "summary"]


class FindingsSerializer(ExperimentSerializer):
    tables = serializers.SerializerMethodField(help_text="By name, each a list of rows.")

    class Meta(ExperimentSerializer.Meta):
        fields = [*ExperimentSerializer.Meta.fields, "judgments", "tables"]

    def get_tables(self, experiment: Experiment) -> dict[str, Any]:
        return {name: records(table) for name, table in tables.read(experiment).items()}


class Experiments(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    """Analyses of the answers on benchmarks. Each runs in the background, and is kept with its parameters and seed."""

    queryset = Experiment.objects.select_related("task", "project").defer("tables").order_by("-pk")
    filterset_fields = ["kind"]

    def get_serializer_class(self) -> type[serializers.Serializer]:
        return FindingsSerializer if self.action == "retrieve" else ExperimentSerializer

    @extend_schema(request=NewExperimentSerializer, responses={201: ExperimentSerializer})
    def create(self, request: Request, **ids: int) -> Response:
        experiment = running.start(self.member, **self.valid(NewExperimentSerializer))
        return Response(ExperimentSerializer(experiment).data, status.HTTP_201_CREATED)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.STR})
    @action(["GET"], detail=True, url_path="tables/<slug:name>")
    def table(self, request: Request, name: str, **ids: int) -> HttpResponse:
        """One of the experiment's tables as CSV, with pseudonyms for workers."""
        experiment = self.get_object()
        found = tables.read(experiment)
        if name not in found:
            raise Http404(f"This experiment has no such table. It has: {', '.join(found) or 'none yet'}.")
        disposition = content_disposition_header(True, f"{experiment.kind}-{experiment.pk}-{name}.csv")
        response: Any = HttpResponse(
            content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
        )
        table = found[name].drop(columns="link", errors="ignore")
        if "worker_id" in table:
            table["worker"] = table["worker_id"].map(pseudonym_of)
        write_csv(table, response)
        return response
