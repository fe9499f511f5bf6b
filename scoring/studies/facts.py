"""What dashboards and experiments need to know of studies and badges. Survey answers are for researchers only."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from annotations.models import Judgment, Project, Worker
from scoring.badges.rules import awards
from scoring.models import Block


@dataclass(frozen=True)
class StudyJobs:
    """A study's job ids. A phase that was left out has none."""

    id: int
    name: str
    first_round: int | None
    coaching: tuple[int, ...]
    """One practice job per try, the first try first."""
    second_round: int | None


@dataclass(frozen=True)
class SurveyAnswer:
    study: int
    worker: int
    question: str
    """Its name, which differs within one study."""
    prompt: str
    kind: str
    """`choice` or `tags`."""
    options: tuple[str, ...]
    """In the survey's order; none for `tags`."""
    answer: tuple[str, ...]


@dataclass(frozen=True)
class EarnedBadge:
    worker: int
    name: str
    earned: datetime
    """When the answer that earned it was given."""


def study_jobs(project: Project) -> list[StudyJobs]:
    return [
        StudyJobs(
            study.pk,
            study.name,
            study.first_round_id,
            tuple(each.job_id for each in study.coaching.tries.all()) if study.coaching else (),
            study.second_round_id,
        )
        for study in project.studies.prefetch_related("coaching__tries").order_by("pk")
    ]


def survey_answers(project: Project, worker: Worker | None = None) -> list[SurveyAnswer]:
    """Everyone's, or one worker's, in the order of the questions. One that was left unanswered has no entry."""
    answers = []
    for study in project.studies.exclude(survey=None).select_related("survey__template").order_by("pk"):
        assert study.survey
        given = Judgment.objects.filter(job=study.survey, current=True, **{"worker": worker} if worker else {})
        for author, said in given.order_by("worker").values_list("worker", "answers"):
            for question in study.survey.template.questions:
                if (name := question["name"]) in said:
                    asked = (name, question["prompt"], question["kind"], tuple(question.get("options", ())))
                    answers.append(SurveyAnswer(study.pk, author, *asked, tuple(said[name])))
    return answers


def earned_badges(project: Project) -> list[EarnedBadge]:
    blocks = defaultdict(list)
    for block in Block.objects.filter(worker__project=project).order_by("worker", "number"):
        blocks[block.worker_id].append(block)
    return [
        EarnedBadge(worker, award.badge.name, award.earned)
        for worker, own in blocks.items()
        for award in awards(own, ZoneInfo(project.timezone))
        if award.earned
    ]
