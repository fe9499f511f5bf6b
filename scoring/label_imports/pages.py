from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from scoring.label_imports import tasks
from scoring.label_imports.api import LabelOptionsSerializer


@project_page(Role.RESEARCHER)
def labels(request: HttpRequest, member: Worker) -> HttpResponse:
    latest = member.project.uploads.filter(content=tasks.CONTENT).select_related("task", "uploader")
    return TemplateResponse(request, "exports/labels.html", {"uploads": latest.order_by("-created")[:20]})


@project_page(Role.RESEARCHER)
def upload(request: HttpRequest, member: Worker, pk: UUID) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.select_related("task"), pk=pk, content=tasks.CONTENT)
    outcome = found.result or found.preview or {}
    context = {
        "upload": found,
        "summary": tasks.summary(outcome) if "counts" in outcome else [],
        "form": LabelOptionsSerializer(found.options, context={"member": member}),
        "channels": member.project.channels.order_by("household", "name"),
    }
    return TemplateResponse(request, "exports/labels_upload.html", context)
