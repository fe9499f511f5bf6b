"""Making, changing and importing a project's templates."""

from collections.abc import Mapping
from itertools import count
from pathlib import PurePath
from typing import IO, Any

import orjson
from django.db import transaction
from django.db.models import Max

from annotations.errors import BadInput, Conflict
from annotations.kinds.checks import check_text
from annotations.kinds.definitions import LARGEST, Definition, check_definition
from annotations.models import Activity, Assignment, Judgment, Medium, Project, Template, Worker
from annotations.tabular.text import decode
from scoring.models import Settlement

LONGEST_NAME = 150
LARGEST_FILE = 4 * LARGEST


def definition_of(template: Template) -> Definition:
    return Definition(
        medium=template.medium, needs=template.needs, instructions=template.instructions, questions=template.questions
    )


def is_frozen(template: Template) -> bool:
    """Whether any answer rests on it, or anyone may be giving one now."""
    given = (model.objects.filter(job__template=template) for model in (Assignment, Judgment, Settlement))
    return template.benchmarks.exists() or any(rows.exists() for rows in given)


def free_name(project: Project, name: str) -> str:
    taken = set(project.templates.values_list("name", flat=True))
    copies = (f"{name[: LONGEST_NAME - 12]} (copy{f' {number}' * (number > 1)})" for number in count(1))
    return name if name not in taken else next(each for each in copies if each not in taken)


@transaction.atomic
def create(by: Worker, name: str, given: Mapping[str, Any], verb: str = "make a template", **inputs: Any) -> Template:
    definition = check_definition(given)
    _lock(by.project)
    _check_name(by.project, name)
    activity = Activity.objects.create(project=by.project, verb=verb, agent=by, inputs=inputs)
    return by.project.templates.create(name=name, activity=activity, **definition)


@transaction.atomic
def edit(by: Worker, template: Template, name: str | None = None, **changes: Any) -> Template:
    """Change the template if nothing rests on it. Otherwise it stays as it is, and a new version is returned."""
    _lock(by.project)
    template = Template.objects.select_for_update(no_key=True).get(pk=template.pk)
    _check_own(template)
    old, name = definition_of(template), name or template.name
    new = check_definition({**old, **changes})
    if (name, new) == (template.name, old):
        return template
    if name != template.name:
        _check_name(by.project, name)
    newest = by.project.templates.filter(name=name).aggregate(newest=Max("version"))["newest"] or 0
    fits_its_jobs = new["medium"] == old["medium"] and set(new["needs"]) <= set(old["needs"])
    superseded = name == template.name and template.version < newest
    if superseded or is_frozen(template) or (template.jobs.exists() and not fits_its_jobs):
        activity = Activity.objects.create(
            project=by.project, verb="revise a template", agent=by, inputs={"template": template.pk}
        )
        return by.project.templates.create(name=name, version=newest + 1, activity=activity, **new)
    activity = Activity.objects.create(
        project=by.project, verb="edit a template", agent=by, inputs=template.activity.inputs
    )
    Template.objects.filter(pk=template.pk).update(name=name, version=max(newest, 1), activity=activity, **new)
    return Template.objects.get(pk=template.pk)


@transaction.atomic
def delete(template: Template) -> None:
    Template.objects.select_for_update().get(pk=template.pk)
    if template.jobs.exists() or template.benchmarks.exists():
        raise Conflict(f"“{template}” has jobs or benchmarks, so it cannot be deleted.")
    template.delete()


@transaction.atomic
def import_file(by: Worker, file: IO[bytes], file_name: str) -> Template:
    """A template that the project has already is returned. One whose name is taken comes in as a copy."""
    name, definition = read_file(file, file_name)
    _lock(by.project)
    for own in by.project.templates.filter(name=name):
        if definition_of(own) == definition:
            return own
    return create(by, free_name(by.project, name), definition, "import a template", file=file_name)


def read_file(file: IO[bytes], file_name: str) -> tuple[str, Definition]:
    data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise BadInput(f"A template's file may have at most {LARGEST_FILE:,} bytes.")
    try:
        given = orjson.loads(decode(data).removeprefix("\ufeff"))
    except orjson.JSONDecodeError as error:
        raise BadInput(f"{file_name} is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise BadInput(f"{file_name} must hold one template: an object with a `medium` and `questions`.")
    name = given.pop("name", PurePath(file_name).stem)
    check_text(name, "The `name`", LONGEST_NAME)
    # The API shows these beside a template, so a reply that was saved has them.
    return " ".join(name.split()), check_definition({k: v for k, v in given.items() if k not in ("id", "version")})


def _lock(project: Project) -> None:
    """Names and versions are handed out one at a time."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)


def _check_name(project: Project, name: str) -> None:
    if project.templates.filter(name=name).exists():
        raise Conflict(f"The project has a template named “{name}” already. Choose another name.")


def _check_own(template: Template) -> None:
    if template.medium == Medium.NONE:
        raise Conflict("This survey belongs to a study, and cannot be changed here.")
