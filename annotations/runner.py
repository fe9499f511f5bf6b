"""Runs tasks from the task table. Celery workers, the embedded runner and commands all call these functions."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, connection, transaction
from django.db.models import Count, F, Min, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotations.errors import Refusal
from annotations.models import Lane, Task

MOST_ATTEMPTS = 3
HEARTBEAT_SECONDS = 3
SILENCE = timedelta(seconds=30)
"""A running task that has been silent for this long has lost its process."""
REST = {"slow": 2, "quick": 8}
"""After a task that merges, its group rests this many times as long as it computed, to leave time for other work."""
LONGEST_QUICK_REST = timedelta(seconds=0.9)
QUICK_TURN_SECONDS = 1.5

State = Task.State
log = logging.getLogger(__name__)


def drain(lane: str) -> None:
    """Run the lane's tasks until none is due. The quick lane may never get there, so it stops in time for a sweep."""
    started = time.monotonic()
    while lane == Lane.SLOW or time.monotonic() - started < QUICK_TURN_SECONDS:
        now = timezone.now()
        resting = Task.objects.filter(state=State.DONE, due__gt=now).values("group")
        due = Task.objects.filter(lane=lane, due__lte=now)
        if _run_one(due.exclude(group__in=resting)):
            continue
        if lane == Lane.SLOW or not due.filter(state=State.WAITING, group__in=resting).exists():
            return
        time.sleep(0.1)  # Nothing would wake this lane again until the next sweep.


def finish(tasks: QuerySet[Task]) -> None:
    """Run these tasks now, due or not, and return once none is pending, whoever ran them."""
    while tasks.filter(state__in=[State.WAITING, State.RUNNING]).exists():
        if not _run_one(tasks):
            recover()
            time.sleep(0.05)


def recover() -> None:
    """Hand tasks whose process died to another."""
    for task in Task.objects.filter(state=State.RUNNING, heartbeat__lt=timezone.now() - SILENCE):
        _retry_later(task, "The process that ran this stopped without finishing.")


def sweep() -> None:
    """Every few seconds: recover, and fold the requests that pile up behind a long run into one."""
    recover()
    waiting = Task.objects.filter(state=State.WAITING, merges=True)
    for first in list(waiting.values("group").annotate(first=Min("pk"), count=Count("pk")).filter(count__gt=1)):
        with transaction.atomic():
            for task in waiting.select_for_update(skip_locked=True).filter(pk=first["first"]):
                _absorb(task, waiting)


def give_way() -> None:
    """For the processes that run slow tasks: annotators and the policy get the processor first."""
    if hasattr(os, "nice"):
        os.nice(max(10 - os.nice(0), 0))


def needing_an_admin(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """The failures that are not just a refusal of someone's file or request, which its own page explains."""
    return tasks.filter(Q(merges=True) | Q(attempts__gte=MOST_ATTEMPTS), state=State.FAILED)


def _run_one(tasks: QuerySet[Task]) -> bool:
    busy = Task.objects.filter(state=State.RUNNING).values("group")
    task = tasks.filter(state=State.WAITING).exclude(group__in=busy).order_by("pk").first()
    if task and _claim(task):
        _execute(task)
    return task is not None


def _claim(task: Task) -> bool:
    try:
        with transaction.atomic():
            waiting = Task.objects.filter(pk=task.pk, state=State.WAITING, attempts=task.attempts)
            if not waiting.update(state=State.RUNNING, attempts=F("attempts") + 1, heartbeat=timezone.now()):
                return False
            if task.merges:
                task.refresh_from_db(fields=["arguments"])
                _absorb(task, Task.objects.filter(merges=True).exclude(state=State.RUNNING))
    except IntegrityError:  # Another runner started a task of this group first.
        return False
    task.attempts += 1
    return True


def _absorb(task: Task, among: QuerySet[Task]) -> None:
    """Have the task stand for the others of its group."""
    others = among.filter(group=task.group).exclude(pk=task.pk).select_for_update(skip_locked=True)
    rows = list(others.only("state", "due", "arguments"))
    open_rows = [row for row in rows if row.state != State.DONE]
    for name, value in task.arguments.items():
        if isinstance(value, list):
            task.arguments[name] = sorted({*value, *(each for row in open_rows for each in row.arguments[name])})
    task.due = min([task.due, *(row.due for row in open_rows)])
    task.save(update_fields=["arguments", "due"])
    Task.objects.filter(pk__in=[row.pk for row in rows]).delete()


def _execute(task: Task) -> None:
    started = time.thread_time()
    try:
        with _heartbeat(task):
            import_string(task.function)(task, **task.arguments)
    except Refusal as refusal:
        _attempt(task).update(state=State.FAILED, error=str(refusal))
    except Exception as error:
        log.exception("Task %s (%s) failed", task.pk, task.function)
        _retry_later(task, f"An unexpected error stopped this ({type(error).__name__}). The server's log has more.")
    else:
        now = timezone.now()
        rest = timedelta(seconds=time.thread_time() - started) * REST[task.lane] * task.merges
        rest = min(rest, LONGEST_QUICK_REST) if task.lane == Lane.QUICK else rest
        _attempt(task).update(state=State.DONE, progress=1, error="", due=now + rest)


def _attempt(task: Task) -> QuerySet[Task]:
    """The task's row, unless it has since been handed to another runner."""
    return Task.objects.filter(pk=task.pk, state=State.RUNNING, attempts=task.attempts)


def _retry_later(task: Task, error: str) -> None:
    state = State.WAITING if task.attempts < MOST_ATTEMPTS else State.FAILED
    _attempt(task).update(state=state, error=error, due=timezone.now() + timedelta(seconds=task.attempts**2))


@contextmanager
def _heartbeat(task: Task) -> Iterator[None]:
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):  # A missed beat does no harm; the next one connects anew.
                _attempt(task).update(heartbeat=timezone.now())
            connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
