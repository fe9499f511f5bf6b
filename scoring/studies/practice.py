"""Where a worker stands in a coaching, and how they go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations import jobs
from annotations.dispatch import lock
from annotations.errors import Conflict
from annotations.models import Job, Worker
from scoring.models import Coaching, Learner
from scoring.studies import coaching as coachings
from scoring.studies.marking import practice_scores
from scoring.studies.phases import Headway

State = Literal["new", "practising", "may retry", "out of tries", "passed"]


@dataclass(frozen=True)
class Practice:
    state: State
    percents: tuple[int, ...] = ()
    """The score of each finished try."""
    job: int | None = None
    """That of the latest try."""
    done: int = 0
    total: int = 0
    waived: bool = False

    @property
    def best(self) -> int | None:
        return max(self.percents, default=None)


def open_to(worker: Worker) -> QuerySet[Coaching]:
    """A study's coaching is reached through the study, when its turn has come."""
    found = worker.project.coachings.filter(study=None).order_by("pk")
    return found.filter(requirements__job=worker.only_job_id) if worker.only_job_id else found


def own_jobs(worker: Worker) -> QuerySet[Job]:
    """The ordinary jobs that the worker may do, now or after coaching."""
    theirs = Q(pk=worker.only_job_id) if worker.only_job_id else Q(for_members=True)
    reachable = Q(pk__in=jobs.offered_to(worker)) | Q(theirs, requirement__isnull=False)
    return worker.project.jobs.filter(reachable, phase=False).order_by("pk")


def practices(coaching: Coaching, workers: Sequence[Worker]) -> dict[int, Practice]:
    only = workers[0] if len(workers) == 1 else None
    tries = list(coaching.tries.values_list("job", flat=True))
    headway = Headway(tries, only)
    learners = {each.worker_id: each for each in coaching.learners.filter(**{"worker": only} if only else {})}

    @cache
    def marks() -> dict[tuple[int, int], dict[str, Any]]:
        scores = practice_scores(coaching.project, only).groupby(["job_id", "worker_id"])["score"]
        return scores.agg(["sum", "size"]).to_dict("index")

    def practice(worker: int) -> Practice:
        if worker not in learners:
            return Practice("new")
        begun = [job for job in tries if (job, worker) in headway.admitted]
        finished = [(job, worker) for job in begun if headway.is_finished(job, worker)]
        told = learners[worker].percents
        percents = (*told, *(_percent(headway.skipped[key], **marks().get(key, {})) for key in finished[len(told) :]))
        state = _state(coaching, learners[worker], percents, len(begun))
        job = begun[-1] if begun else 0
        done, waived = headway.handled[job, worker], learners[worker].waiver_id is not None
        return Practice(state, percents, job or None, done, headway.size[job], waived)

    return {worker.pk: practice(worker.pk) for worker in workers}


def practice_of(coaching: Coaching, worker: Worker) -> Practice:
    return practices(coaching, [worker])[worker.pk]


def record(coaching: Coaching, worker: Worker, practice: Practice) -> None:
    """Keep the scores that the worker is about to be told, and a pass, whatever becomes of the gold."""
    coaching.learners.filter(worker=worker).update(percents=practice.percents)
    if practice.state == "passed":
        coachings.let_through(coaching, worker)


@transaction.atomic
def proceed(coaching: Coaching, worker: Worker) -> int | None:
    """Go on from the lessons or from a try. Returns the id of the job to practise in, or None on passing."""
    lock(worker)
    Learner.objects.get_or_create(coaching=coaching, worker=worker)
    practice = practice_of(coaching, worker)
    record(coaching, worker, practice)
    if practice.state == "passed":
        return None
    if practice.state == "out of tries":
        raise Conflict("You have used all your tries. A researcher can allow more.")
    job = coachings.try_job(coaching, len(practice.percents) + 1)
    jobs.admit(job, worker)
    return job.pk


def _percent(skipped: int, sum: float = 0, size: int = 0) -> int:
    """A try whose units have all lost their gold holds nobody back."""
    return round(100 * sum / (size + skipped)) if size + skipped else 100


def _state(coaching: Coaching, learner: Learner, percents: Sequence[int], begun: int) -> State:
    if learner.passed or any(percent >= (coaching.pass_percent or 0) for percent in percents):
        return "passed"
    if not begun:
        return "new" if coaching.tries.exists() else "passed"
    if begun > len(percents):
        return "practising"
    return "may retry" if begun < coaching.most_tries else "out of tries"
