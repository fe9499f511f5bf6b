"""The analytics pages. Each section is linked charts above a table."""

from typing import Any

import pandas as pd
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from annotations.models.people import pseudonym_of
from annotations.spreadsheet import write_csv
from crowdtruth.analytics import charts, runs, tables
from crowdtruth.analytics.address import Address
from crowdtruth.analytics.glossary import METRICS
from crowdtruth.analytics.jobs import job_table, narrowed
from crowdtruth.analytics.query import read_query
from crowdtruth.analytics.selection import answered_jobs, question_names
from crowdtruth.analytics.view import Filters, View
from frontend.tables import configure

SECTIONS = ("units", "workers", "labels", "judgments", "jobs")
TABLES: dict[str, tuple[type[tables.ViewTable], Any, list[str]]] = {
    "units": (tables.Units, View.units, ["name", "text"]),
    "workers": (tables.Workers, View.workers, ["name", "status", "reasons"]),
    "labels": (tables.Labels, View.labels, ["label"]),
    "judgments": (tables.Judgments, View.named_judgments, ["unit", "worker"]),
}
FIGURES = ("mean_uqs", "mean_wqs", "alpha")


@project_page(Role.RESEARCHER)
def analytics(request: HttpRequest, member: Worker, section: str = "units") -> HttpResponse:
    if section not in SECTIONS:
        raise Http404("There is no such section.")
    project, query = member.project, request.GET
    selection, filters = read_query(project, query)
    address = Address(project, section, query, selection)
    if "do" in query:
        return redirect(address.after(query["do"], query.getlist("ticked"), query.get("name", "")))
    context: dict[str, Any] = {"section": section, "sections": {name: address(name) for name in SECTIONS}}
    if selection is None:
        return TemplateResponse(request, "analytics/empty.html", context)
    context["filters"] = list(address.filter_chips(filters))
    if section == "jobs":
        return _jobs(request, member, filters, context)

    freshness, jobs = runs.look_up(project, selection), list(answered_jobs(project))
    chosen = list(project.jobs.filter(pk__in=selection.jobs).select_related("template").order_by("pk"))
    context |= {
        "selection": selection,
        "changes": list(address.selection_chips(selection)),
        "jobs": jobs,
        "chosen": chosen,
        "questions": question_names(chosen),
        "freshness": freshness,
        "summary": freshness.run and freshness.run.summary,
        "terms": METRICS,
        "figures": FIGURES,
    }
    if freshness.run and "refused" not in freshness.run.summary:
        view = View(project, freshness.run, filters)
        table, rows, searched = TABLES[section]
        if query.get("download"):
            return _download(view, query["download"], section)

        def link(name: str, ids: pd.Series) -> list[str]:
            start = address("judgments", **dict.fromkeys([name]))
            return [f"{start}{'&' if '?' in start else '?'}{name}={pk}" for pk in ids.tolist()]

        unit = project.units.filter(pk=filters["unit"]).defer("readings").first() if "unit" in filters else None
        context |= {
            "charts": charts.SECTIONS[section](view, link),
            "table": configure(request, table, rows(view), searched, view=view, address=address),
            "unit": unit,
            "fields": unit and list(unit.content.get("fields", {}).items()),
            "has_labels": view.has_labels,
        }
    return TemplateResponse(request, "analytics/section.html", context)


def _jobs(request: HttpRequest, member: Worker, filters: Filters, context: dict[str, Any]) -> HttpResponse:
    every = job_table(member.project)
    if request.GET.get("download"):
        return _csv(narrowed(every, filters), "jobs")
    context |= {
        "charts": charts.jobs(every, filters) if len(every) else [],
        "table": configure(request, tables.Jobs, narrowed(every, filters), ["name", "question"]),
        "freshness": runs.jobs_freshness(member.project),
    }
    return TemplateResponse(request, "analytics/jobs.html", context)


def _download(view: View, what: str, section: str) -> HttpResponse:
    if what == "soft-labels":
        return _csv(view.named_soft_labels(), what)
    rows = TABLES[section][1](view)
    if section == "judgments":
        rows["answer"] = rows["id"].map(
            {pk: view.as_text(each) for pk, each in view.answers(rows["id"].tolist()).items()}
        )
    if named := {"workers": "name", "judgments": "worker"}.get(section):
        rows = rows.assign(**{named: rows["worker_id"].map(pseudonym_of)})
    return _csv(rows, section)


def _csv(rows: pd.DataFrame, name: str) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{name}.csv"'
    write_csv(rows, response)  # type: ignore[arg-type]
    return response
