"""A project's quality settings."""

from dataclasses import asdict, replace

from annotations.models import Project
from scoring.methods.policy import Rules


def rules_of(project: Project) -> Rules:
    defaults, chosen = Rules(), dict(project.policy)
    formulas = {name: chosen.pop(name) for name in asdict(defaults.settings) if name in chosen}
    return replace(defaults, settings=replace(defaults.settings, **formulas), **chosen)
