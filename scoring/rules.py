"""A project's quality settings."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from annotations.models import Job, Project
from scoring.methods.policy import CHOICE_RULES, Rules


def rules_of(project: Project) -> Rules:
    return with_values(default_rules(project), project.policy)


def default_rules(project: Project) -> Rules:
    """Those for single choices if the benchmarks ask nothing else. Before there are benchmarks, the jobs tell.

    Where kinds are mixed, the rules for choices would pause weak but honest workers on the other kinds.
    """
    tested = project.benchmarks.filter(current=True, practice=False).values("template")
    offered = project.jobs.filter(purpose=Job.Purpose.LABELLING).values("template")
    asked = project.templates.values_list("questions", flat=True)
    questions = [each for template in asked.filter(pk__in=tested) or asked.filter(pk__in=offered) for each in template]
    choices = [question["kind"] == "choice" and not question.get("many") for question in questions]
    return CHOICE_RULES if choices and all(choices) else Rules()


def values_of(rules: Rules) -> dict[str, Any]:
    """Every setting by name, as pages, the API and `Project.policy` have them."""
    values = asdict(rules)
    return values.pop("settings") | values


def with_values(rules: Rules, values: Mapping[str, Any]) -> Rules:
    chosen = dict(values)
    formulas = {name: chosen.pop(name) for name in asdict(rules.settings) if name in chosen}
    return replace(rules, settings=replace(rules.settings, **formulas), **chosen)
