from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.models import Role, Worker
from crowdtruth.importing import tasks
from crowdtruth.importing.api import ResultOptionsSerializer

SEPARATORS = {
    "none": "None: one label in a cell",
    "brackets": "Brackets: [A] [B]",
    "json": 'A JSON list: ["A", "B"]',
    "lines": "One label a line",
    "bar": "Bars: A|B",
    "comma": "Commas: A, B",
    "semicolon": "Semicolons: A; B",
    "space": "Spaces: A B",
    "-": "Hyphens: A-B",
}
SHAPES = {"single": "Single choice", "multiple": "Multiple choice", "open": "Open-ended", "sequence": "Intervals"}


@project_page(Role.RESEARCHER)
def results(request: HttpRequest, member: Worker) -> HttpResponse:
    found = member.project.uploads.filter(content=tasks.CONTENT).select_related("task", "uploader").defer("files")
    return TemplateResponse(request, "importing/results.html", {"uploads": found.order_by("-created")[:20]})


@project_page(Role.RESEARCHER)
def upload(request: HttpRequest, member: Worker, pk: UUID) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.select_related("task"), pk=pk, content=tasks.CONTENT)
    preview = found.preview or {}
    proposed = preview.get("proposed", {})
    given = {name: value for name, value in found.options.items() if value not in (None, "")}
    context = {
        "upload": found,
        "preview": preview,
        "columns": list(dict.fromkeys([*preview.get("columns", []), *preview.get("answer_columns", [])])),
        "roles": {role: proposed.get(role) or given.get(role) for role in tasks.COLUMNS},
        "form": ResultOptionsSerializer({"name": found.name, "reward": proposed.get("reward")} | given),
        "separators": SEPARATORS,
        "found_separator": SEPARATORS.get(proposed.get("separator", "")),
        "shape": SHAPES.get(preview.get("shape", "")),
        "summary": found.result and tasks.summary(found.result),
    }
    return TemplateResponse(request, "importing/upload.html", context)
