"""What an expert can do about a unit: pin its gold, settle it, or send an answer back."""

from typing import Any

from django.db import transaction

from annotations import benchmarks, judgments
from annotations.errors import BadInput, Conflict, NotAllowed
from annotations.kinds import clean_answers
from annotations.models import Activity, Benchmark, Job, Judgment, Template, Unit, Worker
from annotations.tasks import request_run
from scoring.models import Settlement


@transaction.atomic
def pin(by: Worker, template: Template, unit: Unit, answers: Any) -> Benchmark:
    """Make these answers the unit's gold, and the unit a benchmark if it is none yet."""
    _check_standing(by)
    cleaned = clean_answers(template.questions, answers, unit.length)
    # A ruling outranks gold as a label, so an older one would hide this pin from the exports.
    rulings = Settlement.objects.filter(job__template=template, unit=unit).select_related("job").order_by("pk")
    for ruling in {each.job_id: each for each in rulings}.values():
        if ruling.answers is not None:
            settle(by, ruling.job, unit, None, "Replaced by pinned gold.")
    return benchmarks.mark(by, template, [unit], pinned=cleaned)[0]


def unpin(by: Worker, benchmark: Benchmark) -> None:
    """The unit stays a benchmark, and its gold is the experts' majority again."""
    _check_standing(by)
    benchmarks.mark(by, benchmark.template, [benchmark.unit], pinned=None)


@transaction.atomic
def settle(by: Worker, job: Job, unit: Unit, answers: Any, comment: str = "") -> Settlement:
    """Make these answers the unit's label in this job. None withdraws the ruling."""
    _check_standing(by)
    if not job.slots.filter(unit=unit).exists():
        raise BadInput(f"{unit} is not one of the units of “{job}”.")
    cleaned = None if answers is None else clean_answers(job.template.questions, answers, unit.length)
    verb = "withdraw a ruling" if answers is None else "settle a unit"
    activity = Activity.objects.create(project=by.project, verb=verb, agent=by)
    request_run(job.project_id)
    return Settlement.objects.create(job=job, unit=unit, answers=cleaned, comment=comment, activity=activity)


@transaction.atomic
def send_back(by: Worker, judgment: Judgment, comment: str) -> None:
    _check_standing(by)
    if not judgment.current:
        raise Conflict("This answer has been corrected meanwhile. Reload the page to see the new one.")
    if judgment.worker.is_stopped:
        raise Conflict(f"{judgment.worker.name} is {judgment.worker.standing}, and cannot answer again.")
    tests = Benchmark.objects.filter(template=judgment.job.template_id, unit=judgment.unit_id, current=True)
    if not judgment.as_expert and tests.exists():
        raise Conflict("This unit is a benchmark, and a comment would give that away. Only experts get theirs back.")
    if judgment.job.phase:
        raise Conflict("Answers in a study's round stay as they were given.")
    judgments.send_back(judgment, comment)
    Activity.objects.create(
        project=by.project,
        verb="send an answer back",
        agent=by,
        parameters={"comment": comment},
        inputs={"judgment": judgment.pk},
    )


def _check_standing(by: Worker) -> None:
    if by.is_stopped:
        raise NotAllowed("Your work in this project is paused until an admin has looked at it.")
