"""Names all the scripts that a page will import, so that the browser fetches them at once and not one after another."""

import json
from pathlib import Path
from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html_join

register = template.Library()
IMPORTS = Path(__file__).parents[1] / "static/cafed/imports.json"


@register.simple_tag
def preload(*modules: str) -> str:
    """A module is named by its place in frontend/src, such as `entries/work` or `viewers/curve`."""
    imports = json.loads(IMPORTS.read_bytes())
    files = sorted({file for module in modules for file in imports.get(module, [])})
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', ([static(f"cafed/{file}")] for file in files))


@register.simple_tag
def preload_workbench(boot: dict[str, Any]) -> str:
    """The workbench, with the viewer and the widgets of its first unit."""
    assignment = boot["turn"]["assignment"]
    if not assignment:
        return preload("entries/work")
    medium, imports = assignment["unit"]["medium"], json.loads(IMPORTS.read_bytes())
    kinds = {f"widgets/{question['kind']}" for question in boot["template"]["questions"]}
    widgets = [f"{kind}-{medium}" if f"{kind}-{medium}" in imports else kind for kind in kinds]
    return preload("entries/work", f"viewers/{medium}", *widgets)
