from typing import Any

import pandas as pd
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.models import Benchmark, Job, Unit, Worker
from frontend.tables import FrameData
from scoring import results
from scoring.glossary import SCORES
from scoring.models import Run


def score_fields(names: list[str]) -> dict[str, serializers.Field]:
    return {name: serializers.FloatField(allow_null=True, help_text=SCORES[name].meaning) for name in names}


class WorkerScoresSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    role = serializers.CharField()
    standing = serializers.CharField()
    flag = serializers.CharField()
    judgments = serializers.IntegerField()
    benchmarks = serializers.IntegerField(help_text="The sample size of the scores.")

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | score_fields(results.WORKER_SCORES)


class GoldSerializer(serializers.Serializer):
    unit_id = serializers.IntegerField()
    template_id = serializers.IntegerField()
    question = serializers.CharField(allow_null=True)
    gold = serializers.JSONField(allow_null=True)
    pinned = serializers.BooleanField(allow_null=True)
    experts = serializers.IntegerField(allow_null=True)
    tied = serializers.BooleanField(allow_null=True)
    ties = serializers.JSONField(allow_null=True, help_text="Where the experts tie. It counts nowhere unless pinned.")


class ConsensusSerializer(serializers.Serializer):
    unit_id = serializers.IntegerField()
    question = serializers.CharField()
    judgments = serializers.IntegerField()
    majority = serializers.JSONField(allow_null=True)
    consensus = serializers.JSONField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True, help_text=SCORES["confidence"].meaning)
    tied = serializers.BooleanField()
    label = serializers.JSONField(help_text="An expert's ruling, or else gold, or else the consensus.")  # type: ignore[assignment]
    source = serializers.CharField(help_text="Which of those three the label is.")  # type: ignore[assignment]


class UnitResultsSerializer(serializers.Serializer):
    job = serializers.IntegerField()
    gold = GoldSerializer(many=True)
    consensus = ConsensusSerializer(many=True)
    pieces = serializers.JSONField(help_text="The share of votes on each stretch or option that anyone marked.")
    minutes = serializers.JSONField(help_text="Of a benchmark: WAVE's weight of each minute or option in a range.")
    judgments = serializers.JSONField(help_text="Each with its worker, telemetry and scores against gold.")


class RunViewSet(ProjectViewSet):
    filter_backends = ()

    def rows(self, table: pd.DataFrame, run: Run | None) -> Response:
        """A page of a run's table, with the time of the run and whether a newer one is on its way."""
        page: Any = self.paginate_queryset(FrameData(table))
        response = self.get_paginated_response(results.parsed(page))
        task = results.freshness(self.member.project, run).task
        response.data |= {"computed": run and run.created, "updating": bool(task and task.is_pending)}
        return response


class Scores(RunViewSet):
    """Each worker's scores on the benchmarks. Undefined scores are null."""

    queryset = Worker.objects.none()
    serializer_class = WorkerScoresSerializer

    def list(self, request: Request, **ids: int) -> Response:
        run = results.scores_run(self.member.project)
        return self.rows(results.worker_scores(self.member.project, run), run)


class Gold(RunViewSet):
    """The expected answer of each benchmark."""

    queryset = Benchmark.objects.none()
    serializer_class = GoldSerializer

    def list(self, request: Request, **ids: int) -> Response:
        run = results.scores_run(self.member.project)
        return self.rows(results.gold_table(self.member.project, run), run)


class Consensus(RunViewSet):
    """A job's combined answers, by unit."""

    queryset = Unit.objects.all()
    serializer_class = ConsensusSerializer

    def list(self, request: Request, job_id: int, **ids: int) -> Response:
        run = results.consensus_run(self._job(job_id))
        return self.rows(run.table("units") if run else pd.DataFrame(), run)

    @extend_schema(responses=UnitResultsSerializer)
    def retrieve(self, request: Request, job_id: int, **ids: int) -> Response:
        """One unit with every answer, its gold and its consensus."""
        return Response(results.unit_results(self.get_object(), self._job(job_id)))

    def _job(self, pk: int) -> Job:
        return get_object_or_404(self.member.project.jobs, pk=pk)
