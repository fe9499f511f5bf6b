"""Starts an experiment, and runs it as a task."""

from dataclasses import asdict, fields
from typing import Any

import orjson
from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.module_loading import import_string

from annotations.errors import BadInput, Conflict
from annotations.models import Activity, Project, Task, Template, Worker
from annotations.tasks import enqueue
from scoring.experiments.catalogue import KINDS
from scoring.methods.settings import Settings
from scoring.models import Experiment
from scoring.rules import rules_of

MOST_WAITING = 20


def benchmarked_templates(project: Project) -> QuerySet[Template]:
    """The templates that have benchmarks, those with the most first."""
    templates = project.templates.filter(benchmarks__current=True)
    return templates.annotate(count=Count("benchmarks")).order_by("-count", "-pk")


@transaction.atomic
def start(by: Worker, kind: str, seed: int, template: Template | None = None, **parameters: Any) -> Experiment:
    """Of the parameters, only the kind's own are used."""
    project = by.project
    template = template or benchmarked_templates(project).first()
    if template is None:
        raise BadInput("Experiments need benchmarks, and this project has none. Mark some on the Units page.")
    if project.experiments.filter(task__state=Task.State.WAITING).count() >= MOST_WAITING:
        raise Conflict(f"{MOST_WAITING} experiments are waiting already. Let them finish, or delete some.")
    chosen = {name: parameters[name] for name in KINDS[kind].parameters} | asdict(rules_of(project).settings)
    activity = Activity.objects.create(
        project=project,
        verb="run an experiment",
        agent=by,
        parameters={"kind": kind, "seed": seed} | chosen,
        inputs={"template": template.pk},
    )
    experiment = project.experiments.create(
        template=template, kind=kind, seed=seed, parameters=chosen, activity=activity
    )
    # One group, so that a project's experiments leave a runner free for its scores.
    group = f"experiments {project.pk}"
    experiment.task = enqueue(run, project.pk, KINDS[kind].title, {"pk": experiment.pk}, group=group)
    experiment.save(update_fields=["task"])
    return experiment


def run(task: Task, pk: int) -> None:
    # These import SciPy, which the web process does without.
    from scoring.experiments.arrays import load_material
    from scoring.methods.experiments.material import TooLittle

    unfinished = Experiment.objects.filter(pk=pk, summary="")
    if not (experiment := unfinished.first()):
        return
    kind, chosen = KINDS[experiment.kind], dict(experiment.parameters)
    settings = Settings(**{each.name: chosen.pop(each.name) for each in fields(Settings)})

    def progress(share: float) -> None:
        if not unfinished.exists():
            raise TooLittle("It was deleted, so the work can stop.")
        task.report(share)

    try:
        loaded = load_material(experiment.template, settings)
        function = import_string(f"scoring.methods.experiments.{kind.function}")
        findings = function(loaded.material, experiment.seed, progress, **chosen)
    except TooLittle as shortage:
        unfinished.update(summary=str(shortage), too_little=True)
        return
    tables = {}
    for name, table in findings.tables.items():
        with_ids = table.assign(**{column: ids[table[column]] for column, ids in loaded.ids.items() if column in table})
        with_ids = with_ids.rename(columns={column: f"{column}_id" for column in loaded.ids})
        tables[name] = orjson.loads(with_ids.to_json(orient="split", index=False))
    unfinished.update(summary=findings.summary, tables=tables, judgments=len(loaded.material.judgments))
