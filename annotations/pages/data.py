"""Meter files and the channels that they became."""

from uuid import UUID

import django_tables2 as tables
from django.db.models import Count, Max, Min
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.units import ChannelSerializer
from annotations.api.uploads import ReadingOptionsSerializer
from annotations.imports.meters import summary
from annotations.models import Role, Worker
from annotations.readings.types import UNITS
from frontend.tables import Count as CountColumn
from frontend.tables import Day, Table, configure


class ChannelTable(Table):
    name = tables.Column(linkify=("channel", [tables.A("project_id"), tables.A("pk")]), verbose_name="Channel")
    household = tables.Column()
    appliance = tables.Column()
    days = CountColumn()
    first = Day("First day")
    last = Day("Last day")

    class Meta:
        empty_text = "No channel matches."


@project_page(Role.RESEARCHER)
def data(request: HttpRequest, member: Worker) -> HttpResponse:
    channels = member.project.channels.order_by("household", "name")
    counted = channels.annotate(days=Count("units__date"), first=Min("units__date"), last=Max("units__date"))
    context = {
        "channels": channels.exists() and configure(request, ChannelTable, counted, ["name", "household", "appliance"]),
        "uploads": member.project.uploads.filter(content="readings")
        .select_related("task", "uploader")
        .defer("files")
        .order_by("-created")[:20],
    }
    return TemplateResponse(request, "data/data.html", context)


@project_page(Role.RESEARCHER)
def upload(request: HttpRequest, member: Worker, pk: UUID) -> HttpResponse:
    found = get_object_or_404(member.project.uploads.select_related("task"), pk=pk, content="readings")
    context = {
        "upload": found,
        "options": ReadingOptionsSerializer({"timezone": member.project.timezone} | found.options | {"channels": []}),
        "units": UNITS,
        "chosen_units": {choice["key"] for choice in found.options.get("channels", []) if choice.get("unit")},
        "summary": found.result and summary(found.result),
    }
    return TemplateResponse(request, "data/upload.html", context)


@project_page(Role.RESEARCHER)
def channel(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.channels, pk=pk)
    return TemplateResponse(request, "data/channel.html", {"channel": found, "form": ChannelSerializer(found)})
