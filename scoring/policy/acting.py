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


def apply_policy(task: Task, workers: list[int]) -> None:
    """Scoring many workers together takes little longer than scoring one, so the policy keeps up with any crowd."""
    while workers:
        workers = [*workers[CHUNK:], *_judge(task.project_id, workers[:CHUNK])]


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


def _judge(project_id: int, worker_ids: list[int]) -> list[int]:
    """Returns those for whom something that bears on the verdict changed while it was being reached."""
    grounds, some = _grounds(project_id), Worker.objects.filter(pk__in=worker_ids).order_by("pk")
    project, digest = grounds[:2]
    decided, rules = pasts(some), rules_of(project)
    workers = list(project.workers.filter(pk__in=worker_ids))
    answers = load_evidence(project, only=worker_ids).replay(rules.settings)
    case = Case(workers, answers[answers["worker_id"].isin(worker_ids)], rules, decided, _suspicions(digest, decided))
    pausable = {
        worker.pk
        for worker in workers
        if case.overall.get(worker.pk, Reading()).action == "pause"
        and has_earned_pause(worker, answers[answers["worker_id"] == worker.pk], rules, decided.get(worker.pk, Past()))
    }
    verdicts = case.verdicts(pausable)
    with transaction.atomic():
        locked = list(some.select_for_update(no_key=True))
        if _grounds(project_id) != grounds:
            return worker_ids
        now = pasts(some)
        stale = [worker for worker in worker_ids if now.get(worker) != decided.get(worker)]
        _write([each for each in locked if each.pk not in stale and verdicts[each.pk].changes(each)], verdicts)
    return stale


def _grounds(project_id: int) -> tuple[Project, Run | None, dict, int]:
    project = Project.objects.get(pk=project_id)
    return project, latest(DIGEST, project), project.policy, project.benchmarks.count()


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
