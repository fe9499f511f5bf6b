"""Deletes a project: it closes at once, and a task then removes its files and rows a few at a time."""

import time

from django.db import transaction
from django.db.models import Model, QuerySet

from annotations import storage
from annotations.errors import BadInput, Conflict
from annotations.models import (
    Assignment,
    Batch,
    Benchmark,
    Decision,
    Enrolment,
    Finding,
    Judgment,
    Project,
    Slot,
    Suggestion,
    Task,
    Unit,
    User,
    Worker,
)
from annotations.tasks import enqueue
from crowdtruth.models import Ingest, Recruitment
from scoring.models import Block, Run, Settlement

LARGE: dict[type[Model], str] = {
    Judgment: "job__project",
    Assignment: "job__project",
    Slot: "job__project",
    Suggestion: "job__project",
    Settlement: "job__project",
    Enrolment: "job__project",
    Block: "worker__project",
    Decision: "worker__project",
    Finding: "unit__project",
    Batch.units.through: "batch__project",
    Benchmark: "project",
    Unit: "project",
    Run: "project",
    Ingest: "project",
}
"""Tables that grow with the data, each before those that it refers to. The rest goes with the project's own row."""
FOUND_AT_ONCE, DELETED_AT_ONCE = 100_000, 500
BUSY_SECONDS, REST_SECONDS = 0.3, 0.11
"""SQLite's waiting writers look every 0.1 s, so only a longer rest is sure to let them in."""
RETRY_SECONDS = 60


@transaction.atomic
def delete_project(project: Project, name: str) -> None:
    if name.split() != project.name.split():
        raise BadInput(f"To delete this project, give its name: {project.name}")
    recruitments = Recruitment.objects.filter(job__project=project)
    if recruitments.filter(platform="prolific", is_open=True).exists():
        raise Conflict("A job is still offered on Prolific. Pay its participants, stop it there and withdraw it here.")
    User.objects.filter(memberships__project=project, memberships__only_job__isnull=False).delete()
    Worker.objects.filter(project=project).update(user=None)
    project.invitations.all().delete()
    recruitments.delete()
    _ask(project.pk)


def remove(task: Task) -> None:
    """Nobody is left to press Retry, so the next try is asked for first. Success deletes it with the rest."""
    project = Project.objects.filter(pk=task.project_id).first()
    if project is None:
        return
    _ask(project.pk, RETRY_SECONDS)
    others = project.tasks.exclude(group=task.group)
    others.filter(state=Task.State.WAITING).update(state=Task.State.FAILED)
    if others.filter(state=Task.State.RUNNING).exists():  # It could still add rows and files.
        return
    storage.delete_folder(f"units/{project.pk}")
    for folder, rows in (("uploads", project.uploads), ("exports", project.exports)):
        for pk in rows.values_list("pk", flat=True):
            storage.delete_folder(f"{folder}/{pk}")
    for model, path in LARGE.items():
        _thin_out(model._base_manager.filter(**{path: project}))
    _thin_out(others)
    project.delete()


def _ask(project_id: int, delay: float = 0) -> None:
    enqueue(remove, project_id, "Delete the project", group=f"delete {project_id}", merges=True, delay=delay)


def _thin_out(rows: QuerySet) -> None:
    """Newest first, since a row may refer to an older one of its table."""
    rested = time.monotonic()
    while ids := list(rows.order_by("-pk").values_list("pk", flat=True)[:FOUND_AT_ONCE]):
        for first in range(0, len(ids), DELETED_AT_ONCE):
            rows.model._base_manager.filter(pk__in=ids[first : first + DELETED_AT_ONCE]).only("pk").delete()
            if time.monotonic() - rested > BUSY_SECONDS:
                time.sleep(REST_SECONDS)
                rested = time.monotonic()
