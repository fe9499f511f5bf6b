"""The benchmarks, and the units that are offered as further ones."""

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html

from annotations.access import project_page
from annotations.models import Role, Worker
from frontend.tables import Badge, Count, Explained, Score, Table, Tick, configure, records
from scoring.dashboards import benchmarks as facts
from scoring.dashboards.board import Board
from scoring.pages.columns import UNIT_LINK, score
from scoring.pages.units import marking
from scoring.runs.scores import FAILING


class BenchmarkTable(Table):
    tick = Tick("units", "mark", accessor="unit_id")
    name = tables.Column("Unit", linkify=UNIT_LINK)
    difficulty = Badge()
    use = tables.Column()
    status = Badge("Gold")
    problem = Explained("Check", "Why its gold is worth a second look.")
    experts = Count("Experts", "Experts whose answers make the gold.")
    disagreement = Score("Experts differ", "The chance that what one expert marked was not marked by another.")
    answers = Count("Answers", "Answers that were scored against this gold, the experts' own left out.")
    f1 = score("f1")
    failed = Score("Failed", f"The share of those answers with an F1 under {FAILING}.")
    telling = Score("Telling", "How well it tells good workers from weak ones. The most telling are served first.")

    def render_telling(self, column: Score, value: float) -> str:
        """Marking nothing passes a benchmark on which gold marks nothing, so those come last."""
        return "last" if value == -1 else column.render(value)

    def render_problem(self, value: str) -> str:
        return format_html('<span class="badge warn">{}</span>', value)


@project_page(Role.RESEARCHER)
def benchmarks(request: HttpRequest, member: Worker) -> HttpResponse:
    board, form = Board(member.project), marking(member)
    rows = facts.benchmarks(board).sort_values("problem", key=lambda problem: problem == "", kind="stable")
    rows["use"] = rows["practice"].map({True: "Practice", False: "Hidden"})
    offered = records(facts.candidates(board))
    offers = [(each, [row for row in offered if row["template_id"] == each.pk]) for each in form["templates"]]
    searched = ["name", "difficulty", "use", "status", "problem"]
    context = {
        "table": len(rows) and configure(request, BenchmarkTable, rows, searched),
        "awaited": int((rows["status"] == "awaited").sum()),
        "problems": rows.loc[rows["problem"] != "", "problem"].value_counts().to_dict(),
        "shortages": facts.shortages(board),
        "offers": [(template, units) for template, units in offers if units],
        "freshness": board.freshness,
        **form,
    }
    return TemplateResponse(request, "scoring/benchmarks.html", context)
