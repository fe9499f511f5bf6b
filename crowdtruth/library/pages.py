from typing import Any

import django_tables2
import orjson
from django.db.models import Count as Counted
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django_tables2 import A

from annotations.access import project_page
from annotations.api.plumbing import to_json
from annotations.kinds import KINDS
from annotations.kinds.definitions import MEDIA, Definition
from annotations.models import Role, Template, Unit, Worker
from crowdtruth.library import ABOUT, LIBRARY, previews
from crowdtruth.library.editing import LONGEST_NAME, definition_of, free_name, is_frozen
from frontend.tables import Count, Table, Time, configure

BLANK = Definition(
    medium="text",
    needs=[],
    instructions="",
    questions=[{"name": "question_1", "kind": "choice", "prompt": "Is this relevant?", "options": ["yes", "no"]}],
)


class TemplateTable(Table):
    name = django_tables2.Column(linkify=("template", [A("project_id"), A("pk")]))
    version = Count()
    medium = django_tables2.Column()
    job_count = Count("Jobs")
    changed = Time(accessor="activity__created")

    class Meta:
        order_by = ("name", "-version")


@project_page(Role.RESEARCHER)
def templates(request: HttpRequest, member: Worker) -> HttpResponse:
    own = member.project.templates.filter(medium__in=MEDIA).select_related("activity")
    rows = own.annotate(job_count=Counted("jobs"))
    context = {
        "table": configure(request, TemplateTable, rows, ["name", "medium"]) if own.exists() else None,
        "library": [{"name": name, "about": ABOUT[name], **definition} for name, definition in LIBRARY.items()],
    }
    return TemplateResponse(request, "library/templates.html", context)


@project_page(Role.RESEARCHER)
def new_template(request: HttpRequest, member: Worker) -> HttpResponse:
    """Blank, or a copy of `?library=NAME` or `?template=ID`. Nothing is stored until it is saved."""
    name, definition, origin = "New template", BLANK, {}
    if "library" in request.GET:
        if (name := request.GET["library"]) not in LIBRARY:
            raise Http404("The library has no such template.")
        definition, origin = LIBRARY[name], {"library": name}
    elif "template" in request.GET:
        source = _own(member, _number(request.GET["template"]))
        name, definition, origin = source.name, definition_of(source), {"template": str(source.pk)}
    return _editor(request, free_name(member.project, name), definition, origin=origin)


@project_page(Role.RESEARCHER)
def template(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = _own(member, pk)
    versions = list(member.project.templates.filter(name=found.name).order_by("version"))
    return _editor(
        request,
        found.name,
        definition_of(found),
        template=found,
        versions=versions,
        frozen=is_frozen(found) or found != versions[-1],
        next_version=versions[-1].version + 1,
        jobs=found.jobs.order_by("pk"),
    )


@project_page(Role.RESEARCHER)
def preview(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = _own(member, pk)
    unit: Unit | None = None
    if request.GET.get("unit"):
        unit = get_object_or_404(member.project.units, pk=_number(request.GET["unit"]))
    shown = orjson.loads(to_json(previews.preview(member.project, definition_of(found), unit)))
    return TemplateResponse(request, "library/preview.html", {"template": found, "preview": shown})


def _editor(request: HttpRequest, name: str, definition: Definition, **more: Any) -> HttpResponse:
    kinds = {name: {"media": kind.MEDIA or MEDIA, "settings": kind.SETTINGS} for name, kind in KINDS.items()}
    context = {"name": name, "draft": definition, "media": MEDIA, "kinds": kinds, "longest_name": LONGEST_NAME}
    return TemplateResponse(request, "library/editor.html", context | more)


def _own(member: Worker, pk: int) -> Template:
    return get_object_or_404(member.project.templates.filter(medium__in=MEDIA), pk=pk)


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise Http404("That is not an id.")
    return int(text)
