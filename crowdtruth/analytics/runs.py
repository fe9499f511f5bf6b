"""Keeps the runs of whole jobs up to date, and makes those of other selections when somebody looks at them."""

from dataclasses import asdict
from typing import Any

from annotations.models import Job, Judgment, Project, Standing, Task
from annotations.models.provenance import software_version
from annotations.tasks import enqueue, request_run, run_group
from crowdtruth.analytics.measuring import compute
from crowdtruth.analytics.selection import TOPIC, Selection, answered_jobs, question_names
from scoring.models import Run
from scoring.results import Freshness
from scoring.runs import publishing

KEPT_SELECTIONS = 30
TITLE = "Measure disagreement"


def request_jobs(project: Project) -> None:
    """A task of its own, so that consensus and the policy never wait for it."""
    enqueue(refresh_jobs, project.pk, TITLE, group=f"{TOPIC} {project.pk}", merges=True)


def refresh_jobs(task: Task) -> None:
    before = jobs_freshness(task.project).run
    for job in answered_jobs(task.project):
        for name in question_names([job]):
            refresh(task.project, Selection([job.pk], name))
    if jobs_freshness(task.project).run != before:
        request_run(task.project_id)  # For the policy to flag those who stand apart.


def refresh_selection(task: Task, selection: dict[str, Any]) -> None:
    refresh(task.project, Selection(**selection))
    for old in Run.objects.filter(project=task.project, job=None, topic__startswith=TOPIC).order_by("-pk")[
        KEPT_SELECTIONS:
    ]:
        old.delete()
        old.activity.delete()


def refresh(project: Project, selection: Selection) -> Run:
    inputs = _inputs(project, selection)
    return publishing.refresh(selection.topic, project, _job(selection), inputs, lambda: compute(project, selection))


def look_up(project: Project, selection: Selection) -> Freshness:
    """The selection's latest run. If the facts have moved on, a task for a newer one is asked for."""
    run = publishing.latest(selection.topic, project, _job(selection))
    if run and run.activity.software != software_version():
        run = None  # Its tables may be laid out differently.
    if run and run.activity.inputs == _inputs(project, selection):
        return Freshness(run, None)
    run = None if run and "refused" in run.summary else run
    group = f"{selection.topic} {project.pk}"
    task = Task.objects.filter(group=group).exclude(state=Task.State.DONE).order_by("pk").first()
    arguments = {"selection": asdict(selection)}
    return Freshness(run, task or enqueue(refresh_selection, project.pk, TITLE, arguments, group=group, merges=True))


def jobs_freshness(project: Project) -> Freshness:
    """Of the runs of whole jobs: the newest, and the task that will bring newer ones."""
    run = Run.objects.filter(project=project, topic__startswith=TOPIC, job__isnull=False).order_by("pk").last()
    tasks = Task.objects.filter(group__in=[run_group(project.pk), f"{TOPIC} {project.pk}"])
    return Freshness(run, tasks.exclude(state=Task.State.DONE).order_by("pk").first())


def _job(selection: Selection) -> Job | None:
    return Job(pk=selection.whole_job) if selection.whole_job else None


def _inputs(project: Project, selection: Selection) -> dict[str, Any]:
    banned = project.workers.filter(standing=Standing.BANNED).order_by("pk")
    return {
        "jobs": selection.jobs,
        "judgments": Judgment.objects.filter(job__in=selection.jobs).count(),
        "banned": list(banned.values_list("pk", flat=True)),
    }
