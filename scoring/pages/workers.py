import django_tables2 as tables
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from frontend.tables import Badge, Count, Table, Tick, configure, records
from scoring import results
from scoring.glossary import SCORES
from scoring.pages.columns import score


class WorkerTable(Table):
    tick = Tick("workers", "decide")
    name = tables.Column("Worker", linkify=("worker", [tables.A("project_id"), tables.A("id")]))
    role = Badge()
    standing = Badge()
    judgments = Count("Answers", "Units answered, benchmarks included.")
    benchmarks = score("benchmarks", digits=0)
    trust = score("trust")
    online = score("online")
    hamming = score("hamming")
    activity = score("activity")
    precision = score("precision")
    recall = score("recall")
    f1 = score("f1")
    wave = score("wave", digits=3)
    weight = score("weight", digits=3)
    vote_weight = score("vote_weight", digits=3)

    class Meta:
        order_by = "-trust"


@project_page(Role.RESEARCHER)
def workers(request: HttpRequest, member: Worker) -> HttpResponse:
    run = results.scores_run(member.project)
    rows = results.worker_scores(member.project, run)
    hidden = () if member.can_administer else ("tick",)
    context = {
        "table": configure(request, WorkerTable, rows, ["name", "role", "standing"], exclude=hidden),
        "freshness": results.freshness(member.project, run),
        "scored": rows["benchmarks"].any(),
    }
    return TemplateResponse(request, "scoring/workers.html", context)


@project_page(Role.RESEARCHER)
def worker(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.workers, pk=pk)
    run = results.scores_run(member.project)
    rows = results.worker_scores(member.project, run)
    row = records(rows[rows["id"] == pk])[0]
    context = {
        "worker": found,
        "row": row,
        "roles": Role.choices,
        "scores": [(SCORES[name], row[name]) for name in results.WORKER_SCORES],
        "decisions": found.decisions.select_related("activity__agent").order_by("-pk"),
        "freshness": results.freshness(member.project, run),
    }
    return TemplateResponse(request, "scoring/worker.html", context)
