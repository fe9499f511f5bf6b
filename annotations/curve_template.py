"""The template for power curves, which every project gets with its first meter file."""

from annotations.models import Activity, Medium, Template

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


def curve_template(activity: Activity) -> Template:
    """The project's newest version, made by this activity if there is none."""
    newest = activity.project.templates.filter(name=NAME, medium=Medium.CURVE).order_by("version").last()
    return newest or Template.objects.create(
        project=activity.project,
        name=NAME,
        medium=Medium.CURVE,
        instructions=INSTRUCTIONS,
        questions=[{"name": QUESTION, "kind": "intervals", "prompt": "When is the appliance active?"}],
        activity=activity,
    )
