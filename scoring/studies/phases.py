"""Jobs that are a phase of a study or of coaching: gated, and answered in full by everyone who is admitted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from annotations import jobs
from annotations.errors import Conflict
from annotations.judgments import ANSWERED
from annotations.models import Activity, Assignment, Batch, Enrolment, Job, Judgment, Slot, Template, Worker

SETTINGS: dict[str, Any] = {"phase": True, "gated": True, "judgments_per_unit": None, "mix_benchmarks": False}


def create_phase(activity: Activity, name: str, template: Template, units: Sequence[int], **settings: Any) -> Job:
    return jobs.create_job(activity, name, template, units, **SETTINGS | settings)


def delete_phases(job_ids: Iterable[int]) -> None:
    phases = Job.objects.filter(pk__in=list(job_ids))
    if Judgment.objects.filter(job__in=phases).exists():
        raise Conflict("Someone has answered already, so this cannot be deleted.")
    batches = list(phases.values_list("batch", flat=True))
    phases.delete()
    Batch.objects.filter(pk__in=batches, jobs=None).delete()


class Headway:
    """How far everyone, or `only` one worker, has come in some jobs. Keys are (job id, worker id)."""

    def __init__(self, job_ids: Sequence[int], only: Worker | None = None) -> None:
        whose: dict[str, Any] = {"job__in": job_ids} | ({"worker": only} if only else {})
        assignments = Assignment.objects.filter(**whose)
        self.size = Counter(dict(Slot.objects.filter(job__in=job_ids).values_list("job").annotate(Count("pk"))))
        self.skipped = _count(assignments.filter(state=Assignment.State.SKIPPED))
        self.handled = _count(assignments.filter(state__in=ANSWERED)) + self.skipped
        enrolments = Enrolment.objects.filter(**whose).values_list("job", "worker", "admitted")
        self.admitted = {(job, worker): admitted for job, worker, admitted in enrolments}
        """Has a key for everyone who ever was."""

    def is_finished(self, job: int, worker: int) -> bool:
        return self.handled[job, worker] >= self.size[job]


def _count(assignments: QuerySet[Assignment]) -> Counter[tuple[int, int]]:
    rows = assignments.values_list("job", "worker").annotate(Count("pk"))
    return Counter({(job, worker): count for job, worker, count in rows})
