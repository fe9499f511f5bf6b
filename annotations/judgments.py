"""What a worker does with an assignment: answer it, correct the answer, or skip it."""

from dataclasses import dataclass
from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from annotations import prepared
from annotations.dispatch import lock, take_place
from annotations.errors import Conflict, NotAllowed
from annotations.kinds import clean_answers
from annotations.models import Assignment, Benchmark, Enrolment, Job, Judgment, Role, Slot, Standing, Worker
from annotations.tasks import request_policy, request_run

State = Assignment.State
Outcome = Literal["counted", "repeated", "late"]
ANSWERED = (State.SUBMITTED, State.RETURNED)
RUN_DELAY = 1.0
"""Seconds that a run waits for more judgments."""
MESSAGES = {
    "counted": "",
    "repeated": "This answer had already arrived. It counts once.",
    "late": "Your lease had run out and the unit went to others. Your answer is kept, but it does not count.",
}


@dataclass(frozen=True)
class Receipt:
    outcome: Outcome
    judgment: Judgment

    @property
    def message(self) -> str:
        return MESSAGES[self.outcome]


@transaction.atomic
def submit(
    assignment: Assignment, key: UUID, answers: Any, telemetry: dict[str, Any] | None = None, correction: bool = False
) -> Receipt:
    job, worker = assignment.job, lock(assignment.worker)
    answers = clean_answers(job.template.questions, answers, assignment.unit.length)
    for earlier in _with_key(worker.pk, key):
        if (earlier.assignment_id, earlier.answers) != (assignment.pk, answers):
            raise Conflict("This key came with another answer before. Give each submission a new key.")
        return Receipt("repeated", earlier)
    if worker.standing == Standing.PAUSED:
        raise NotAllowed("Your work in this project is paused until an admin has looked at it.")

    judgment = Judgment(
        job=job,
        unit_id=assignment.unit_id,
        worker=worker,
        assignment=assignment,
        key=key,
        answers=answers,
        as_expert=worker.role == Role.EXPERT,
        hidden=assignment.hidden,
        suggested=assignment.suggestion is not None,
        **(telemetry or {}),
    )
    [state] = _locked_state(assignment.pk)
    if state in ANSWERED:
        _supersede(judgment, correction or state == State.RETURNED)
    elif state == State.SKIPPED:
        raise Conflict("You skipped this unit, so it has gone to others.")
    elif state == State.LEASED or take_place(assignment):
        if not assignment.hidden:  # Benchmarks count toward no quota.
            _count_for_unit(job.pk, assignment.unit_id)
        _count_for_worker(job.pk, worker.pk, assignment.pk)
    else:
        judgment.late, judgment.current = True, False
    prepared.insert(judgment)
    _close(assignment.pk, State.LAPSED if judgment.late else State.SUBMITTED, "", False)
    if judgment.late:
        return Receipt("late", judgment)

    if assignment.hidden or _benchmark(job.template_id, judgment.unit_id):
        request_policy(job.project_id, worker.pk)
    request_run(job.project_id, delay=RUN_DELAY)
    return Receipt("counted", judgment)


@transaction.atomic
def skip(assignment: Assignment, reason: str = "", bad_data: bool = False) -> None:
    """The unit goes to others, and never comes back to this worker."""
    lock(assignment.worker)
    [state] = _locked_state(assignment.pk)
    if state in ANSWERED:
        raise Conflict("You have answered this unit already, so it cannot be skipped.")
    if state == State.LEASED and not assignment.hidden:
        Slot.objects.filter(job=assignment.job_id, unit=assignment.unit_id).update(taken=F("taken") - 1)
    _close(assignment.pk, State.SKIPPED, reason, bad_data)


def send_back(judgment: Judgment, comment: str) -> None:
    """Ask the worker to look again. Their answer counts until they correct it."""
    assignment = Assignment.objects.filter(judgments=judgment, state__in=ANSWERED)
    if not assignment.update(state=State.RETURNED, comment=comment):
        raise Conflict("Only an answer that was given here, and counts, can be sent back.")


def gold_shown() -> QuerySet[Assignment]:
    """The assignments whose worker may see the unit's gold."""
    return Assignment.objects.filter(job__purpose=Job.Purpose.PRACTICE, state__in=ANSWERED, hidden=False)


def own_assignment(worker: Worker, pk: UUID) -> Assignment | None:
    for assignment in _assignment(worker.pk, pk):
        assignment.worker = worker
        return assignment
    return None


def _supersede(judgment: Judgment, is_correction: bool) -> None:
    if not is_correction:
        raise Conflict("You have answered this unit already. To change the answer, send it as a correction.")
    job, worker = judgment.job, judgment.worker
    if job.gated and not job.enrolments.filter(worker=worker, admitted=True).exists():
        raise Conflict("This job is closed to you now, so its answers cannot be changed.")
    assert judgment.assignment
    if gold_shown().filter(worker=worker, unit=judgment.unit_id, created__gte=judgment.assignment.created).exists():
        raise Conflict("An answer cannot be changed once the unit's gold has been shown in practice.")
    judgment.supersedes = Judgment.objects.get(assignment=judgment.assignment, current=True)
    Judgment.objects.filter(pk=judgment.supersedes.pk).update(current=False)


@prepared.select
def _assignment(worker: int, pk: UUID) -> QuerySet[Assignment]:
    return (
        Assignment.objects.filter(worker=worker, pk=pk).select_related("job__template", "unit").defer("unit__readings")
    )


@prepared.select
def _with_key(worker: int, key: UUID) -> QuerySet[Judgment]:
    return Judgment.objects.filter(worker=worker, key=key)


@prepared.select
def _benchmark(template: int, unit: int) -> QuerySet:
    return Benchmark.objects.filter(template=template, unit=unit).values_list("pk")[:1]


@prepared.select
def _locked_state(assignment: UUID) -> QuerySet[Assignment, str]:
    return Assignment.objects.select_for_update(no_key=True).filter(pk=assignment).values_list("state", flat=True)


@prepared.update
def _close(assignment: UUID, state: str, comment: str, bad_data: bool) -> prepared.Change:
    values = {"state": state, "expires_at": None, "comment": comment, "bad_data": bad_data}
    return Assignment.objects.filter(pk=assignment), values


@prepared.update
def _count_for_unit(job: int, unit: int) -> prepared.Change:
    return Slot.objects.filter(job=job, unit=unit), {"done": F("done") + 1}


@prepared.update
def _count_for_worker(job: int, worker: int, latest: UUID) -> prepared.Change:
    return Enrolment.objects.filter(job=job, worker=worker), {"done": F("done") + 1, "latest": latest}
