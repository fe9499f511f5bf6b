"""A worker's home in a project.

It counts the worker's own answers only. What is left of a job would fall with every unit but a benchmark.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.jobs import offered_to
from annotations.models import Assignment, Role, Worker
from scoring.badges import standings
from scoring.badges.rules import FEWEST
from scoring.studies import participation, practice

TOP = 10


@project_page(Role.ANNOTATOR)
def my_work(request: HttpRequest, member: Worker) -> HttpResponse:
    project = member.project
    coachings = {each.pk: (each, practice.practice_of(each, member)) for each in practice.open_to(member)}
    returned = member.assignments.filter(state=Assignment.State.RETURNED, job__in=offered_to(member))
    board = standings.leaderboard(project, member)
    context = {
        "studies": [(each, participation.position_of(each, member)) for each in participation.open_to(member)],
        "coachings": [coachings[pk] for pk in sorted(coachings)],
        "jobs": _jobs(member, {pk for pk, (_, own) in coachings.items() if own.state == "passed"}),
        "returned": returned.select_related("job", "unit__channel").defer("unit__readings").order_by("created"),
        "achievements": standings.achievements(member),
        "has_benchmarks": project.benchmarks.filter(current=True, practice=False).count() >= FEWEST,
        "board": [row for place, row in enumerate(board) if place < TOP or row["you"]],
    }
    return TemplateResponse(request, "scoring/my_work.html", context)


def _jobs(member: Worker, passed: set[int]) -> list[dict[str, Any]]:
    offered = set(offered_to(member).values_list("pk", flat=True))
    done = dict(member.enrolments.values_list("job", "done"))
    rows = []
    for job in practice.own_jobs(member).select_related("requirement__coaching"):
        barred = job.pk not in offered and not member.can_review and job.requirement.coaching_id not in passed
        rows.append({"job": job, "done": done.get(job.pk, 0), "barred": barred})
    return rows
