"""The templates that come with CAFED. Reading them needs no database."""

from typing import TYPE_CHECKING

from annotations import curve_template
from annotations.kinds.definitions import Definition
from crowdtruth.library import events, media, relations

if TYPE_CHECKING:
    from annotations.models import Activity, Template

LIBRARY: dict[str, Definition] = {
    "FactSpan": relations.FACT_SPAN,
    "RelEx": relations.REL_EX,
    "RelDir": relations.REL_DIR,
    "RelExDir": relations.REL_EX_DIR,
    "EventEx": events.EVENT_EX,
    "LocEx": events.LOC_EX,
    "TimeEx": events.TIME_EX,
    "PartEx": events.PART_EX,
    "FlowerEx": media.FLOWER_EX,
    "DescEventEx": media.DESC_EVENT_EX,
    "VidEventEx": media.VID_EVENT_EX,
    curve_template.NAME: curve_template.DEFINITION,
}


def adopt(activity: "Activity", name: str) -> "Template":
    """The newest version of the project's copy, made by this activity if there is none."""
    return curve_template.own_copy(activity, name, LIBRARY[name])
