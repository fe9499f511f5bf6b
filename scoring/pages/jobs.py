"""A job's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.jobs import JobSerializer
from annotations.jobs import with_progress
from annotations.models import Role, Worker
from annotations.presentation import markdown
from scoring import results
from scoring.api.combining import CombiningSerializer, show_combining
from scoring.glossary import SCORES
from scoring.predictions.training import question_of


@project_page(Role.RESEARCHER)
def job(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(with_progress(member.project.jobs.all()), pk=pk)
    run = results.consensus_run(found)
    context = {
        "job": found,
        "form": JobSerializer(found),
        "can_learn": question_of(found) is not None,
        "combining": CombiningSerializer(show_combining(found)),
        "summary": run.summary if run else {},
        "terms": SCORES,
        "instructions": markdown(found.template.instructions),
        "freshness": results.freshness(member.project, run),
    }
    return TemplateResponse(request, "scoring/job.html", context)
