"""The task that brings a project's derived results up to date. It lives here because it spans the apps."""

from annotations.models import Task
from crowdtruth.analytics.runs import request_jobs
from crowdtruth.workflows.running import start_finished
from scoring.runs.project import refresh_project


def refresh(task: Task) -> None:
    refresh_project(task.project)
    request_jobs(task.project)
    start_finished(task.project)
