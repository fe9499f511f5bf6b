"""The dashboards' charts."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from django.urls import reverse

from frontend.charts import Axis, Chart, Rule, Series, histogram
from scoring.dashboards.worker import REMEMBERING
from scoring.glossary import SCORES
from scoring.methods.policy import Rules

STEP = Axis("Benchmarks answered", whole=True)
ONLINE = Axis("Online score", low=0, high=1)
SERIES_NAMES = {
    "overall": "Overall",
    "unweighted": "Overall, unweighted",
    "easy": "Easy",
    "medium": "Medium",
    "difficult": "Difficult",
}
NO_SCORES = "Scores appear once benchmarks with gold have been answered."
CROWDED = 0.08
"""Lines nearer than this share a label."""


def thresholds(rules: Rules, axis: Any = "y") -> list[Rule]:
    crowded = axis == "y" and rules.flag_below - rules.pause_below < CROWDED
    flag, pause = ("Flag; below it, pause", "") if crowded else ("Flag", "Pause")
    lines = [(rules.trust_at, "Trust"), (rules.flag_below, flag), (rules.pause_below, pause)]
    return [Rule(value, label, axis) for value, label in lines]


def answers_per_day(days: pd.DataFrame) -> Chart:
    dates = [f"{date.day} {date:%b}" for date in days["date"]]
    series = [Series("Answers", dates, days["ordinary"] + days["benchmarks"])]
    return Chart(
        "bar",
        "Answers per day",
        Axis("Day", scale="category"),
        Axis("Answers", whole=True),
        series,
        empty="Nobody has answered yet.",
    )


def trust_of_all(trust: pd.Series, rules: Rules) -> Chart:
    axes = Axis("Trust", low=0, high=1), Axis("Workers", whole=True)
    return histogram("Workers by trust", trust, *axes, rules=thresholds(rules, "x"), empty=NO_SCORES)


def trust_over_time(answers: pd.DataFrame, names: Mapping[int, str], project_id: int, rules: Rules) -> Chart:
    series = []
    for worker, name in names.items():
        own = answers[(answers["worker_id"] == worker) & answers["trust"].notna()]
        units = reverse("units", args=[project_id])
        series.append(
            Series(name, own["step"], own["trust"].round(4), links=[f"{units}{pk}/" for pk in own["unit_id"]])
        )
    note = f"{SCORES['trust'].meaning} A click on a point opens its unit."
    axis = Axis("Trust", low=0, high=1)
    return Chart("line", "Trust over time", STEP, axis, series, thresholds(rules), note, NO_SCORES)


def online_by_difficulty(scores: pd.DataFrame, worker: int, rules: Rules) -> list[Chart]:
    """Figures 2a and 3a of the paper."""
    lines = _lines(scores[scores["worker_id"] == worker], "series")

    def series(remember: float) -> list[Series]:
        return [
            Series(name, *lines[remember, key], colour=colour, dashed=key == "unweighted")
            for colour, (key, name) in enumerate(SERIES_NAMES.items(), 1)
            if (remember, key) in lines
        ]

    return [_online(f"By difficulty, remembering factor {r:g}", series(r), rules) for r in REMEMBERING]


def online_beside_others(scores: pd.DataFrame, names: Mapping[int, str], series: str, rules: Rules) -> list[Chart]:
    """Figures 2b and 3b of the paper."""
    lines = _lines(scores[scores["series"] == series], "worker_id")

    def people(remember: float) -> list[Series]:
        return [
            Series(name, *lines[remember, worker], colour=colour)
            for colour, (worker, name) in enumerate(names.items(), 1)
            if (remember, worker) in lines
        ]

    return [_online(f"{SERIES_NAMES[series]}, remembering factor {r:g}", people(r), rules) for r in REMEMBERING]


def before_and_after(study: Mapping[str, Any]) -> Chart:
    names = [SCORES[name].name for name in study["before"]]
    series = [
        Series(f"{side.capitalize()} coaching", names, list(study[side].values())) for side in ("before", "after")
    ]
    note = f"Means over the {study['benchmarks']} benchmarks that they answered in both rounds."
    axes = Axis("Score", scale="category"), Axis("Mean", low=0, high=1)
    return Chart("bar", f"Before and after coaching: {study['name']}", *axes, series, note=note)


def _lines(scores: pd.DataFrame, by: str) -> dict[tuple[float, Any], tuple[Any, Any]]:
    step, score = scores["step"].to_numpy(), scores["score"].to_numpy().round(4)
    return {key: (step[rows], score[rows]) for key, rows in scores.groupby(["remember", by]).indices.items()}


def _online(title: str, series: list[Series], rules: Rules) -> Chart:
    return Chart("line", title, STEP, ONLINE, series, thresholds(rules), empty="No such benchmark has been answered.")
