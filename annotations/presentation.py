"""A unit as viewers draw it. Nothing here tells a benchmark from any other unit."""

from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from markdown_it import MarkdownIt

from annotations import prepared
from annotations.models import Medium, Template, Unit

WEEK = 7
_markdown = MarkdownIt("commonmark", {"html": False}).disable("image")


def show_unit(unit_id: int, with_week: bool = True) -> dict[str, Any]:
    [unit] = _unit(unit_id)
    shown = {"medium": unit.medium, "length": unit.length, "gaps": unit.gaps}
    if unit.file:
        shown["media"] = reverse("api:media-detail", args=[unit.project_id, unit.hash])
    if unit.medium != Medium.CURVE or unit.channel is None:
        return shown | {"content": unit.content}
    curve = {
        "channel": unit.channel.name,
        "household": unit.channel.household,
        "appliance": unit.channel.appliance,
        "day": _day(unit),
        "week": [_day(other) for other in _week(unit)] if with_week else [],
    }
    return shown | {"content": {}, "curve": curve}


def show_template(template: Template) -> dict[str, Any]:
    return {
        "name": template.name,
        "instructions_html": markdown(template.instructions),
        "questions": template.questions,
    }


def markdown(text: str) -> str:
    """Users' text as HTML in which their own tags are text."""
    return _markdown.render(text)


def _day(unit: Unit) -> dict[str, Any]:
    return {"date": unit.date, "start": unit.content["start"], "clock": unit.content["clock"], "watts": unit.watts}


def _week(unit: Unit) -> list[Unit]:
    """The next seven days, made up with the nearest earlier ones where the data ends."""
    assert unit.date
    assert unit.channel_id
    week = _days_after(unit.channel_id, unit.date, unit.date + timedelta(days=4 * WEEK))
    if len(week) < WEEK:
        week[:0] = reversed(_days_before(unit.channel_id, unit.date)[: WEEK - len(week)])
    return week


@prepared.select
def _unit(pk: int) -> QuerySet[Unit]:
    return Unit.objects.select_related("channel").filter(pk=pk)


def _days(channel: int) -> QuerySet[Unit]:
    return Unit.objects.filter(channel=channel).only("date", "content", "readings")


@prepared.select
def _days_after(channel: int, day: date, last: date) -> QuerySet[Unit]:
    return _days(channel).filter(date__gt=day, date__lte=last).order_by("date")[:WEEK]


@prepared.select
def _days_before(channel: int, day: date) -> QuerySet[Unit]:
    return _days(channel).filter(date__lt=day).order_by("-date")[:WEEK]
