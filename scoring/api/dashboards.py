"""All that the dashboards show."""

from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Worker
from frontend.tables import records
from scoring.api import dashboard_shapes as shapes
from scoring.api.results import RunViewSet
from scoring.dashboards import benchmarks, crowd, progress, worker
from scoring.dashboards.board import Board
from scoring.results import worker_scores
from scoring.studies.facts import survey_answers


class Dashboard(RunViewSet):
    """What the dashboards show. Undefined values are null."""

    queryset = Worker.objects.none()
    serializer_class = shapes.WorkerRowSerializer

    @extend_schema(responses=shapes.OverviewSerializer)
    @action(["GET"], detail=False)
    def overview(self, request: Request, **ids: int) -> Response:
        """Progress, pace, expected finish and agreement, and what needs attention."""
        board = Board(self.member.project)
        summary = progress.overview(board)
        return Response(
            {
                "total": asdict(summary.total),
                "jobs": [{"id": job.pk, "name": job.name} | asdict(each) for job, each in summary.jobs],
                "days": records(summary.days),
                "needing_attention": len(crowd.needing_attention(worker_scores(board.project, board.scores))),
                "shortages": [asdict(each) for each in benchmarks.shortages(board)],
            }
        )

    @extend_schema(operation_id="dashboard_workers_list", responses=shapes.WorkerRowSerializer(many=True))
    @action(["GET"], detail=False)
    def workers(self, request: Request, **ids: int) -> Response:
        """Everyone's scores, with their trend, disagreement and likeness to the experts."""
        board = Board(self.member.project)
        return self.rows(crowd.workers(board), board.scores)

    @extend_schema(responses=shapes.WorkerRowSerializer(many=True))
    @action(["GET"], detail=False)
    def attention(self, request: Request, **ids: int) -> Response:
        """Workers whom the policy has paused or flagged, until a person decides. `flag` says why."""
        board = Board(self.member.project)
        return self.rows(crowd.needing_attention(crowd.workers(board)), board.scores)

    @extend_schema(responses=shapes.WorkerRowSerializer(many=True))
    @action(["GET"], detail=False)
    def promotable(self, request: Request, **ids: int) -> Response:
        """Trusted annotators who could be made experts, the best first."""
        board = Board(self.member.project)
        return self.rows(crowd.promotable(board, crowd.workers(board)), board.scores)

    @extend_schema(responses=shapes.BenchmarkRowSerializer(many=True))
    @action(["GET"], detail=False)
    def benchmarks(self, request: Request, **ids: int) -> Response:
        """Each benchmark, and whether its experts differ or nearly everyone fails it."""
        board = Board(self.member.project)
        return self.rows(benchmarks.benchmarks(board)[_names(shapes.BenchmarkRowSerializer)], board.scores)

    @extend_schema(responses=shapes.CandidateSerializer(many=True))
    @action(["GET"], detail=False)
    def candidates(self, request: Request, **ids: int) -> Response:
        """The units that would best tell workers apart if they were benchmarks."""
        board = Board(self.member.project)
        return self.rows(benchmarks.candidates(board)[_names(shapes.CandidateSerializer)], board.scores)

    @extend_schema(responses=shapes.WorkerDashboardSerializer)
    @action(["GET"], detail=False, url_path="workers/<int:worker_id>")
    def worker(self, request: Request, worker_id: int, **ids: int) -> Response:
        """One worker's scores over time, answers against gold, habits, coaching and survey answers."""
        board, found = Board(self.member.project), get_object_or_404(self.member.project.workers, pk=worker_id)
        rows, answers, habits = crowd.workers(board), worker.scored_answers(board, [found.pk]), worker.habits(found)
        lines = worker.online_scores(answers).groupby(["series", "remember"])
        return Response(
            {
                "worker": records(rows[rows["id"] == found.pk])[0],
                "online": [
                    {"series": series, "remember": remember, **line[["step", "score"]].to_dict("list")}
                    for (series, remember), line in lines
                ],
                "answers": records(worker.against_gold(board, found, answers)[_names(shapes.ScoredAnswerSerializer)]),
                "habits": habits | {"measures": records(habits["measures"])},
                "coaching": worker.coaching(board, found, answers),
                "survey": [asdict(each) for each in survey_answers(board.project, found)],
            }
        )


def _names(shape: type[serializers.Serializer]) -> list[Any]:
    return list(shape().fields)
