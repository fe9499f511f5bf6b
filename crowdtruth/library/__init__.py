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
ABOUT = {
    "FactSpan": "Are two highlighted medical terms complete? If not, which words do they lack?",
    "RelEx": "Which of twelve medical relations does a sentence state between two terms?",
    "RelDir": "Which way round does a known relation between two terms run?",
    "RelExDir": "The relations between two terms, and the direction of each, in one go.",
    "EventEx": "Does a highlighted word name an event, and of what type?",
    "LocEx": "Where does an event happen: in which words, and what type of place is it?",
    "TimeEx": "When does an event happen: in which words, and what type of time is it?",
    "PartEx": "Who or what takes part in an event: in which words, and of what type?",
    "FlowerEx": "A box and a name for each flower, and how many flowers and types there are.",
    "DescEventEx": "Confirm a machine's annotation of a video's description, and mark its events and their roles.",
    "VidEventEx": "The events that a video depicts, when they take place, and those that it brings to mind.",
    curve_template.NAME: "In which minutes of a day is an appliance in use?",
}


def adopt(activity: Activity, name: str) -> Template:
    """The newest version of the project's copy. If there is none, one is made in the name of this activity's agent."""
    if not activity.project.templates.filter(name=name, medium=LIBRARY[name]["medium"]).exists():
        activity = activity.project.activities.create(
            verb="copy a template", agent=activity.agent, inputs={"library": name}
        )
    return curve_template.own_copy(activity, name, LIBRARY[name])
