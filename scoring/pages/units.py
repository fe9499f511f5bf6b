"""The units of a project."""

import django_tables2 as tables
from django.db.models import Count as CountOf
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.jobs import labelling_jobs
from annotations.models import Assignment, Benchmark, Difficulty, Finding, Judgment, Medium, Role, Unit, Worker
from annotations.selection import query_of, select_units
from frontend.tables import Badge, Count, Table, Tick, configure


class UnitTable(Table):
    tick = Tick("units", "mark")
    unit = tables.Column(
        accessor="id",
        verbose_name="Unit",
        order_by=("channel", "date", "id"),
        linkify=("unit", [tables.A("project_id"), tables.A("id")]),
    )
    form = tables.Column("Sort")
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


@project_page(Role.RESEARCHER)
def units(request: HttpRequest, member: Worker) -> HttpResponse:
    here = {"unit": OuterRef("pk")}
    answers = Judgment.objects.counting().filter(**here).values("unit").annotate(count=CountOf("pk")).values("count")
    query, every = query_of(request.GET), member.project.units.all()
    chosen = select_units(member.project, query).select_related("channel").defer("readings", "gaps", "content")
    rows = chosen.order_by("channel", "date", "pk").annotate(
        answers=Subquery(answers),
        difficulty=Subquery(Benchmark.objects.filter(current=True, **here).values("difficulty")[:1]),
        flagged=Exists(Assignment.objects.filter(bad_data=True, **here)),
    )
    media = {medium for medium in Medium.values if every.filter(medium=medium).exists()}
    unused = ["form"] * (media <= {"curve", "none"}) + ["appliance", "covered"] * ("curve" not in media)
    context = {
        "table": configure(request, UnitTable, rows, exclude=unused),
        "filter": query,
        "media": media,
        "forms": "form" not in unused
        and every.exclude(form="").order_by("form").values_list("form", flat=True).distinct(),
        "findings": Finding.objects.filter(unit__project=member.project)
        .order_by("name")
        .values_list("name", flat=True)
        .distinct(),
        "has_units": every.exists(),
        "channels": member.project.channels.order_by("household", "name"),
        "jobs": labelling_jobs(member.project).order_by("pk"),
        **marking(member),
    }
    return TemplateResponse(request, "scoring/units.html", context)


def marking(member: Worker) -> dict:
    return {"difficulties": Difficulty.choices, "templates": list(member.project.templates.exclude(medium="none"))}
