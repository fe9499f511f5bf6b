"""The experts' pages: the queue, the rulings, and one unit to rule on."""

from typing import Any

import django_tables2 as tables
import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import reverse

from annotations.access import project_page
from annotations.jobs import labelling_jobs
from annotations.models import Role, Unit, Worker
from annotations.presentation import markdown, show_unit
from annotations.selection import UnitFilter
from frontend.tables import Count, Score, Table, Time, configure
from scoring import results
from scoring.pages.unit import figures
from scoring.review import queue
from scoring.review.api import ReturnSerializer, SettlementSerializer


class QueueTable(Table):
    unit_id = tables.Column(
        "Unit", linkify=("review-unit", [tables.A(f"{each}_id") for each in ("project", "job", "unit")])
    )
    job = tables.Column()
    reason = tables.Column("Why", order_by="urgency")
    dispute = Score("Dispute", "How much the answers differ: 0 if they are the same, 1 if they share nothing.")
    judgments = Count("Answers")

    names: dict[int, str]

    def before_render(self, request: HttpRequest) -> None:
        shown = Unit.objects.filter(pk__in=[row.record["unit_id"] for row in self.paginated_rows])
        self.names = {unit.pk: str(unit) for unit in shown.select_related("channel").defer("readings")}

    def render_unit_id(self, value: int) -> str:
        return self.names[value]

    def render_reason(self, value: str) -> str:
        return queue.REASONS[value]


class RulingTable(Table):
    unit = tables.Column(linkify=("review-unit", [tables.A(each) for each in ("job__project_id", "job_id", "unit_id")]))
    job = tables.Column()
    by = tables.Column("By", accessor="activity__agent__name")
    when = Time("When", accessor="activity__created")
    comment = tables.Column("Reason")


@project_page(Role.EXPERT)
def review(request: HttpRequest, member: Worker) -> HttpResponse:
    project = member.project
    rows = queue.waiting(project)
    jobs = dict(labelling_jobs(project).order_by("pk").values_list("pk", "name"))
    counts = rows["reason"].value_counts()
    context: dict[str, Any] = {
        "counts": [(label, counts.get(reason, 0)) for reason, label in queue.REASONS.items()],
        "jobs": [(pk, name) for pk, name in jobs.items() if pk in set(rows["job_id"].unique())],
        "freshness": results.freshness(project, results.scores_run(project)),
    }
    if len(rows):
        context["first"] = _address(member, rows.iloc[0])
        if job := request.GET.get("job"):
            rows = rows[rows["job_id"].astype("str") == job]
        if words := request.GET.get("q"):
            found = UnitFilter({"q": words}, project.units.all()).qs
            rows = rows[rows["unit_id"].isin(list(found.values_list("pk", flat=True)))]
        context["table"] = configure(
            request, QueueTable, rows.assign(project_id=project.pk, job=rows["job_id"].map(jobs))
        )
    settled = queue.settlements(project)
    if settled.exists():
        columns = ["unit__name", "unit__channel__name", "unit__date", "job__name", "comment"]
        context["settled"] = configure(request, RulingTable, settled, columns, prefix="settled-")
    return TemplateResponse(request, "review/queue.html", context)


@project_page(Role.EXPERT)
def review_unit(request: HttpRequest, member: Worker, job_id: int, pk: int) -> HttpResponse:
    job = get_object_or_404(labelling_jobs(member.project).select_related("template"), pk=job_id)
    unit = get_object_or_404(member.project.units.select_related("channel"), pk=pk, medium=job.template.medium)
    said = queue.for_experts(unit, job)
    benchmark = unit.benchmarks.filter(current=True, template=job.template).first()
    ruling = job.settlements.filter(unit=unit).select_related("activity__agent").order_by("pk").last()
    ruling = ruling if ruling and ruling.answers is not None else None
    start = ruling.answers if ruling else benchmark.pinned if benchmark else None
    shown = figures(show_unit(unit.pk), job.template, said, start)
    if not member.can_research:
        for figure in shown:
            for row in figure["rows"] + (figure["stack"] or {}).get("rows", []):
                row.pop("href", None)

    rows = queue.waiting(member.project)
    here = np.flatnonzero((rows["job_id"] == job.pk) & (rows["unit_id"] == unit.pk))
    after = here[0] + 1 if len(here) else 0
    context = {
        "job": job,
        "unit": unit,
        "figures": shown,
        "benchmark": benchmark,
        "ruling": ruling,
        "can_settle": job.slots.filter(unit=unit).exists(),
        "reason": queue.REASONS[rows["reason"].iloc[here[0]]] if len(here) else "",
        "place": after,
        "waiting": len(rows),
        "next": _address(member, rows.iloc[after]) if after < len(rows) else reverse("review", args=[job.project_id]),
        "instructions": markdown(job.template.instructions),
        "returnable": [each for each in said["judgments"] if each["counts"] and (each["as_expert"] or not benchmark)],
        "settlement": SettlementSerializer(),
        "comment": ReturnSerializer(),
    }
    return TemplateResponse(request, "review/unit.html", context)


def _address(member: Worker, row: Any) -> str:
    return reverse("review-unit", args=[member.project_id, row["job_id"], row["unit_id"]])
