"""A link that carries a participant's id in, and a completion code that goes back out."""

import secrets
from typing import Any

from django.core.validators import URLValidator
from rest_framework import serializers

from annotations.models import Job, Worker
from crowdtruth.platforms.base import Action, Address, open_recruitment, recruit

TITLE = "Study link"
ABOUT = "For Prolific, CloudResearch, SONA and the like. Participants need no account, and reach this job alone."
ACTIONS: dict[str, Action] = {}


class LinkSettings(serializers.Serializer):
    parameter = serializers.SlugField(
        label="Id parameter",
        default="PROLIFIC_PID",
        help_text="How the address names the participant: PROLIFIC_PID on Prolific, participantId on CloudResearch, "
        "and for SONA any name, added to the link as ?name=%SURVEY_CODE%.",
    )
    code = serializers.CharField(
        label="Completion code", max_length=100, allow_blank=True, default="", help_text="If empty, one is made."
    )
    completion_url = serializers.CharField(
        label="Completion address",
        max_length=1000,
        allow_blank=True,
        default="",
        validators=[URLValidator(["https", "http"])],
        help_text="Where participants go at the end. {code} and {id} in it are filled in.",
    )
    places = serializers.IntegerField(min_value=1, max_value=100_000, default=500, help_text="How many may come.")


Settings = LinkSettings


def new_code() -> str:
    return secrets.token_hex(4).upper()


def status(job: Job, address: Address) -> dict[str, str] | None:
    recruitment = open_recruitment(job, "link")
    if recruitment is None:
        return None
    return {"Address": address("study-link", recruitment.slug), "Completion code": recruitment.settings["code"]}


def offer(job: Job, member: Worker, settings: dict[str, Any], address: Address) -> str:
    recruit(job, member, "link", settings | {"code": settings["code"] or new_code()})
    return ""


def withdraw(job: Job) -> None:
    """Those who have begun may finish."""
    job.recruitments.filter(platform="link").update(is_open=False)
