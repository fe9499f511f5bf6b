"""One unit, with every answer stacked under it."""

from typing import Any

import numpy as np
import orjson
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.urls import reverse

from annotations.access import project_page
from annotations.api.jobs import MarkSerializer
from annotations.api.plumbing import to_json
from annotations.kinds.base import Question
from annotations.kinds.definitions import fill
from annotations.kinds.wording import in_words
from annotations.models import Role, Template, Unit, Worker
from annotations.presentation import show_unit
from annotations.selection import can_ask
from scoring import results
from scoring.methods.agreement import on_column
from scoring.pages.marked import marked, with_the_unit_on_top
from scoring.predictions.results import model_answer
from scoring.review.controls import control

HARDEST = 5


@project_page(Role.RESEARCHER)
def unit(request: HttpRequest, member: Worker, pk: int) -> HttpResponse:
    found = get_object_or_404(member.project.units.select_related("channel", "activity__agent"), pk=pk)
    holding = Q(pk__in=found.slots.values("job")) | Q(pk__in=found.judgments.values("job"))
    jobs = list(member.project.jobs.filter(holding).select_related("template").order_by("pk"))
    job = next((each for each in jobs if str(each.pk) == request.GET.get("job")), jobs[0] if jobs else None)
    benchmarks = found.benchmarks.filter(current=True)
    benchmark = (benchmarks.filter(template=job.template) if job else benchmarks).first()
    newest = member.project.templates.filter(medium=found.medium).order_by("-pk")
    fitting = (each for each in newest if can_ask(each, found))
    template = job.template if job else benchmark.template if benchmark else next(fitting, None)
    said = results.unit_results(found, job) if job else {"judgments": [], "gold": [], "consensus": [], "minutes": []}
    said["model"] = model_answer(found, job)
    pinned = benchmark.pinned if benchmark else None
    shown = show_unit(found.pk, with_week=False)
    whole_video = found.medium == "video" and not found.file
    context = {
        "segments": found.children.filter(medium="video").order_by("pk") if whole_video else (),
        "unit": found,
        "jobs": jobs,
        "job": job,
        "benchmark": benchmark,
        "mark": MarkSerializer(benchmark),
        "judgments": said["judgments"],
        "template": template,
        "figures": figures(shown, template, said, pinned) if template else [],
        "bare": None if template or whole_video else orjson.loads(to_json({"unit": shown, "rows": [], "strips": []})),
        "skips": found.assignments.filter(state="skipped").select_related("worker"),
        "freshness": results.freshness(member.project, results.consensus_run(job) if job else None),
        **_neighbours(found),
    }
    return TemplateResponse(request, "scoring/unit.html", context)


def figures(
    shown: dict[str, Any], template: Template, said: dict[str, Any], start: dict[str, Any] | None
) -> list[dict[str, Any]]:
    """A figure per question, each with a control for the right answer that begins as `start`."""
    drawn = [_figure(shown, template.project_id, question, said, start or {}) for question in template.questions]
    return with_the_unit_on_top(drawn, shown)


def _figure(
    shown: dict[str, Any], project_id: int, question: Question, said: dict[str, Any], start: dict[str, Any]
) -> dict[str, Any]:
    """One question's gold, consensus and answers: as text and, for ranges on a curve, as the stacked figure."""
    rows = _rows(project_id, question["name"], said)
    answer = start.get(question["name"])
    if answer is None and rows and not (question["kind"] == "intervals" and "curve" in shown):
        answer = rows[0]["answer"]
    minutes = [row for row in said["minutes"] if row["question"] == question["name"]]
    asked, stack = control(question, answer), None
    if question["kind"] == "intervals" and "curve" in shown:
        stack = {
            "unit": shown,
            "rows": [row | {"ranges": row["answer"]} for row in rows],
            "strips": _strips(shown, question["name"], said) + _wave_strip(shown, minutes),
            "edit": asked["id"],
        }
    content = shown["content"]
    options = [row | {"option": fill(row["option"], content)} for row in minutes if row["option"]]
    return {
        "question": question,
        "prompt": fill(question["prompt"], content),
        "options": [(option, fill(option, content)) for option in question.get("options", ())],
        "marked": marked(shown, question, rows, asked["id"]),
        "control": asked,
        "hardest": [] if question["kind"] == "boxes" else sorted(options, key=lambda row: -row["weight"])[:HARDEST],
        "id": f"stack-{question['name']}",
        "stack": stack and orjson.loads(to_json(stack)),
        "rows": [row | {"text": in_words(question, row["answer"], content)} for row in rows],
    }


def _rows(project_id: int, name: str, said: dict[str, Any]) -> list[dict[str, Any]]:
    rows = []
    for gold in said["gold"]:
        if gold["question"] == name and gold["gold"] is not None:
            detail = "pinned" if gold["pinned"] else f"majority of {gold['experts']}"
            rows.append({"label": "Gold", "answer": gold["gold"], "tone": "gold", "detail": detail})
        if gold["question"] == name and gold["tied"]:
            rows.append({"label": "Experts tie", "answer": gold["ties"], "tone": "excluded", "detail": "not scored"})
    for combined in (row for row in said["consensus"] if row["question"] == name):
        if combined["source"] == "expert":
            rows.append({"label": "Expert's ruling", "answer": combined["label"], "tone": "gold"})
        for column in ("consensus", "majority") if combined["judgments"] else ():
            detail = f"confidence {combined['confidence']:.2f}" if column == "consensus" else ""
            rows.append(
                {"label": column.capitalize(), "answer": combined[column], "tone": "consensus", "detail": detail}
            )
    rows += [row for row in said.get("model", []) if row["question"] == name]
    for judgment in (each for each in said["judgments"] if name in each["answers"]):
        notes = ["expert"] * judgment["as_expert"] + ["banned"] * (not judgment["counts"])
        notes += [f"F1 {judgment['f1']:.2f}"] if judgment["f1"] is not None else []
        rows.append(
            {
                "label": judgment["name"],
                "answer": judgment["answers"][name],
                "tone": "answer" if judgment["counts"] else "excluded",
                "href": reverse("worker", args=[project_id, judgment["worker"]]),
                "detail": ", ".join(notes),
            }
        )
    return rows


def _strips(shown: dict[str, Any], name: str, said: dict[str, Any]) -> list[dict[str, Any]]:
    judgments = sum(row["judgments"] for row in said["consensus"] if row["question"] == name)
    if not judgments:
        return []
    share = np.zeros(shown["length"])
    for piece in said["pieces"]:
        if piece["question"] == name:
            share[piece["start"] : piece["end"]] = piece["share"]
    for start, end in shown["gaps"]:
        share[start:end] = np.nan
    strips = {"Share of votes": share} | (
        {"Agreement": on_column(share * judgments, judgments)} if judgments > 1 else {}
    )
    return [{"label": label, "values": values.round(3)} for label, values in strips.items()]


def _wave_strip(shown: dict[str, Any], minutes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Where workers go wrong. The weights of all benchmarks sum to 1, so the unit's heaviest sets the scale."""
    if not minutes:
        return []
    weight = np.zeros(shown["length"])
    for row in minutes:
        weight[row["start"] : row["end"]] = row["weight"]
    weight /= weight.max()
    for start, end in shown["gaps"]:
        weight[start:end] = np.nan
    return [{"label": "WAVE weight", "values": weight.round(3)}]


def _neighbours(unit: Unit) -> dict[str, int | None]:
    if unit.channel_id is None:
        return {}
    days = Unit.objects.filter(channel=unit.channel_id).order_by("date").values_list("pk", flat=True)
    return {"earlier": days.filter(date__lt=unit.date).last(), "later": days.filter(date__gt=unit.date).first()}
