"""Acts on the workers' trust: right after each benchmark that they answer, and again after every run.

Both compute without a lock. Before writing they lock the worker and check that what they computed from still holds, so
neither undoes the other's work or a person's.
"""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotations import standing
from annotations.models import Project, Task, Worker
from scoring.arrays import load_evidence
from scoring.methods.policy import Rules, benchmark_chance
from scoring.models import Run
from scoring.policy.history import Past, pasts
from scoring.policy.pausing import has_earned_pause
from scoring.policy.verdicts import Case, Reading, Verdict
from scoring.rules import rules_of
from scoring.runs.digest import TOPIC as DIGEST
from scoring.runs.publishing import latest
from scoring.runs.scores import last_answers

CHUNK = 50
"""Workers locked at a time. Their submissions wait meanwhile."""


def apply_policy(task: Task, worker_id: int) -> None:
    while not _judge(task.project_id, worker_id):
        pass


def review_workers(project: Project, scores: Run) -> None:
    """A run may follow a change of gold or of the rules, which is nobody's own doing, so it never pauses."""
    case = published_case(project, scores, rules_of(project))
    keep_in_step(project, case.rules)
    verdicts = case.verdicts()
    scored = dict(scores.table("workers")[["worker_id", "last_answer"]].itertuples(index=False))
    changed = [worker.pk for worker in case.workers if verdicts[worker.pk].changes(worker)]
    for first in range(0, len(changed), CHUNK):
        with transaction.atomic():
            some = project.workers.filter(pk__in=changed[first : first + CHUNK])
            locked = list(some.select_for_update(no_key=True).order_by("pk"))
            answered, decided = last_answers(project, some), pasts(some)
            # A newer answer has a task of its own, and a newer decision has asked for another run.
            fresh = [
                worker
                for worker in locked
                if answered.get(worker.pk, 0) == scored.get(worker.pk, 0)
                and decided.get(worker.pk) == case.pasts.get(worker.pk)
            ]
            _write(fresh, verdicts)


def published_case(project: Project, scores: Run, rules: Rules) -> Case:
    # Decisions are read before the workers, so that one made in between shows as a change of the past.
    decided = pasts(project.workers.all())
    workers = list(project.workers.order_by("pk"))
    return Case(workers, scores.table("answers"), rules, decided, _suspicions(latest(DIGEST, project), decided))


def keep_in_step(project: Project, rules: Rules) -> None:
    """Tell the dispatcher how often to test someone of whom nothing is known."""
    chance = benchmark_chance(None, 0, rules)
    if chance != project.newcomer_benchmark_chance:
        Project.objects.filter(pk=project.pk, policy=project.policy).update(newcomer_benchmark_chance=chance)


def _judge(project_id: int, worker_id: int) -> bool:
    """False if something that bears on the verdict changed while it was being reached."""
    grounds = _grounds(project_id, worker_id)
    project, digest, past = grounds[:3]
    worker, rules, decided = project.workers.get(pk=worker_id), rules_of(project), {worker_id: past}
    answers = load_evidence(project, only=worker).assess(rules.settings).answers
    answers = answers[answers["worker_id"] == worker_id]
    case = Case([worker], answers, rules, decided, _suspicions(digest, decided))
    failing = case.overall.get(worker_id, Reading()).action == "pause"
    verdicts = case.verdicts(pausable={worker_id} if failing and has_earned_pause(worker, answers, rules, past) else ())
    with transaction.atomic():
        locked = Worker.objects.select_for_update(no_key=True).get(pk=worker_id)
        if _grounds(project_id, worker_id) != grounds:
            return False
        _write([locked] * verdicts[worker_id].changes(locked), verdicts)
    return True


def _grounds(project_id: int, worker_id: int) -> tuple[Project, Run | None, Past, dict, int]:
    project = Project.objects.get(pk=project_id)
    past = pasts(project.workers.filter(pk=worker_id)).get(worker_id, Past())
    return project, latest(DIGEST, project), past, project.policy, project.benchmarks.count()


def _suspicions(digest: Run | None, decided: Mapping[int, Past]) -> dict[tuple[int, str], str]:
    """What a run found before a person's latest decision is left out."""
    rows = digest.table("suspicions").itertuples(index=False) if digest else []
    return {
        (worker, kind): text for worker, kind, text, since in rows if since >= decided.get(worker, Past()).looked_at
    }


def _write(workers: Sequence[Worker], verdicts: Mapping[int, Verdict]) -> None:
    for worker in workers:
        verdict = verdicts[worker.pk]
        if verdict.standing != worker.standing:
            standing.decide([worker], None, standing=verdict.standing, reason=verdict.reason)
        Worker.objects.filter(pk=worker.pk).update(
            flag=verdict.flag, benchmark_chance=verdict.benchmark_chance, unproven=verdict.unproven
        )
