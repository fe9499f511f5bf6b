"""The data card: what a reader needs to know to trust an export, or to doubt it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Count
from django.utils import timezone

from annotations.models import Activity, Job, Judgment, Slot, Standing, Unit
from annotations.models.provenance import software_version
from annotations.readings.notes import listed
from scoring.exports.label_studio import CONFIG
from scoring.exports.model_days import describe_models
from scoring.exports.selection import Selection
from scoring.glossary import SCORES
from scoring.models import Run
from scoring.runs.publishing import latest

Card = Sequence[Sequence[str]]
"""Pairs of a heading and a text."""

CURVE_TERMS = (
    "A minute is active, idle, unanswered (nobody has labelled its day) or has no reading. Times that end in Z are "
    "UTC; local times are on the meter's wall clock. An interval's end is not part of it."
)
VOTE_TERMS = (
    "share is the share of judgments that marked the minute, and probability is the method's own figure for it. "
    "source tells whether the label is an expert's ruling, gold or the consensus."
)


def make_card(selection: Selection) -> Card:
    project, table, scores = selection.project, selection.declared, latest("scores", selection.project)
    names = "Workers go by their real names." if selection.real_names else "Workers go by pseudonyms."
    answered = {job: run for job, run in selection.runs.items() if run.summary["judgments"]}
    only = " Units without a label are left out." if selection.labelled_only else ""
    card = [
        ("Content", f"{table.title}, as {selection.written_as.title}. {table.meaning}{only} {names}"),
        ("Made", f"{timezone.now():%Y-%m-%d %H:%M:%S} UTC by CAFED {software_version()}, from all answers until then."),
        ("Project", f"{project.name}, in the time zone {project.timezone}. {project.description}".strip()),
        ("Source", _sources(selection)),
        *((f"Job “{job.name}”", _job(job, run)) for job, run in answered.items()),
        ("Jobs without answers", f"{idle:,}." if (idle := len(selection.runs) - len(answered)) else ""),
        ("Scoring parameters", _settings(scores.activity.parameters) if scores else ""),
        ("Workers left out", _left_out(selection)),
        ("Terms", CURVE_TERMS if table.curves and not table.format else ""),
        ("Votes", VOTE_TERMS if selection.table in ("minutes", "intervals") else ""),
        ("Model", describe_models(selection) if selection.table.startswith("model-") else ""),
        ("Labelling configuration", CONFIG if selection.table == "label-studio" else ""),
    ]
    return [(heading, text) for heading, text in card if text]


def as_text(card: Card) -> str:
    return "Data card\n\n" + "".join(f"{' '.join(f'{heading}: {text}'.split())}\n\n" for heading, text in card)[:-1]


def _sources(selection: Selection) -> str:
    units = Unit.objects.filter(project=selection.project)
    if selection.job or not selection.declared.curves:
        units = units.filter(pk__in=Slot.objects.filter(job__in=selection.jobs).values("unit"))
    counts = dict(units.values_list("activity").annotate(Count("pk")).order_by())
    sources = [
        f"{each.inputs.get('name') or each.verb} (imported {each.created:%Y-%m-%d}; units: {counts[each.pk]:,})"
        for each in Activity.objects.filter(pk__in=counts).order_by("pk")
    ]
    more = f" and {len(sources) - 10} more" if len(sources) > 10 else ""
    return f"{'; '.join(sources[:10])}{more}." if sources else "There are no units."


def _job(job: Job, run: Run) -> str:
    summary, parameters = run.summary, dict(run.activity.parameters)
    alphas = [f"{_figure(alpha)} on “{question}”" for question, alpha in summary["alpha"].items()]
    return (
        f"Template “{job.template}”. Judgments: {summary['judgments']:,}. Workers: {summary['workers']:,}. "
        f"Method: {parameters.pop('method')}. {_settings(parameters | job.scoring)} "
        f"{SCORES['overlap'].name}: {_figure(summary['overlap'])}. {SCORES['alpha'].name}: {', '.join(alphas)}."
    )


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _settings(parameters: Mapping[str, Any]) -> str:
    pairs = [f"{name} = {value}" for name, value in parameters.items() if name != "method"]
    return f"{', '.join(pairs)}." if pairs else ""


def _left_out(selection: Selection) -> str:
    banned = Judgment.objects.filter(job__in=selection.jobs, current=True, worker__standing=Standing.BANNED)
    counts: Iterable[tuple[int, int]] = banned.values_list("worker").annotate(Count("pk")).order_by("worker")
    names = [f"{selection.worker_names[worker]} (judgments: {count:,})" for worker, count in counts]
    if not names:
        return "None."
    kept = " Their own answers are listed, as was asked." if selection.with_banned else ""
    return f"Banned, and so without a vote: {listed(names)}.{kept}"
