from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.jobs import labelling_jobs
from annotations.models import Medium, Role, Worker
from scoring.exports.api import NewExportSerializer
from scoring.exports.registry import TABLES


@project_page(Role.RESEARCHER)
def exports(request: HttpRequest, member: Worker) -> HttpResponse:
    jobs = list(labelling_jobs(member.project).select_related("template").order_by("pk"))
    job = next((job for job in jobs if str(job.pk) == request.GET.get("job")), None)
    on_curves = [each.template for each in ([job] if job else jobs) if each.template.medium == Medium.CURVE]
    questions = {q["name"] for template in on_curves for q in template.questions if q["kind"] == "intervals"}
    context = {
        "jobs": jobs,
        "chosen": job,
        "tables": {name: table for name, table in TABLES.items() if questions or not table.curves},
        "questions": sorted(questions),
        "form": NewExportSerializer(context={"member": member}),
        "exports": member.project.exports.select_related("task", "activity__agent").order_by("-activity"),
    }
    return TemplateResponse(request, "exports/exports.html", context)


@project_page(Role.RESEARCHER)
def export(request: HttpRequest, member: Worker, pk: UUID) -> HttpResponse:
    found = get_object_or_404(member.project.exports.select_related("task"), pk=pk)
    return TemplateResponse(request, "exports/export.html", {"export": found})
