"""The project's overview, and a job's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.jobs import JobSerializer
from annotations.jobs import with_progress
from annotations.models import Role, Task, Worker
from annotations.presentation import markdown
from scoring import results
from scoring.api.combining import CombiningSerializer, show_combining
from scoring.glossary import SCORES


@project_page(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Worker) -> HttpResponse:
    project = member.project
    if not member.can_research:
        return redirect("my-work", project.pk)
    context = {
        "jobs": list(with_progress(project.jobs.all()).order_by("pk")),
        "has_units": project.units.exists(),
        "has_benchmarks": project.benchmarks.filter(current=True).exists(),
        "people": project.workers.count(),
        "failed": project.tasks.filter(state=Task.State.FAILED, merges=True).exists(),
    }
    return TemplateResponse(request, "scoring/overview.html", context)


@project_page(Role.RESEARCHER)
def job(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(with_progress(member.project.jobs.all()), pk=pk)
    run = results.consensus_run(found)
    context = {
        "job": found,
        "form": JobSerializer(found),
        "combining": CombiningSerializer(show_combining(found)),
        "summary": run.summary if run else {},
        "terms": SCORES,
        "instructions": markdown(found.template.instructions),
        "freshness": results.freshness(member.project, run),
    }
    return TemplateResponse(request, "scoring/job.html", context)
