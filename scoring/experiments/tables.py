"""An experiment's stored tables, with their workers and units named, and what each column means."""

from typing import Any

import django_tables2 as tables
import pandas as pd
from django.urls import reverse

from frontend.tables import Badge, Count, Explained, Score, Table, Tick
from scoring.glossary import SCORES
from scoring.models import Experiment

TITLES = {
    "classification": "Precision, recall and F1 for each class",
    "likeness": "Likeness to the experts",
    "means": "Means",
    "benchmarks": "Each benchmark",
    "sizes": "By number of benchmarks",
    "effect": "The effect",
    "trend": "The chart's points",
    "answers": "By answer",
}
"""In the order in which they are shown."""

WORDS = {
    "data": ("Answers", "Which answers were used: those before coaching, those after, or all."),
    "folds_by": ("Folds by", "By answer, one person can be on both sides; by worker, never."),
    "learner": ("Base learner", "What AdaBoost combines."),
    "method": ("Vote", "How the crowd's answers were combined."),
    "trained_on": ("Trained on", "The difficulty of the benchmarks behind the weights."),
    "picked": ("Picked", "How the benchmarks behind the weights were chosen."),
    "effect": ("Effect", "What the change is measured over."),
    "question": ("Question", ""),
    "answer": ("Answer", ""),
}
COUNTS = {
    "n": ("Benchmarks", "How many were predicted."),
    "benchmarks": ("Benchmarks", "How many the weights rest on. With none, the vote is a plain majority."),
    "repeats": ("Repeats", "Random splits into known and held-out benchmarks."),
    "answers": ("Answers", "Answers on benchmarks that the row rests on."),
    "workers": ("Workers", "Workers that the row rests on."),
}
NUMBERS = {
    **{name: SCORES[name] for name in ("f1", "activity", "hamming")},
    **{
        f"{side}_{name}": (f"{SCORES[name].name}, {whom}", f"{SCORES[name].name} in recognising {whom}' answers.")
        for side, whom in {"expert": "experts", "user": "others"}.items()
        for name in ("precision", "recall", "f1")
    },
    "low": ("From", "The lower end of the 95% interval."),
    "high": ("To", "The upper end of the 95% interval."),
    "gain": ("Gain", "F1 less that of plain majority on the same benchmarks."),
    "margin": ("±", "How far the gain's 95% interval reaches to each side."),
    "likeness": ("Likeness", "The share of the worker's answers that the four classifiers took for an expert's."),
    "quality": ("Quality", "The grade that trust averages, adjusted for which benchmarks were met."),
    "change": ("Change", "In quality, which runs from 0 to 1."),
    "minutes": ("Minutes", "Since the sitting began, on average."),
    "place": ("Place", "Among the worker's benchmarks, on average."),
    "units": ("Units", "Answered since the badge, on average; negative before it."),
}


def read(experiment: Experiment) -> dict[str, pd.DataFrame]:
    """Tables with a `worker_id` or `unit_id` gain its name as `worker` or `unit`, and its page as `link`."""
    project, frames = experiment.project, {}
    named: dict[str, Any] = {
        "worker": project.workers.all(),
        "unit": project.units.select_related("channel").defer("readings"),
    }
    for name in filter(experiment.tables.__contains__, TITLES):
        table = pd.DataFrame(**experiment.tables[name])
        frames[name] = table = table.astype({column: float for column in table if column in NUMBERS})
        for column in filter(lambda column: f"{column}_id" in table, named):
            ids = table[f"{column}_id"]
            found = named[column].in_bulk(ids.unique().tolist())
            names = {pk: each.name if column == "worker" else str(each) for pk, each in found.items()}
            table.insert(table.columns.get_loc(ids.name) + 1, column, ids.map(names).astype("str"))
            table["link"] = ids.map({pk: reverse(column, args=[project.pk, pk]) for pk in found})
    return frames


def table_class(frame: pd.DataFrame, can_promote: bool) -> type[Table]:
    columns = {name: column for name in frame if (column := _column(name))}
    if can_promote and "worker_id" in frame:
        columns = {"tick": Tick("workers", "decide", accessor="worker_id")} | columns
    return type("Findings", (Table,), columns)


def _column(name: str) -> Any:
    if name in ("worker", "unit"):
        return tables.Column(name.capitalize(), linkify=lambda record: record["link"])
    if name == "expert":
        return tables.BooleanColumn(verbose_name="As an expert", yesno="Yes,No")
    if name == "difficulty":
        return Badge("Difficulty", "Of the benchmarks that were predicted.")
    if name in WORDS:
        return Explained(*WORDS[name])
    if name in COUNTS:
        return Count(*COUNTS[name])
    return Score(*NUMBERS[name], digits=3) if name in NUMBERS else None
