"""Small parts that pages share. They are built in, so templates need not load them."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from django import template
from django.template import RequestContext
from django.utils.html import format_html, format_html_join
from rest_framework import relations, serializers

register = template.Library()
_ids = count()

INPUT_TYPES = {
    serializers.BooleanField: "checkbox",
    relations.ManyRelatedField: "checkboxes",
    serializers.MultipleChoiceField: "checkboxes",
    serializers.ChoiceField: "select",
    relations.RelatedField: "select",
    serializers.IntegerField: "number",
    serializers.FloatField: "number",
    serializers.DateField: "date",
    serializers.FileField: "file",
}


@register.inclusion_tag("parts/fields.html")
def fields(serializer: serializers.Serializer, *names: str) -> dict[str, Any]:
    """Form controls for a serializer's fields, so that a page asks for exactly what the API takes."""
    shown = []
    for name in names:
        field = serializer.fields[name]
        kind = next((kind for base, kind in INPUT_TYPES.items() if isinstance(field, base)), "text")
        kind = "textarea" if field.style.get("base_template") == "textarea.html" else kind
        kind = field.style.get("input_type", kind)
        value = _initial(serializer, name) if serializer.instance is None else serializer.data.get(name)
        choices = getattr(field, "choices", {})
        shown.append(
            {
                "name": name,
                "field": field,
                "type": kind,
                "value": value,
                "choices": choices,
                "id": f"field-{next(_ids)}",
            }
        )
    return {"fields": shown}


def _initial(serializer: serializers.Serializer, name: str) -> Any:
    field, model = serializer.fields[name], getattr(getattr(serializer, "Meta", None), "model", None)
    if field.default is not serializers.empty:
        return field.get_default()
    column = next((each for each in model._meta.fields if each.name == name), None) if model else None
    return column.get_default() if column else field.initial


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, url: str, label: str, *also: str) -> str:
    """A link that is marked as current on its own page, and on the pages whose URL names are in `also`."""
    request = context["request"]
    current = request.path == url or request.resolver_match.url_name in also
    return format_html(
        '<a href="{}"{}>{}</a>', url, format_html(' aria-current="{}"', "page") if current else "", label
    )


@register.simple_tag(takes_context=True)
def keep_query(context: RequestContext, *dropped: str) -> str:
    """Hidden inputs that carry the URL's other parameters through a GET form."""
    query = context["request"].GET
    kept = [(name, value) for name, values in query.lists() if name not in dropped for value in values]
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', kept)


@register.simple_tag
def thumbnail(watts: Sequence[float | None], label: str) -> str:
    """A small plot of a curve, broken where there are no readings."""
    known = [value for value in watts if value is not None]
    low, high = min([0, *known]), max([1, *known])
    path, pen = [], "M"
    for x, value in enumerate(watts):
        if value is not None:
            path.append(f"{pen}{x} {39 - 38 * (value - low) / (high - low):.1f}h1")
        pen = "M" if value is None else "L"
    svg = '<svg class="thumbnail" viewBox="0 0 {} 40" preserveAspectRatio="none" role="img" aria-label="{}">'
    return format_html(svg + '<path d="{}"/></svg>', len(watts), label, "".join(path))


@register.filter
def score(value: float | None, digits: int = 2) -> str:
    """Undefined is a dash, never 0."""
    return "—" if value is None or value == "" or value != value else f"{value:,.{digits}f}"


@register.filter
def percent(value: float | None) -> str:
    return "—" if score(value) == "—" else f"{value:.0%}"


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def get(mapping: Any, key: Any) -> Any:
    return mapping.get(key)
