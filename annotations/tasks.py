"""Asks for background work. A task is a row, so it commits or rolls back together with its cause."""

import uuid
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from annotations import prepared
from annotations.errors import Conflict
from annotations.models import Lane, Task


def enqueue(
    function: Callable[..., None] | str,
    project_id: int,
    title: str,
    arguments: dict[str, Any] | None = None,
    *,
    lane: Lane = Lane.SLOW,
    group: str = "",
    merges: bool = False,
    delay: float = 0,
) -> Task:
    """Have `function(task, **arguments)` called at least once. It must be safe to call twice.

    Tasks that merge have the same arguments, but for lists, which are joined.
    """
    task = Task(
        function=function if isinstance(function, str) else f"{function.__module__}.{function.__name__}",
        project_id=project_id,
        title=title[:200],
        arguments=arguments or {},
        lane=lane,
        group=group or str(uuid.uuid4()),
        merges=merges,
        due=timezone.now() + timedelta(seconds=delay),
    )
    prepared.insert(task)
    if not delay:
        wake(lane)
    return task


def wake(lane: str) -> None:
    if settings.WAKE_WORKERS:
        transaction.on_commit(lambda: import_string(settings.WAKE_WORKERS)(lane))


def run_group(project_id: int) -> str:
    return f"run {project_id}"


def request_run(project_id: int, delay: float = 0) -> Task:
    """Ask for the project's scores to be brought up to date.

    Every request adds a row and the runner merges them. Reusing a waiting row would need a project-wide lock, or
    could be served by a run that began before this transaction committed.
    """
    group = run_group(project_id)
    return enqueue(settings.RUN_TASK, project_id, "Update scores", group=group, merges=True, delay=delay)


def request_policy(project_id: int, *workers: int) -> None:
    """Ask for these workers' benchmark answers to be scored and the policy applied."""
    arguments, group = {"workers": list(workers)}, f"policy {project_id}"
    enqueue(settings.WORKER_TASK, project_id, "Apply the policy", arguments, lane=Lane.QUICK, group=group, merges=True)


def retry(task: Task) -> None:
    failed = Task.objects.filter(pk=task.pk, state=Task.State.FAILED)
    if not failed.update(state=Task.State.WAITING, attempts=0, error="", progress=0, due=timezone.now()):
        raise Conflict("Only a failed task can be tried again.")
    wake(task.lane)
