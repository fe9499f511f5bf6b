"""The template for power curves, which every project gets with its first meter file."""

from typing import TYPE_CHECKING

from annotations.kinds.definitions import Definition

if TYPE_CHECKING:
    from annotations.models import Activity, Template

NAME = "Power curve"
QUESTION = "active"
INSTRUCTIONS = """\
Mark the minutes in which the appliance is **active**: someone in the home has put it to use. Leave the rest
**idle**: off, on standby, or running by itself.

- Think of how this type of appliance works. A washing cycle is one activity, even where the power dips.
- A low, steady draw is standby, and so it is idle.
- What repeats by the clock, like a timer or a fridge's compressor, is idle. The other days help you spot it.
- Small wiggles are noise from the meter.

If nobody used the appliance, choose **Idle all day**.
"""
DEFINITION = Definition(
    medium="curve",
    needs=[],
    instructions=INSTRUCTIONS,
    questions=[{"name": QUESTION, "kind": "intervals", "prompt": "When is the appliance active?"}],
)


def curve_template(activity: Activity) -> Template:
    return own_copy(activity, NAME, DEFINITION)


def own_copy(activity: Activity, name: str, definition: Definition) -> Template:
    """The project's newest version under this name, made by this activity if there is none."""
    templates = activity.project.templates
    newest = templates.filter(name=name).order_by("version").last()
    if newest and newest.medium == definition["medium"]:
        return newest
    version = newest.version + 1 if newest else 1
    return templates.get_or_create(name=name, version=version, defaults={**definition, "activity": activity})[0]
