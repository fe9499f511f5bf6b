"""A unit as viewers draw it. Nothing here tells a benchmark from any other unit."""

from datetime import timedelta
from typing import Any

from markdown_it import MarkdownIt

from annotations.models import Medium, Template, Unit

WEEK = 7
_markdown = MarkdownIt("commonmark", {"html": False}).disable("image")


def show_unit(unit_id: int, with_week: bool = True) -> dict[str, Any]:
    unit = Unit.objects.select_related("channel").get(pk=unit_id)
    shown = {"medium": unit.medium, "length": unit.length, "gaps": unit.gaps}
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
    days = Unit.objects.filter(channel=unit.channel_id).only("date", "content", "readings")
    week = list(days.filter(date__gt=unit.date, date__lte=unit.date + timedelta(days=4 * WEEK)).order_by("date")[:WEEK])
    if len(week) < WEEK:
        week[:0] = reversed(days.filter(date__lt=unit.date).order_by("-date")[: WEEK - len(week)])
    return week
