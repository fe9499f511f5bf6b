"""The project's own members. A job is offered to them unless it is withdrawn."""

from typing import Any

from rest_framework import serializers

from annotations.models import Job, Worker
from crowdtruth.platforms.base import Action, Address

TITLE = "Members"
ABOUT = "The people whom you have invited to this project."
ACTIONS: dict[str, Action] = {}


class MemberSettings(serializers.Serializer):
    pass


Settings = MemberSettings


def status(job: Job, address: Address) -> dict[str, str] | None:
    return {"Address": address("work", job.project_id, job.pk)} if job.for_members else None


def offer(job: Job, member: Worker, settings: dict[str, Any], address: Address) -> str:
    Job.objects.filter(pk=job.pk).update(for_members=True)
    return ""


def withdraw(job: Job) -> None:
    Job.objects.filter(pk=job.pk).update(for_members=False)
