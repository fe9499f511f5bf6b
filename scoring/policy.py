"""Acts on the workers' trust: right after each benchmark that they answer, and again after every run."""

import pandas as pd
from django.db import transaction

from annotations import standing
from annotations.models import Project, Role, Standing, Task, Worker
from scoring.arrays import load_evidence
from scoring.methods import policy
from scoring.models import Run
from scoring.rules import rules_of


def apply_policy(task: Task, worker_id: int) -> None:
    worker, rules = task.project.workers.get(pk=worker_id), rules_of(task.project)
    answers = load_evidence(task.project, only=worker).assess(rules.settings).answers
    _act_on(task.project, [worker], answers[answers["worker_id"] == worker_id], may_pause=True)


def review_workers(project: Project, scores: Run) -> None:
    """A run may follow a change of gold or of the rules, which is nobody's own doing, so it never pauses."""
    _act_on(project, list(project.workers.all()), scores.table("answers"), may_pause=False)


def _act_on(project: Project, workers: list[Worker], answers: pd.DataFrame, may_pause: bool) -> None:
    rules = rules_of(project)
    decisions = policy.decide_all(answers.assign(worker=answers["worker_id"]), rules, may_pause=may_pause)
    last = answers[answers["evidence"] > 0].groupby("worker_id")[["trust", "evidence"]].last()
    for worker in workers:
        trust, evidence = last.loc[worker.pk] if worker.pk in last.index else (None, 0)
        decision = decisions.get(worker.pk, policy.Decision("nothing", ""))
        derived = {
            "benchmark_chance": round(policy.benchmark_chance(trust, evidence, rules), 3) if evidence else None,
            "unproven": bool(evidence < rules.min_evidence),
            "flag": decision.reason if decision.action in ("flag", "pause") and not worker.is_stopped else "",
        }
        if any(getattr(worker, name) != value for name, value in derived.items()):
            Worker.objects.filter(pk=worker.pk).update(**derived)
        if worker.role == Role.ANNOTATOR and decision.action in ("pause", "trust"):
            _set_standing(worker, decision)


def _set_standing(worker: Worker, decision: policy.Decision) -> None:
    wanted = Standing.PAUSED if decision.action == "pause" else Standing.TRUSTED
    if worker.standing == wanted:
        return
    with transaction.atomic():
        # An admin may have decided while the scores were being computed.
        if not Worker.objects.select_for_update(no_key=True).get(pk=worker.pk).is_stopped:
            standing.decide([worker], None, standing=wanted, reason=decision.reason)
