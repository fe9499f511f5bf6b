"""What commands that work on a project share. Whoever can run them can read the database, so they act as an admin."""

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from annotations.errors import BadInput, Refusal
from cafed.console import progress_bar
from cafed.site import open_database

if TYPE_CHECKING:
    from annotations.models import Task, Worker

project_option = click.option("--project", help="The project's name or number. Not needed if there is only one.")


def open_project(name: str | None) -> Worker:
    """The longest-serving admin of the project."""
    open_database()
    from annotations.models import Project, Role
    from annotations.models.people import STOPPED

    projects = list(Project.objects.filter(workers__user__isnull=False).distinct().order_by("pk"))
    if not projects:
        raise BadInput("There is no project yet. Run `cafed serve` and create one.")
    by_number = [each for each in projects if str(each.pk) == name]
    found = by_number or [each for each in projects if name is None or each.name.casefold() == name.casefold()]
    if len(found) != 1:
        listing = ", ".join(f"{each.pk} ({each.name})" for each in found or projects)
        raise BadInput(f"Choose a project with --project: {listing}.")
    return found[0].workers.filter(role=Role.ADMIN, user__isnull=False).exclude(standing__in=STOPPED).earliest("pk")


def run_task(task: Task) -> None:
    """Run the task here and now, with a progress bar. If it fails, raise its message."""
    from django.db import DatabaseError, connection

    from annotations.models import Task
    from annotations.runner import finish

    row, ended = Task.objects.filter(pk=task.pk), threading.Event()

    def watch() -> None:
        with progress_bar(task.title) as show, suppress(DatabaseError):
            while not ended.wait(0.3):
                show(row.values_list("progress", flat=True).get())
        connection.close()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        finish(row)
    finally:
        ended.set()
        watcher.join()
    task.refresh_from_db()
    if task.state == Task.State.FAILED:
        raise Refusal(task.error)
