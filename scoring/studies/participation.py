"""Where each participant is in a study, how they go on, and how they leave."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from annotations import jobs
from annotations.dispatch import lock
from annotations.errors import Conflict
from annotations.judgments import ANSWERED
from annotations.models import Activity, Assignment, Job, Judgment, Slot, Worker
from annotations.slots import recount
from annotations.tasks import request_run
from scoring.models import Consent, Learner, Study
from scoring.studies import practice as practising
from scoring.studies.phases import Headway
from scoring.studies.practice import Practice
from scoring.studies.setup import job_ids

Answer = Consent.Answer
PHASES = {"survey": "Survey", "first_round": "First round", "coaching": "Coaching", "second_round": "Second round"}
PLACES = {"invited": "Not started", **PHASES, "finished": "Finished", "declined": "Declined", "withdrawn": "Withdrawn"}


@dataclass(frozen=True)
class Position:
    place: str
    """One of PLACES."""
    job: int | None = None
    """The job in which they can work right now."""
    done: int = 0
    total: int = 0
    practice: Practice | None = None

    @property
    def label(self) -> str:
        return PLACES[self.place]

    @property
    def can_go_on(self) -> bool:
        stuck = self.practice is not None and self.practice.state == "out of tries"
        return self.place in ("invited", *PHASES) and not stuck


def open_to(worker: Worker) -> QuerySet[Study]:
    """Someone who came from an outside platform for one job is in no study."""
    return Study.objects.none() if worker.only_job_id else worker.project.studies.order_by("pk")


def phases_of(study: Study) -> list[str]:
    return [phase for phase in PHASES if getattr(study, f"{phase}_id")]


def positions(study: Study, workers: Sequence[Worker]) -> dict[int, Position]:
    only = workers[0] if len(workers) == 1 else None
    consents = study.consents.filter(**{"worker": only} if only else {})
    answers = dict(consents.order_by("pk").values_list("worker", "answer"))
    headway = Headway(job_ids(study), only)
    practices = practising.practices(study.coaching, workers) if study.coaching else {}

    def position(worker: int) -> Position:
        if answers.get(worker) != Answer.AGREED:
            return Position(answers.get(worker, "invited"))
        practice = practices.get(worker)
        for phase in phases_of(study):
            if practice and phase == "coaching":
                job, over = practice.job or 0, practice.state == "passed"
            else:
                job = getattr(study, f"{phase}_id")
                over = headway.is_finished(job, worker)
            if not over:
                at_work = headway.admitted.get((job, worker)) and not headway.is_finished(job, worker)
                done, total = headway.handled[job, worker], headway.size[job]
                return Position(phase, job if at_work else None, done, total, practice)
        return Position("finished", practice=practice)

    return {worker.pk: position(worker.pk) for worker in workers}


def position_of(study: Study, worker: Worker) -> Position:
    return positions(study, [worker])[worker.pk]


@transaction.atomic
def arrive(study: Study, worker: Worker) -> Position:
    """The worker's position, with the phases behind it closed: what comes next must not change earlier answers."""
    lock(worker)
    position = position_of(study, worker)
    if study.coaching and position.practice:
        practising.record(study.coaching, worker, position.practice)
    others = worker.enrolments.filter(job__in=job_ids(study), admitted=True).exclude(job=position.job or 0)
    others.update(admitted=False)
    return position


@transaction.atomic
def proceed(study: Study, worker: Worker) -> Position:
    """Open the next thing to do. Without a consent phase, this is also how one joins."""
    if study.state != Job.State.OPEN:
        raise Conflict("This study is paused. Please come back later.")
    position = arrive(study, worker)
    if position.place == "invited" and not study.consent:
        position = answer(study, worker, Answer.AGREED)
        if position.place == "coaching":  # Its lessons have yet to be read.
            return position
    if position.place not in (*PHASES, "finished"):
        raise Conflict("Agree to take part first.")
    if study.coaching and position.place == "coaching":
        practising.proceed(study.coaching, worker)
        position = position_of(study, worker)
    if position.place in PHASES and position.place != "coaching":
        jobs.admit(getattr(study, position.place), worker)
    return position_of(study, worker)


@transaction.atomic
def answer(study: Study, worker: Worker, word: str, by: Worker | None = None) -> Position:
    """Whoever declines keeps their answers and may come back. Withdrawing erases them, and is final."""
    Worker.objects.select_for_update(no_key=True).get(pk=worker.pk)
    latest = study.consents.filter(worker=worker).order_by("pk").last()
    if latest and latest.answer == Answer.WITHDRAWN and word != Answer.WITHDRAWN:
        raise Conflict("You have withdrawn from this study and your answers are erased, so you cannot join it again.")
    if not latest or latest.answer != word:
        Consent.objects.create(study=study, worker=worker, answer=word, text=study.consent)
        if word != Answer.AGREED:
            worker.enrolments.filter(job__in=job_ids(study)).update(admitted=False)
        if word == Answer.WITHDRAWN:
            _erase(study, worker, by or worker)
    return position_of(study, worker)


def _erase(study: Study, worker: Worker, by: Worker) -> None:
    """The one place where judgments go. Assignments stay, as the record of which gold the worker has been shown."""
    jobs = job_ids(study)
    Judgment.objects.filter(worker=worker, job__in=jobs).delete()
    assignments = Assignment.objects.filter(worker=worker, job__in=jobs)
    assignments.exclude(state__in=ANSWERED).update(state=Assignment.State.SKIPPED)
    assignments.update(expires_at=None, comment="", bad_data=False)
    worker.enrolments.filter(job__in=jobs).update(done=0)
    Learner.objects.filter(coaching__study=study, worker=worker).delete()
    recount(Slot.objects.filter(job__in=jobs))
    inputs = {"study": study.pk, "worker": worker.pk}
    Activity.objects.create(project=study.project, verb="erase a participant's answers", agent=by, inputs=inputs)
    # Runs tell their inputs apart by counting, which is sound only while facts are added.
    study.project.runs.update(fingerprint="")
    request_run(study.project_id)
