"""The policy's settings, and the preview that comes before saving them."""

from typing import Any

import django_tables2 as tables
import pandas as pd
from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode

from annotations.access import project_page
from annotations.errors import BadInput
from annotations.models import Role, Worker
from frontend.tables import Score, Table, configure
from scoring.api.policy import PolicySerializer
from scoring.methods.policy import CHOICE_RULES, Rules
from scoring.pages.workers import WORKER_LINK, people_page
from scoring.policy.changing import preview
from scoring.policy.pausing import RULES_CHANGED
from scoring.rules import default_rules, rules_of, values_of, with_values

CHANGES_SHOWN = 10


class AsTyped(PolicySerializer):
    """Shows the settings unchecked, so that a mistake can be corrected."""

    def to_representation(self, instance: dict[str, Any]) -> dict[str, Any]:
        return instance


class EffectTable(Table):
    name = tables.Column("Worker", linkify=WORKER_LINK)
    before = tables.Column("Now")
    after = tables.Column("Would be")
    trust_before = Score("Trust now")
    trust_after = Score("Trust then")


@project_page(Role.RESEARCHER)
def policy(request: HttpRequest, member: Worker) -> HttpResponse:
    """The URL may hold settings. With `preview` it shows their effect, and otherwise it fills the form with them."""
    project = member.project
    rules, defaults = rules_of(project), default_rules(project)
    saved = values_of(rules)
    typed = {name: request.GET[name] for name in saved if request.GET.get(name)}
    errors: list[str] = []
    if "preview" in request.GET:
        try:
            return _preview(request, member, rules, with_values(rules, _checked(typed)))
        except BadInput as refusal:
            errors = [str(refusal)]
    changes = project.activities.filter(verb=RULES_CHANGED).select_related("agent").order_by("-pk")[:CHANGES_SHOWN]
    context = {
        "form": AsTyped(saved | typed),
        "errors": errors,
        "rules": rules,
        "for_choices": defaults == CHOICE_RULES,
        "defaults": None if rules == defaults else urlencode(values_of(defaults)),
        "changes": [(change, _differences(change.inputs, change.parameters)) for change in changes],
    }
    return people_page(request, member, "policy", context)


def _preview(request: HttpRequest, member: Worker, old: Rules, new: Rules) -> HttpResponse:
    rows = pd.DataFrame(
        {
            "id": effect.worker.pk,
            "project_id": member.project_id,
            "name": effect.worker.name,
            "before": effect.before.label.capitalize(),
            "after": effect.after.label.capitalize(),
            "trust_before": effect.before.trust,
            "trust_after": effect.after.trust,
        }
        for effect in preview(member.project, new)
    )
    context = {
        "differences": _differences(values_of(old), values_of(new)),
        "affected": len(rows),
        "table": len(rows) and configure(request, EffectTable, rows, ["name", "after"]),
    }
    return people_page(request, member, "policy_preview", context)


def _checked(typed: dict[str, Any]) -> dict[str, Any]:
    form = PolicySerializer(data=typed)
    if not form.is_valid():
        raise BadInput(" ".join(f"{form.fields[name].label}: {problems[0]}" for name, problems in form.errors.items()))
    return form.validated_data


def _differences(old: dict[str, Any], new: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"name": name, "label": field.label, "old": old[name], "new": new[name]}
        for name, field in PolicySerializer().fields.items()
        if old[name] != new[name]
    ]
