"""What is measured: one question in some jobs, perhaps with workers left out and labels merged or dropped."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import orjson
from django.db.models import Exists, OuterRef, QuerySet

from annotations.errors import BadInput
from annotations.kinds.base import Question
from annotations.models import Job, Judgment, Project

TOPIC = "disagreement"


@dataclass(frozen=True)
class Selection:
    jobs: list[int]
    question: str
    without: list[int] = field(default_factory=list)
    without_spam: bool = False
    merge: dict[str, str] = field(default_factory=dict)
    drop: list[str] = field(default_factory=list)

    @property
    def topic(self) -> str:
        return f"{TOPIC} {hashlib.sha256(orjson.dumps(asdict(self), option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]}"

    @property
    def whole_job(self) -> int | None:
        """The job, if this is one job as it is stored. Such selections are kept up to date unasked."""
        return self.jobs[0] if self == Selection(self.jobs[:1], self.question) else None


def answered_jobs(project: Project) -> QuerySet[Job]:
    answered = Exists(Judgment.objects.filter(job=OuterRef("pk"), hidden=False))
    return project.jobs.filter(answered).exclude(purpose=Job.Purpose.SURVEY).select_related("template").order_by("pk")


def select(project: Project, asked: dict[str, Any]) -> Selection | None:
    """From the values of `SelectionSerializer`. By default the newest job with answers; None if there is none."""
    jobs = list(project.jobs.filter(pk__in=asked["job"]).select_related("template").order_by("pk"))
    if unknown := set(asked["job"]) - {job.pk for job in jobs}:
        raise BadInput(f"This project has no job {min(unknown)}.")
    answered = answered_jobs(project)
    ordinary = answered.filter(purpose=Job.Purpose.LABELLING, phase=False)
    if newest := None if jobs else ordinary.last() or answered.last():
        jobs = [newest]
    if not jobs:
        return None
    names = question_names(jobs)
    name = asked["question"] or names[0]
    if name not in names:
        raise BadInput(f"These jobs have no question {name!r:.60}. They have: {', '.join(names)}.")
    merge = dict(zip(asked["merge"], asked["into"], strict=True))
    without, drop = sorted(set(asked["without"])), sorted(set(asked["drop"]))
    return Selection([job.pk for job in jobs], name, without, asked["without_spam"], merge, drop)


def question_names(jobs: Sequence[Job]) -> list[str]:
    return list(dict.fromkeys(question["name"] for job in jobs for question in job.template.questions))


def shared_question(jobs: Sequence[Job], name: str) -> tuple[Question, list[Job]]:
    """The question of this name with the options of all these jobs, and the jobs that ask it."""
    asked = {job: question for job in jobs for question in job.template.questions if question["name"] == name}
    first = next(iter(asked.values()))
    asked = {job: question for job, question in asked.items() if question["kind"] == first["kind"]}
    question = dict(first)
    if "options" in first:
        question["options"] = list(dict.fromkeys(option for each in asked.values() for option in each["options"]))
        question["many"] = any(each.get("many") for each in asked.values())
    return question, list(asked)
