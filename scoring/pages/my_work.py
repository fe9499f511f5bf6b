"""A worker's home in a project.

It counts the worker's own answers only. What is left of a job would fall with every unit but a benchmark.
"""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.jobs import labelling_jobs, offered_to
from annotations.models import Assignment, Role, Worker
from scoring.badges import standings
from scoring.badges.rules import FEWEST
from scoring.studies.participation import position_of
from scoring.studies.practice import practice_of

TOP = 10


@project_page(Role.ANNOTATOR)
def my_work(request: HttpRequest, member: Worker) -> HttpResponse:
    project = member.project
    coachings = {each.pk: (each, practice_of(each, member)) for each in project.coachings.filter(study=None)}
    returned = member.assignments.filter(state=Assignment.State.RETURNED, job__in=offered_to(member))
    board = standings.leaderboard(project, member)
    context = {
        "studies": [(each, position_of(each, member)) for each in project.studies.order_by("pk")],
        "coachings": [coachings[pk] for pk in sorted(coachings)],
        "jobs": _jobs(member, {pk for pk, (_, practice) in coachings.items() if practice.state == "passed"}),
        "returned": returned.select_related("job", "unit__channel").defer("unit__readings").order_by("created"),
        "achievements": standings.achievements(member),
        "has_benchmarks": project.benchmarks.filter(current=True, practice=False).count() >= FEWEST,
        "board": [row for place, row in enumerate(board) if place < TOP or row["you"]],
    }
    return TemplateResponse(request, "scoring/my_work.html", context)


def _jobs(member: Worker, passed: set[int]) -> list[dict[str, Any]]:
    offered = set(offered_to(member).values_list("pk", flat=True))
    listed = labelling_jobs(member.project).filter(Q(pk__in=offered) | Q(requirement__isnull=False), phase=False)
    done = dict(member.enrolments.values_list("job", "done"))
    rows = []
    for job in listed.select_related("requirement__coaching").order_by("pk"):
        barred = job.pk not in offered and not member.can_review and job.requirement.coaching_id not in passed
        rows.append({"job": job, "done": done.get(job.pk, 0), "barred": barred})
    return rows
