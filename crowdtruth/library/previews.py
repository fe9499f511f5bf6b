"""A template on a unit, as a worker would get it. Nothing is stored."""

from typing import Any

from annotations.errors import BadInput
from annotations.kinds.definitions import Definition, lacking
from annotations.models import Project, Unit
from annotations.presentation import markdown, show_unit

SEARCHED = 200
"""So many of the newest units are looked through for one that fits."""


def preview(project: Project, definition: Definition, unit: Unit | None = None) -> dict[str, Any]:
    """Without a unit it takes one of the project's. If none fits, `unit` is null and the page shows a sample."""
    if unit is None:
        newest = project.units.filter(medium=definition["medium"]).defer("readings").order_by("-pk")[:SEARCHED]
        unit = next((each for each in newest if not lacking(definition["needs"], each.content)), None)
    elif unit.medium != definition["medium"]:
        raise BadInput(f"This template is for the medium {definition['medium']}, and {unit} is {unit.medium}.")
    elif missing := lacking(definition["needs"], unit.content):
        raise BadInput(f"This template needs {' and '.join(missing)}, which {unit} does not have.")
    return {
        **definition,
        "instructions_html": markdown(definition["instructions"]),
        "unit": unit and show_unit(unit.pk),
        "unit_name": unit and str(unit),
    }
