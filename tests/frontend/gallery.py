"""One chart of each kind."""

import numpy as np
import pandas as pd

from frontend.charts import Axis, Chart, Rule, Series, histogram

NASTY = '=1+1</script><img src=x onerror="alert(1)">{a}'
rng = np.random.default_rng(1)
steps = np.arange(1, 21)
trust = pd.Series(0.9 - 0.03 * steps).mask(steps == 7)
people = ["Worker 1", "Worker 2", NASTY]
CHARTS = {
    "line": Chart(
        "line",
        "Trust over time",
        Axis("Benchmark", whole=True, select="step"),
        Axis("Trust", low=0, high=1),
        [Series("Worker 1", steps, trust, trust - 0.1, trust + 0.1), Series(NASTY, steps, trust / 2, dashed=True)],
        rules=[Rule(0.3, "Flag"), Rule(12, "Coached", "x")],
        note="Bands are 95% intervals.",
    ),
    "bar": Chart(
        "bar",
        "Scores by worker",
        Axis("Worker", scale="category", select="worker"),
        Axis("F1"),
        [
            Series(name, people, np.array([0.9, 0.6, 0.3]) - shift, [0.7, 0.4, 0.1], [1, 0.7, 0.4], keys=[7, 8, 9])
            for name, shift in [("Before", 0.1), ("After", 0)]
        ],
    ),
    "lying": Chart(
        "bar",
        "Time by worker",
        Axis("Time", "s"),
        Axis("Worker", scale="category"),
        [Series("Time", [30, 45, 5], people, [25, 40, 3], [35, 50, 9], links=["/workers/7", "/workers/8", None])],
    ),
    "scatter": Chart(
        "scatter",
        "Many points",
        Axis("Time", "s", "log", select="seconds"),
        Axis("F1", select="f1"),
        [Series("Answers", rng.lognormal(3, 0.6, 5000), rng.beta(6, 2, 5000), links=["/answers"] * 5000)],
    ),
    "histogram": histogram("Clarity", rng.beta(5, 2, 900), Axis("Clarity", low=0, high=1, select="c"), Axis("Units")),
    "heat": Chart(
        "heat",
        "Confusion",
        Axis("Label", scale="category"),
        Axis("Other label", scale="category"),
        [Series("Similarity", [*"abc"] * 3, [*"aaabbbccc"], value=[1, 0.2, None, 0.2, 1, 0.5, 0, 0.5, 1])],
    ),
    "time": Chart(
        "bar",
        "Pace",
        Axis("Day", scale="time", select="day"),
        Axis("Judgments"),
        [Series("Judgments", pd.date_range("2026-03-01", periods=20), rng.poisson(40, 20))],
    ),
    "empty": histogram("Nothing", [np.nan], Axis("F1"), Axis("Units"), empty="Add a benchmark first."),
}
