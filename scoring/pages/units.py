"""The units, and the benchmarks among them."""

import django_tables2 as tables
import pandas as pd
from django.db.models import Count as CountOf
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.units import UnitFilter
from annotations.models import Assignment, Benchmark, Difficulty, Judgment, Role, Unit, Worker
from frontend.tables import Badge, Count, Score, Table, Tick, configure
from scoring import results
from scoring.pages.columns import score

UNIT_LINK = ("unit", [tables.A("project_id"), tables.A("unit_id")])


class UnitTable(Table):
    tick = Tick("units", "mark")
    unit = tables.Column(
        accessor="id",
        verbose_name="Unit",
        order_by=("channel", "date", "id"),
        linkify=("unit", [tables.A("project_id"), tables.A("id")]),
    )
    appliance = tables.Column("Appliance type", accessor="channel__appliance")
    covered = Count("Minutes read", "Minutes that have a reading.")
    answers = Count("Answers", "Judgments that count, over all jobs.", empty_values=(None,), default=0)
    difficulty = Badge("Benchmark")
    flagged = Badge("Data", "A worker flagged the data as bad.", empty_values=(False,))

    def render_unit(self, record: Unit) -> str:
        return str(record)

    def render_flagged(self) -> str:
        return Badge().render("flagged")

    def render_covered(self, record: Unit) -> str:
        return f"{record.covered:,} of {record.length:,}" if record.channel_id else "—"


class BenchmarkTable(Table):
    tick = Tick("units", "mark", accessor="unit_id")
    name = tables.Column("Unit", linkify=UNIT_LINK)
    difficulty = Badge()
    use = tables.Column()
    status = Badge("Gold")
    experts = Count("Experts", "Experts whose answers make the gold.")
    disagreement = Score("Experts differ", "The chance that what one expert marked was not marked by another.")
    answers = Count("Answers", "Answers that were scored against this gold.")
    f1 = score("f1")
    telling = Score("Telling", "How well it tells good workers from weak ones. The most telling are served first.")


@project_page(Role.RESEARCHER)
def units(request: HttpRequest, member: Worker) -> HttpResponse:
    here = {"unit": OuterRef("pk")}
    answers = Judgment.objects.counting().filter(**here).values("unit").annotate(count=CountOf("pk")).values("count")
    every = member.project.units.select_related("channel").defer("readings", "gaps", "content")
    rows = UnitFilter(request.GET, every.order_by("channel", "date", "pk")).qs.annotate(
        answers=Subquery(answers),
        difficulty=Subquery(Benchmark.objects.filter(current=True, **here).values("difficulty")[:1]),
        flagged=Exists(Assignment.objects.filter(bad_data=True, **here)),
    )
    context = {
        "table": configure(request, UnitTable, rows),
        "has_units": every.exists(),
        "channels": member.project.channels.order_by("household", "name"),
        "jobs": member.project.jobs.order_by("pk"),
        **_marking(member),
    }
    return TemplateResponse(request, "scoring/units.html", context)


@project_page(Role.RESEARCHER)
def benchmarks(request: HttpRequest, member: Worker) -> HttpResponse:
    run = results.scores_run(member.project)
    rows = results.gold_table(member.project, run).drop_duplicates("id")
    named = Unit.objects.filter(pk__in=rows["unit_id"].tolist()).select_related("channel").defer("readings")
    status = pd.Series("awaited", rows.index).mask(rows["gold"].notna(), "agreed")
    rows = rows.assign(
        name=rows["unit_id"].map({unit.pk: str(unit) for unit in named}),
        use=rows["practice"].map({True: "Practice", False: "Hidden"}),
        status=status.mask(rows["tied"].eq(True), "tied").mask(rows["pinned"].eq(True), "pinned"),
    )
    context = {
        "table": len(rows) and configure(request, BenchmarkTable, rows, ["name", "difficulty", "use", "status"]),
        "awaited": int((rows["status"] == "awaited").sum()),
        "freshness": results.freshness(member.project, run),
        **_marking(member),
    }
    return TemplateResponse(request, "scoring/benchmarks.html", context)


def _marking(member: Worker) -> dict:
    return {"difficulties": Difficulty.choices, "templates": list(member.project.templates.exclude(medium="none"))}
