"""The analytics as JSON. A selection that has not been measured yet answers 202, with the task to wait for."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import orjson
import pandas as pd
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.api.base import ProjectViewSet
from annotations.errors import BadInput, Conflict
from annotations.models import Job
from crowdtruth.analytics import charts, jobs, runs
from crowdtruth.analytics.glossary import METRICS
from crowdtruth.analytics.query import FilterSerializer, SelectionSerializer, read_query
from crowdtruth.analytics.view import View
from frontend.tables import FrameData
from scoring.results import Freshness

SORT = OpenApiParameter("sort", description="A column to sort by, with a minus sign before it for the highest first.")
SECTION = OpenApiParameter("section", enum=[*charts.SECTIONS, "jobs"], default="units")


def _shape(name: str, wholes: str = "", texts: str = "", scores: str = "", **more: serializers.Field) -> Any:
    """Describes a reply for the schema."""
    fields = {
        **{each: serializers.IntegerField(allow_null=True) for each in wholes.split()},
        **{each: serializers.CharField(allow_null=True) for each in texts.split()},
        **{each: serializers.FloatField(allow_null=True, help_text=METRICS[each].meaning) for each in scores.split()},
    }
    return type(f"Disagreement{name}Serializer", (serializers.Serializer,), fields | more)


Waiting = _shape("Waiting", "task", "detail")


def _route(reply: Any, *parameters: OpenApiParameter, **options: Any) -> Callable[[Any], Any]:
    document = extend_schema(
        parameters=[SelectionSerializer, FilterSerializer, *parameters], responses={200: reply, 202: Waiting}
    )
    return lambda method: document(action(["GET"], detail=False, **options)(method))


class Analytics(ProjectViewSet):
    """CrowdTruth's disagreement metrics. Undefined scores are null."""

    queryset = Job.objects.none()
    filter_backends = ()

    @_route(
        _shape(
            "Summary",
            "units workers judgments likely_spam groups",
            "question prompt kind shape",
            "alpha mean_uqs mean_wqs mean_clarity median_seconds hours days",
            notes=serializers.ListField(),
        )
    )
    def summary(self, request: Request, **ids: int) -> Response:
        """The figures for the whole selection."""
        return self._reply(lambda view: Response(dict(view.run.summary)))

    @_route(_shape("Unit", "unit_id judgments length", "name text", "uqs clarity")(many=True), SORT)
    def units(self, request: Request, **ids: int) -> Response:
        """The most ambiguous first."""
        return self._reply(lambda view: self._page(view.units()))

    @_route(
        _shape(
            "Worker",
            "worker_id judgments group",
            "name status reasons",
            "wqs wwa wua worker_unit_disagreement worker_worker_disagreement annotations_per_unit median_seconds",
            likely_spam=serializers.BooleanField(),
        )(many=True),
        SORT,
    )
    def workers(self, request: Request, **ids: int) -> Response:
        """Likely spam first, then groups."""
        return self._reply(lambda view: self._page(view.workers()))

    @_route(
        _shape(
            "Label", "frequency picks shown", "label most_similar", "aqs ambiguity", clarity=serializers.FloatField()
        )(many=True),
        SORT,
    )
    def labels(self, request: Request, **ids: int) -> Response:
        """The most frequent first."""
        return self._reply(lambda view: self._page(view.labels()))

    @_route(_shape("Similarity", texts="label other", scores="similarity")(many=True), SORT)
    def similarity(self, request: Request, **ids: int) -> Response:
        """For each pair of the 200 most frequent labels."""
        return self._reply(lambda view: self._page(view.similarity()))

    @_route(
        _shape("SoftLabel", "unit_id start end votes", "unit label", "share agreement unit_annotation_score uas")(
            many=True
        ),
        SORT,
        url_path="soft-labels",
    )
    def soft_labels(self, request: Request, **ids: int) -> Response:
        """Each unit's vector: a row for each label that anyone picked, or each stretch that anyone marked."""
        return self._reply(lambda view: self._page(view.named_soft_labels()))

    @_route(
        _shape(
            "Judgment", "id job_id unit_id worker_id", "unit worker", "distance seconds", answer=serializers.JSONField()
        )(many=True),
        SORT,
    )
    def judgments(self, request: Request, **ids: int) -> Response:
        """The furthest from the other answers first."""

        def with_answers(view: View) -> Response:
            response = self._page(view.named_judgments())
            answers = view.answers([row["id"] for row in response.data["results"]])
            response.data["results"] = [row | {"answer": answers[row["id"]]} for row in response.data["results"]]
            return response

        return self._reply(with_answers)

    @_route(_shape("Job", " ".join(["job_id", *jobs.COUNTS]), "name question", " ".join(jobs.SCORES))(many=True), SORT)
    def jobs(self, request: Request, **ids: int) -> Response:
        """Every job and question as it is stored, side by side."""
        project = self.member.project
        rows = jobs.narrowed(jobs.job_table(project), read_query(project, request.query_params)[1])
        return _dated(self._page(rows), runs.jobs_freshness(project))

    @_route(_shape("Charts", charts=serializers.JSONField()), SECTION)
    def charts(self, request: Request, **ids: int) -> Response:
        """The axes and data of a section's charts."""
        section, project = request.query_params.get("section", "units"), self.member.project
        if section == "jobs":
            return _drawn(charts.jobs(jobs.job_table(project), read_query(project, request.query_params)[1]))
        if section not in charts.SECTIONS:
            raise BadInput(f"The section must be one of: {', '.join(charts.SECTIONS)}, jobs.")
        return self._reply(lambda view: _drawn(charts.SECTIONS[section](view, lambda name, ids: None)))

    def _reply(self, respond: Callable[[View], Response]) -> Response:
        project = self.member.project
        selection, filters = read_query(project, self.request.query_params)
        if selection is None:
            raise Conflict("No job in this project has any answers yet.")
        freshness = runs.look_up(project, selection)
        if freshness.run is None:
            assert freshness.task
            if not freshness.task.is_pending:
                raise Conflict(freshness.task.error)
            return Response({"detail": "This is being measured. Ask again shortly.", "task": freshness.task.pk}, 202)
        if "refused" in freshness.run.summary:
            raise BadInput(freshness.run.summary["refused"])
        response = _dated(respond(View(project, freshness.run, filters)), freshness)
        response.data["selection"] = asdict(selection)
        return response

    def _page(self, rows: pd.DataFrame) -> Response:
        if sort := self.request.query_params.get("sort"):
            if sort.removeprefix("-") not in rows:
                raise BadInput(f"sort must be one of: {', '.join(rows)}.")
            rows = rows.sort_values(sort.removeprefix("-"), ascending=not sort.startswith("-"), kind="stable")
        return self.get_paginated_response(self.paginate_queryset(FrameData(rows)))


def _dated(response: Response, freshness: Freshness) -> Response:
    run, task = freshness.run, freshness.task
    response.data |= {"computed": run and run.created, "updating": bool(task and task.is_pending)}
    return response


def _drawn(drawn: list[Any]) -> Response:
    return Response({"charts": [orjson.loads(chart.as_json()) for chart in drawn]})
