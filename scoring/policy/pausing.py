"""A pause must be the worker's own doing, so it rests only on answers that nothing has changed for since."""

from datetime import datetime

import pandas as pd
from django.db.models import Q

from annotations.models import Decision, Job, Judgment, Project, Worker
from annotations.models.people import STOPPED
from scoring.methods.policy import Rules
from scoring.policy.history import Past
from scoring.policy.verdicts import Reading, read

RULES_CHANGED = "change the policy"
"""The verb of that activity."""


def has_earned_pause(worker: Worker, answers: pd.DataFrame, rules: Rules, past: Past) -> bool:
    """Whether the rules call for a pause on the worker's fair answers alone.

    An answer is fair if it came after the last change of its gold and of the policy, and after a person last decided
    about the worker. If any had to be left out, the one just given must be poor too.
    """
    project = worker.project
    on_benchmarks = worker.judgments.filter(unit__in=project.benchmarks.values("unit"), current=True)
    given = dict(on_benchmarks.exclude(job__purpose=Job.Purpose.PRACTICE).values_list("pk", "created"))
    changed = project.activities.filter(verb=RULES_CHANGED).order_by("pk").last()
    gold_since = _gold_since(project)

    def is_fair(judgment: int, template: int, unit: int) -> bool:
        time = given.get(judgment) if judgment > past.looked_at else None
        return time is not None and time > gold_since[template, unit] and not (changed and time < changed.created)

    fair = answers[[is_fair(*row) for row in answers[["id", "template_id", "unit_id"]].itertuples(index=False)]]
    if len(fair) < len(given) and not answers["grade"].iloc[-1] < rules.pause_below:
        return False
    return read(fair, rules).get(worker.pk, Reading()).action == "pause"


def _gold_since(project: Project) -> dict[tuple[int, int], datetime]:
    """By template and unit, when the gold may last have changed."""
    since: dict[tuple[int, int], datetime] = {}
    pins: dict[tuple[int, int], dict | None] = {}
    marks = project.benchmarks.order_by("pk")
    for template, unit, pinned, supersedes, created in marks.values_list(
        "template", "unit", "pinned", "supersedes", "activity__created"
    ):
        if supersedes is None or pinned != pins[template, unit]:
            since[template, unit], pins[template, unit] = created, pinned

    stops = Decision.objects.filter(Q(standing__in=STOPPED) | Q(old_standing__in=STOPPED), worker__project=project)
    stopped_or_back = dict(stops.order_by("pk").values_list("worker", "activity__created"))
    open_to_experts = [unit for (_, unit), pinned in pins.items() if pinned is None]
    votes = Judgment.objects.filter(unit__in=open_to_experts, as_expert=True, current=True)
    for template, unit, expert, created in votes.values_list("job__template", "unit", "worker", "created"):
        if pins.get((template, unit), {}) is None:
            since[template, unit] = max(since[template, unit], created, stopped_or_back.get(expert, created))
    return since
