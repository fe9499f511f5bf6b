from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from annotations.selection import query_of, select_units
from crowdtruth.ingest.steps import STEPS

EXAMPLES_SHOWN = 300
NOT_TYPED = {"filter", "files", "paths", "yes", "no"}
FINE_POINTS = {"split", "language", "scene_change"}


@project_page(Role.RESEARCHER)
def media(request: HttpRequest, member: Worker) -> HttpResponse:
    upload, *sources = _forms({""})
    latest = member.project.ingests.select_related("task", "activity__agent").order_by("-pk")[:20]
    return TemplateResponse(request, "ingest/media.html", {"upload": upload, "forms": sources, "ingests": latest})


@project_page(Role.RESEARCHER)
def preprocess(request: HttpRequest, member: Worker) -> HttpResponse:
    query = query_of(request.GET)
    units = select_units(member.project, query)
    pictures = units.filter(medium="image").order_by("hash").only("name", "hash")
    context = {
        "filter": query,
        "count": units.count(),
        "forms": _forms(set(units.values_list("medium", flat=True).distinct())),
        "pictures": Paginator(pictures, EXAMPLES_SHOWN).get_page(request.GET.get("page")),
    }
    return TemplateResponse(request, "ingest/preprocess.html", context)


@project_page(Role.RESEARCHER)
def ingest(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.ingests.select_related("task", "activity"), pk=pk)
    return TemplateResponse(request, "ingest/ingest.html", {"ingest": found, "step": STEPS[found.step]})


def _forms(media: set[str]) -> list[dict[str, Any]]:
    forms = []
    for name, step in STEPS.items():
        if step.medium in media:
            settings = step.settings()
            typed = [field for field in settings.fields if field not in NOT_TYPED]
            typed.sort(key=lambda field: field in FINE_POINTS)
            forms.append(
                {"name": name, "route": f"api:ingests-{name}", "step": step, "settings": settings, "typed": typed}
            )
    return forms
