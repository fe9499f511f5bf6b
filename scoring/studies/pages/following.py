"""How a study or a coaching is going."""

import io
from collections import Counter

import django_tables2 as tables
import pandas as pd
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from annotations.access import project_page
from annotations.api.base import link
from annotations.jobs import labelling_jobs
from annotations.kinds.labelled import labels_as_text
from annotations.models import Role, Worker
from annotations.models.people import pseudonym_of
from annotations.spreadsheet import write_csv
from frontend.tables import Count, Score, Table, Time, configure
from scoring import results
from scoring.studies import report
from scoring.studies.api.coaching import CoachingSerializer
from scoring.studies.api.studies import ParticipantSerializer, StudySerializer
from scoring.studies.lessons import lessons
from scoring.studies.participation import PHASES, PLACES, phases_of

WORKER_LINK = ("worker", [tables.A("project_id"), tables.A("worker")])
COLUMNS = [name for name in ParticipantSerializer().fields if name != "survey"]


class ParticipantTable(Table):
    name = tables.Column("Participant", linkify=WORKER_LINK)
    phase = tables.TemplateColumn(template_name="studies/place.html", order_by=("step", "done"), verbose_name="Where")
    first_f1 = Score("First round", "The mean F1 of their answers so far.")
    practice_percent = Count("Practice, %", "The score of their best try.")
    second_f1 = Score("Second round", "The mean F1 of their answers so far.")
    change = Score("Change", "The second round's F1 less the first's, once they have finished.")
    last_answer = Time()
    act = tables.TemplateColumn(template_name="studies/act.html", orderable=False, verbose_name="Actions")

    def render_change(self, value: float) -> str:
        return f"{value:+.2f}"


class LearnerTable(Table):
    name = tables.Column("Worker", linkify=WORKER_LINK)
    state = tables.Column()
    percents = tables.Column("Tries", order_by="best", empty_values=((),))
    act = tables.TemplateColumn(template_name="studies/act.html", orderable=False, verbose_name="Actions")

    def render_state(self, value: str, record: dict) -> str:
        return "Let through" if record["waived"] else "Not started" if value == "new" else value.capitalize()

    def render_percents(self, value: tuple[int, ...]) -> str:
        return ", ".join(f"{percent}%" for percent in value)


@project_page(Role.RESEARCHER)
def study(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.studies, pk=pk)
    rows, phases = report.participants(found), phases_of(found)
    table = pd.DataFrame(rows, columns=COLUMNS).assign(project_id=found.project_id)
    table = table.sort_values("last_answer", ascending=False, kind="stable")
    table = table.assign(phase=table["place"].map(PLACES), step=table["place"].map(list(PLACES).index))
    needs = {
        "first_f1": {"first_round"},
        "practice_percent": {"coaching"},
        "second_f1": {"second_round"},
        "change": {"first_round", "second_round"},
    }
    hidden = [column for column, needed in needs.items() if not needed <= set(phases)]
    counts = Counter(row["place"] for row in rows)
    context = {
        "study": found,
        "coaching": found.coaching,
        "places": [(label, counts[place]) for place, label in PLACES.items() if place in phases or place not in PHASES],
        "table": len(rows) and configure(request, ParticipantTable, table, ["name", "phase"], exclude=hidden),
        "survey": report.survey_counts(found, rows),
        "survey_is_fixed": found.survey and found.survey.judgments.exists(),
        "answered": any(row["last_answer"] for row in rows),
        "form": StudySerializer(found),
        "address": link(request, "take-part", found.project_id, found.pk),
        "freshness": results.freshness(member.project, results.scores_run(member.project)),
    }
    return TemplateResponse(request, "studies/study.html", context)


@project_page(Role.RESEARCHER)
def participants_csv(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.studies, pk=pk)
    rows = report.participants(found)
    table = pd.DataFrame(rows, columns=COLUMNS).convert_dtypes()
    table["name"] = table["worker"].map(pseudonym_of)
    for question in found.survey.template.questions if found.survey else ():
        answers = [row["survey"].get(question["name"]) for row in rows]
        table[question["name"]] = [(answer and labels_as_text(answer)) or None for answer in answers]
    write_csv(table, text := io.StringIO())
    saved = {"Content-Disposition": f'attachment; filename="study-{found.pk}-participants.csv"'}
    return HttpResponse(text.getvalue(), "text/csv; charset=utf-8", headers=saved)


@project_page(Role.RESEARCHER)
def coaching(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.coachings, pk=pk)
    rows = pd.DataFrame(report.learners(found)).assign(project_id=found.project_id)
    context = {
        "coaching": found,
        "table": len(rows) and configure(request, LearnerTable, rows, ["name", "state"]),
        "form": CoachingSerializer(found),
        "units": found.units.select_related("channel").defer("readings").order_by("pk"),
        "requirements": found.requirements.select_related("job"),
        "jobs": labelling_jobs(member.project).filter(gated=False).order_by("pk"),
        "lessons": lessons() if found.lessons else [],
    }
    return TemplateResponse(request, "studies/coaching.html", context)
