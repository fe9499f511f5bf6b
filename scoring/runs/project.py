"""Brings all of a project's runs up to date."""

from django.utils import timezone

from annotations.jobs import labelling_jobs
from annotations.models import Project, Task
from annotations.runner import finish
from annotations.tasks import request_run, run_group
from scoring.badges.judging import judge_blocks
from scoring.policy.acting import review_workers
from scoring.predictions.training import keep_current
from scoring.runs.consensus import refresh_consensus
from scoring.runs.digest import refresh_digest
from scoring.runs.pace import refresh_pace
from scoring.runs.scores import refresh_scores
from scoring.runs.screening import refresh_screening
from scoring.runs.steering import steer_benchmarks, steer_job


def refresh_project(project: Project) -> None:
    """Only tasks of the project's run group call this, so it never runs twice at once."""
    started = timezone.now()
    scores = refresh_scores(project)
    steer_benchmarks(project, scores)
    refresh_pace(project)
    for job in labelling_jobs(project).select_related("template").order_by("pk"):
        consensus = refresh_consensus(job, scores)
        steer_job(job, consensus)
        keep_current(job, consensus)
        refresh_screening(job, scores)
    refresh_digest(project, scores)
    review_workers(project, scores)
    judge_blocks(project, scores, started)


def catch_up(project: Project) -> None:
    """Return once the published runs reflect everything that was submitted before the call."""
    request = request_run(project.pk)
    tasks = Task.objects.filter(group=run_group(project.pk))
    finish(tasks.filter(pk__lte=request.pk))
    # A later request may have been taken first, and absorbed this one.
    finish(tasks.filter(pk__in=list(tasks.filter(state=Task.State.RUNNING).values_list("pk", flat=True))))
