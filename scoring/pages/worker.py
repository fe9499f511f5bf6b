"""One worker's dashboard."""

from functools import partial
from typing import Any

import django_tables2 as tables
import pandas as pd
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.html import format_html, format_html_join

from annotations.access import project_page
from annotations.kinds import KINDS
from annotations.kinds.base import Question
from annotations.kinds.wording import in_words
from annotations.models import Role, Worker
from frontend.tables import Badge, Count, Score, Table, configure, records
from scoring.dashboards import charts, crowd
from scoring.dashboards import worker as facts
from scoring.dashboards.board import Board
from scoring.glossary import SCORES
from scoring.pages.columns import UNIT_LINK, score
from scoring.pages.workers import DecisionTable, on_record
from scoring.results import WORKER_SCORES
from scoring.studies.facts import survey_answers

AS_BARS = ("intervals", "spans")
MOST_COMPARED = 6
"""With the worker, as many as the charts have colours."""
DEFAULT_COMPARED = 3


class AnswerTable(Table):
    step = Count("No.", "Its place among the benchmarks that this worker answered.")
    name = tables.Column("Unit", linkify=UNIT_LINK)
    difficulty = Badge()
    answers = tables.Column("Answer and gold", orderable=False)
    hamming = score("hamming")
    f1 = score("f1")
    combined = score("combined")
    trust = Score("Trust after", "The worker's trust once this answer had counted.")
    seconds = Count("Seconds", "Time spent with the unit in view.")

    questions: dict[int, list[Question]]

    def render_answers(self, record: dict[str, Any]) -> str:
        asked = [each for each in self.questions[record["template_id"]] if each["name"] in record["gold"]]
        row = '<small class="question-name">{0}</small>{1}' if len(asked) > 1 else "{1}"
        return format_html_join("", row, ((question["name"], _beside_gold(question, record)) for question in asked))


def _beside_gold(question: Question, record: dict[str, Any]) -> str:
    as_text = (
        partial(in_words, question, content={}) if question["kind"] == "boxes" else KINDS[question["kind"]].as_text
    )
    answer, gold = record["answers"].get(question["name"]), record["gold"][question["name"]]
    said, right = "(not answered)" if answer is None else as_text(answer) or "(nothing)", as_text(gold) or "(nothing)"
    if question["kind"] not in AS_BARS:
        return format_html("<div>{}<small>Gold: {}</small></div>", said, right)
    gold_path, path = (
        "".join(f"M{start} {y}H{end}" for start, end in ranges) for ranges, y in ((gold, 1), (answer or [], 3))
    )
    return format_html(
        '<svg class="beside-gold" viewBox="0 0 {} 4" preserveAspectRatio="none" role="img">'
        '<title>Answer: {}. Gold: {}.</title><path d="{}"/><path d="{}"/></svg>',
        *(str(record["length"]), said, right, gold_path, path),
    )


@project_page(Role.RESEARCHER)
def worker(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found, board = get_object_or_404(member.project.workers, pk=pk), Board(member.project)
    rows = crowd.workers(board)
    row, others = records(rows[rows["id"] == pk])[0], rows[(rows["id"] != pk) & (rows["benchmarks"] > 0)]
    compared = _compared(request, others)
    names, rules = {pk: found.name} | compared, board.rules
    series = request.GET.get("series") if request.GET.get("series") in facts.SERIES else "overall"
    answers = facts.scored_answers(board, list(names))
    scores, habits = facts.online_scores(answers), facts.habits(found)
    table = configure(request, AnswerTable, facts.against_gold(board, found, answers), ["name", "difficulty"])
    table.questions = dict(member.project.templates.values_list("pk", "questions"))
    shown = [*WORKER_SCORES, *(name for name in ("disagreement", "likeness") if row[name] is not None)]
    context = {
        "worker": found,
        "row": row,
        "roles": Role.choices,
        "scores": [(SCORES[name], row[name], 3 if name in ("wave", "weight", "vote_weight") else 2) for name in shown],
        "compared": compared,
        "others": len(compared) < MOST_COMPARED
        and sorted(zip(others["name"].tolist(), others["id"].tolist(), strict=True)),
        "series": series,
        "series_names": charts.SERIES_NAMES,
        "trust": charts.trust_over_time(answers, names, found.project_id, rules),
        "by_difficulty": charts.online_by_difficulty(scores, pk, rules),
        "beside_others": charts.online_beside_others(scores, names, str(series), rules) if compared else [],
        "table": table,
        "has_bars": any(
            question["kind"] in AS_BARS
            for template in answers["template_id"].unique()
            for question in table.questions[template]
        ),
        "habits": habits | {"measures": records(habits["measures"])},
        "coaching": [charts.before_and_after(study) for study in facts.coaching(board, found, answers)],
        "survey": survey_answers(member.project, found),
        "decisions": configure(
            request,
            DecisionTable,
            on_record(found.decisions.all()),
            prefix="decisions-",
            exclude=["tick", "worker", *["undo"] * (not member.can_administer)],
        ),
        "freshness": board.freshness,
    }
    return TemplateResponse(request, "scoring/worker.html", context)


def _compared(request: HttpRequest, others: pd.DataFrame) -> dict[int, str]:
    """Those named in the URL, or else some experts."""
    if "with" in request.GET:
        chosen = others[others["id"].astype(str).isin(request.GET.getlist("with"))].head(MOST_COMPARED)
    else:
        chosen = others[others["role"] == Role.EXPERT].nlargest(DEFAULT_COMPARED, "benchmarks")
    return dict(zip(chosen["id"].tolist(), chosen["name"], strict=True))
