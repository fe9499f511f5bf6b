"""Changing a project's policy, and seeing first whom that would affect."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction

from annotations.models import Activity, Project, Role, Standing, Worker
from annotations.tasks import request_run
from scoring.arrays import load_evidence
from scoring.methods.policy import Rules
from scoring.policy.acting import keep_in_step, published_case
from scoring.policy.pausing import RULES_CHANGED
from scoring.policy.verdicts import Case, Reading
from scoring.results import scores_run
from scoring.rules import default_rules, rules_of, values_of, with_values

THRESHOLDS = ("pause_below", "flag_below", "trust_at")
GRADING = ("alpha", "beta", "gamma")


@dataclass(frozen=True)
class Outlook:
    """Where a worker stands under one policy."""

    trust: float | None
    standing: str
    flagged: bool
    at_risk: bool
    """Scores low enough for a pause, which further poor answers would bring."""

    @property
    def label(self) -> str:
        return ", ".join([self.standing, *["flagged"] * self.flagged, *["at risk of a pause"] * self.at_risk])


@dataclass(frozen=True)
class Effect:
    worker: Worker
    before: Outlook
    after: Outlook


@transaction.atomic
def change_policy(by: Worker, values: Mapping[str, Any]) -> Rules:
    """Settings that are not given stay as they are."""
    project = Project.objects.select_for_update(no_key=True).get(pk=by.project_id)
    old, defaults = rules_of(project), values_of(default_rules(project))
    rules = with_values(old, values)
    if rules != old:
        new = values_of(rules)
        own = {name for name in new if new[name] != defaults[name]}
        # The defaults follow the kind of question, so thresholds that were kept apart could fall out of order.
        own |= set(THRESHOLDS) if own & set(THRESHOLDS) else set()
        project.policy = {name: new[name] for name in new if name in own}
        project.save(update_fields=["policy"])
        keep_in_step(project, rules)
        Activity.objects.create(project=project, verb=RULES_CHANGED, agent=by, parameters=new, inputs=values_of(old))
        request_run(project.pk)
    return rules


def preview(project: Project, rules: Rules) -> list[Effect]:
    """The workers whom these rules would treat differently, lowest trust first. Nothing is stored."""
    scores = scores_run(project)
    if scores is None:
        return []
    now = published_case(project, scores, rules_of(project))
    then = replace(now, rules=rules)
    if any(getattr(rules.settings, name) != scores.activity.parameters[name] for name in GRADING):
        then = replace(then, answers=load_evidence(project).assess(rules.settings).answers)
    before, after = _outlooks(now), _outlooks(then)
    effects = [Effect(worker, before[worker.pk], after[worker.pk]) for worker in now.workers]
    changed = [effect for effect in effects if effect.before.label != effect.after.label]
    return sorted(changed, key=lambda effect: effect.after.trust or 0)


def _outlooks(case: Case) -> dict[int, Outlook]:
    verdicts, readings, outlooks = case.verdicts(), case.overall, {}
    for worker in case.workers:
        verdict, reading = verdicts[worker.pk], readings.get(worker.pk, Reading())
        pausable = worker.role == Role.ANNOTATOR and not worker.is_stopped and bool(verdict.flag)
        standing = Standing(verdict.standing).value
        outlooks[worker.pk] = Outlook(
            reading.trust, standing, bool(verdict.flag), pausable and reading.action == "pause"
        )
    return outlooks
