"""All workers: their scores, who needs attention, and the record of decisions."""

from typing import Any

import django_tables2 as tables
import pandas as pd
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html

from annotations.access import project_page
from annotations.models import Decision, Role, Worker
from frontend.tables import Badge, Count, Explained, Table, Tick, Time, configure
from frontend.templatetags.charts import sparkline
from scoring.dashboards import crowd
from scoring.dashboards.board import Board
from scoring.pages.columns import score

SEARCHED = ["name", "role", "standing", "flag"]
WORKER_LINK = ("worker", [tables.A("project_id"), tables.A("id")])


class Trend(Explained):
    def render(self, value: list[float]) -> str:
        return sparkline(value, label="Trust")


class PeopleTable(Table):
    tick = Tick("workers", "decide")
    name = tables.Column("Worker", linkify=WORKER_LINK)
    role = Badge()
    standing = Badge()
    judgments = Count("Answers", "Units answered, benchmarks included.")
    benchmarks = score("benchmarks", digits=0)
    trust = score("trust")
    trend = Trend("Trend", "Trust over the latest benchmarks, from 0 to 1.", orderable=False)
    f1 = score("f1")
    disagreement = score("disagreement")
    likeness = score("likeness")


class WorkerTable(PeopleTable):
    online = score("online")
    hamming = score("hamming")
    activity = score("activity")
    precision = score("precision")
    recall = score("recall")
    wave = score("wave", digits=3)
    weight = score("weight", digits=3)
    vote_weight = score("vote_weight", digits=3)

    class Meta:
        order_by = "-trust"

    def render_standing(self, record: dict[str, Any]) -> str:
        flagged = record["flag"] and record["standing"] != "paused"
        return Badge().render("flagged" if flagged else record["standing"])


class AttentionTable(PeopleTable):
    flag = tables.Column("Why")

    class Meta:
        sequence = ("tick", "name", "role", "standing", "flag", "...")

    def render_flag(self, value: str) -> str:
        return format_html('<div class="why">{}</div>', value)


class PromotionTable(PeopleTable):
    tick = Tick("workers", "promote")


class DecisionTable(Table):
    tick = Tick("decisions", "undo")
    when = Time("When", accessor="activity__created")
    worker = tables.Column(
        accessor="worker__name",
        verbose_name="Worker",
        linkify=("worker", [tables.A("worker__project_id"), tables.A("worker_id")]),
    )
    what = tables.TemplateColumn(
        template_name="scoring/decision.html", verbose_name="Decision", order_by=("standing", "role")
    )
    reason = tables.Column()
    by = tables.Column("By", accessor="activity__agent__name", default="The policy")
    undo = tables.TemplateColumn(template_name="scoring/undo.html", verbose_name="Undo", orderable=False)

    class Meta:
        empty_text = "No decision so far."

    def render_tick(self, column: Tick, record: Any) -> str:
        return column.render(record.pk) if record.is_latest else ""


@project_page(Role.RESEARCHER)
def workers(request: HttpRequest, member: Worker) -> HttpResponse:
    board = Board(member.project)
    rows = crowd.workers(board)
    shown = rows.assign(state=rows["flag"].mask(rows["flag"] != "", "flagged"))
    context = {
        "table": configure(request, WorkerTable, shown, [*SEARCHED[:3], "state"], exclude=_hidden(member, rows)),
        "scored": rows["benchmarks"].any(),
        "freshness": board.freshness,
    }
    return people_page(request, member, "workers", context)


@project_page(Role.RESEARCHER)
def attention(request: HttpRequest, member: Worker) -> HttpResponse:
    board = Board(member.project)
    rows = crowd.workers(board)
    flagged, best, hidden = crowd.needing_attention(rows), crowd.promotable(board, rows), _hidden(member, rows)
    context = {
        "table": len(flagged) and configure(request, AttentionTable, flagged, SEARCHED, exclude=(*hidden, "likeness")),
        "promotable": len(best)
        and configure(request, PromotionTable, best, ["name"], exclude=(*hidden, "role", "standing"), prefix="best-"),
        "has_likeness": "likeness" not in hidden,
        "freshness": board.freshness,
    }
    return people_page(request, member, "attention", context)


@project_page(Role.RESEARCHER)
def decisions(request: HttpRequest, member: Worker) -> HttpResponse:
    rows = on_record(Decision.objects.filter(worker__project=member.project))
    searched = ["worker__name", "reason", "standing", "role", "activity__agent__name"]
    table = configure(request, DecisionTable, rows, searched, exclude=() if member.can_administer else ("tick", "undo"))
    return people_page(request, member, "decisions", {"table": table})


def on_record(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    later = Exists(Decision.objects.filter(worker=OuterRef("worker"), pk__gt=OuterRef("pk")))
    return decisions.select_related("worker", "activity__agent").annotate(is_latest=~later).order_by("-pk")


def people_page(request: HttpRequest, member: Worker, name: str, context: dict[str, Any]) -> TemplateResponse:
    waiting = member.project.workers.exclude(flag="").count()
    return TemplateResponse(request, f"scoring/{name}.html", context | {"waiting": waiting})


def _hidden(member: Worker, rows: pd.DataFrame) -> tuple[str, ...]:
    unmeasured = [name for name in ("disagreement", "likeness") if rows[name].isna().all()]
    return (*unmeasured, *["tick"] * (not member.can_administer))
