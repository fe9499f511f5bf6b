import django_tables2
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from frontend.tables import Badge, Count, Table, Time, configure
from scoring.experiments import tables
from scoring.experiments.api import NewExperimentSerializer
from scoring.experiments.catalogue import KINDS
from scoring.experiments.running import benchmarked_templates


class ExperimentTable(Table):
    kind = django_tables2.Column(
        "Experiment", linkify=("experiment", [django_tables2.A("project_id"), django_tables2.A("pk")])
    )
    created = Time("Started")
    state = Badge(orderable=False)
    judgments = Count("Answers", "How many answers on benchmarks there were.")
    summary = django_tables2.Column("Finding", orderable=False)

    class Meta:
        order_by = "-created"

    def render_kind(self, value: str) -> str:
        return KINDS[value].title


@project_page(Role.RESEARCHER)
def experiments(request: HttpRequest, member: Worker) -> HttpResponse:
    past = member.project.experiments.select_related("task").defer("tables")
    context = {
        "kinds": KINDS,
        "form": NewExperimentSerializer(context={"member": member}),
        "templates": benchmarked_templates(member.project).count(),
        "table": configure(request, ExperimentTable, past, ["kind", "summary"]) if past.exists() else None,
    }
    return TemplateResponse(request, "experiments/experiments.html", context)


@project_page(Role.RESEARCHER)
def experiment(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.experiments.select_related("task", "template", "activity__agent"), pk=pk)
    kind, frames = KINDS[found.kind], tables.read(found)
    shown = []
    for name, frame in frames.items():
        words = [column for column in frame.select_dtypes("str") if column != "link" and len(frame) > 12]
        table = configure(request, tables.table_class(frame, member.can_administer), frame, words, prefix=f"{name}-")
        shown.append({"name": name, "title": tables.TITLES[name], "table": table})
    context = {
        "experiment": found,
        "kind": kind,
        "charts": kind.charts(frames) if frames else [],
        "tables": shown,
    }
    return TemplateResponse(request, "experiments/experiment.html", context)
