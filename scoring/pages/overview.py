"""The project's dashboard."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from annotations.runner import needing_an_admin
from frontend.tables import records
from scoring.dashboards import benchmarks, charts, crowd, progress
from scoring.dashboards.board import Board
from scoring.glossary import SCORES
from scoring.results import worker_scores

SHOWN = 5


@project_page(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Worker) -> HttpResponse:
    project, board = member.project, Board(member.project)
    if not member.can_research:
        return redirect("my-work", project.pk)
    summary, workers = progress.overview(board), worker_scores(project, board.scores)
    attention = crowd.needing_attention(workers)
    context = {
        "total": summary.total,
        "jobs": summary.jobs,
        "window": progress.WINDOW,
        "agreement": SCORES["overlap"],
        "attention": records(attention.head(SHOWN)),
        "waiting": len(attention),
        "shortages": benchmarks.shortages(board),
        "charts": [charts.answers_per_day(summary.days), charts.trust_of_all(workers["trust"], board.rules)],
        "has_units": project.units.exists(),
        "has_benchmarks": project.benchmarks.filter(current=True).exists(),
        "people": len(workers),
        "failed": needing_an_admin(project.tasks.all()).exists(),
        "freshness": board.freshness,
    }
    return TemplateResponse(request, "scoring/overview.html", context)
