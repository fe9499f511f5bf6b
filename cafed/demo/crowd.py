"""Simulated workers, who take their units from the dispatcher and submit them like anyone else."""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotations import judgments
from annotations.curve_template import QUESTION
from annotations.dispatch import next_turn
from annotations.models import Job, Judgment, Project, Role, Unit, User, Worker
from scoring.methods.simulation import Curves, Profile, everyone_answers, paint, telemetry


def add_member(project: Project, name: str, role: str = Role.ANNOTATOR) -> Worker:
    """They have no password: only a one-time link signs them in."""
    user = User.objects.filter(username=name).first() or User.objects.create_user(name)
    return Worker.objects.create(project=project, user=user, name=name, role=role)


@transaction.atomic
def work(job: Job, crowd: dict[Worker, Profile], units: Sequence[Unit], curves: Curves, turns: int, seed: int) -> None:
    """Each worker in turn answers what the dispatcher hands out, `turns` times. `units` are the days of `curves`."""
    people = list(crowd.values())
    unit, worker = everyone_answers(len(curves), len(people))
    answers = paint(curves, people, unit, worker, seed).marks.to_lists(len(unit))
    measures = telemetry(people, worker, curves.difficulty[unit], seed).to_dict("records")
    index = {each.pk: place for place, each in enumerate(units)}
    for _ in range(turns):
        for number, member in enumerate(crowd):
            if assignment := next_turn(job, member).assignment:
                assignment.unit = units[index[assignment.unit_id]]
                row = index[assignment.unit_id] * len(people) + number
                judgments.submit(assignment, uuid.uuid4(), {QUESTION: answers[row]}, measures[row])


def spread_over_days(project: Project, days: int) -> None:
    """Date the simulated judgments as one sitting a day, so that the charts over time have something to show."""
    rows = list(Judgment.objects.filter(job__project=project).order_by("pk").only("worker", "seconds"))
    start, spent = timezone.now() - timedelta(days=days), dict[tuple[int, int], float]()
    # The policy pauses only on answers that came after their gold.
    project.activities.filter(pk__in=project.benchmarks.values("activity")).update(created=start)
    for place, judgment in enumerate(rows):
        sitting = (judgment.worker_id, day := place * days // len(rows))
        spent[sitting] = spent.get(sitting, 0) + (judgment.seconds or 0)
        judgment.created = start + timedelta(days=day, seconds=spent[sitting])
    Judgment.objects.bulk_update(rows, ["created"])
