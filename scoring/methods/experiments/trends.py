"""What the paper left for later: quality against time in a sitting, benchmark order, badges and survey answers.

Quality is the grade of a benchmark answer by someone who is not an expert. Hard benchmarks come first and weak workers
leave early, so plain averages would mislead: a trend is fitted with a constant for each worker and each benchmark. Its
interval treats workers, not answers, as independent.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Floats
from scoring.methods.experiments.material import (
    Findings,
    Material,
    Progress,
    TooLittle,
    mean_interval,
    need,
    quantile,
    quietly,
)

LEAST_WORKERS = 5
BINS = 8


@dataclass(frozen=True)
class Trend:
    change: float
    """In quality, per step of x."""
    margin: float
    """Of its 95% interval."""
    adjusted: pd.DataFrame
    """The answers, with their `quality` as if all were by the average worker on the average benchmark."""

    def findings(self, effect: str, position: pd.Series, name: str) -> Findings:
        """Tables: `effect`, and `trend`, with the adjusted quality in bins of `position`."""
        low, high = self.change - self.margin, self.change + self.margin
        verdict = "Quality rises" if low > 0 else "Quality falls" if high < 0 else "No clear change in quality"
        rows = self.adjusted.assign(position=position)
        rows["bin"] = (
            pd.qcut(position, BINS, labels=False, duplicates="drop") if position.nunique() > BINS else position
        )
        per_worker = rows.groupby(["bin", "worker"])["quality"].mean().reset_index()
        trend = mean_interval(per_worker, ["bin"], "quality").rename(columns={"n": "workers"})
        trend.insert(0, name, trend.pop("bin").map(rows.groupby("bin")["position"].mean()))
        size = {"answers": len(rows), "workers": rows["worker"].nunique()}
        summary = (
            f"{verdict}: {self.change:+.3f} {effect} (95% interval {low:+.3f} to {high:+.3f}), from "
            f"{size['answers']:,} answers by {size['workers']:,} workers."
        )
        table = pd.DataFrame([{"effect": effect, "change": self.change, "low": low, "high": high} | size])
        return Findings(summary, {"effect": table, "trend": trend})


def time_in_sitting(material: Material, seed: int, progress: Progress = quietly, break_minutes: int = 30) -> Findings:
    """A sitting ends when a worker submits nothing for `break_minutes`."""
    timeline = _timeline(material)
    gap = timeline.groupby("worker")["time"].diff()
    starts = timeline[gap.isna() | (gap > 60 * break_minutes)]
    answers = _answers(material).sort_values("time", kind="stable")
    answers = pd.merge_asof(answers, starts.assign(start=starts["time"]), on="time", by="worker")
    minutes = (answers["time"] - answers["start"]) / 60
    trend = _fit(answers, minutes / 60, "at different times into a sitting")
    return trend.findings("per hour in a sitting", minutes, "minutes")


def benchmark_order(material: Material, seed: int, progress: Progress = quietly) -> Findings:
    """Only a worker's first answer on each benchmark counts."""
    answers = _answers(material).drop_duplicates(["worker", "unit"])
    place = answers.groupby("worker").cumcount() + 1
    return _fit(answers, place / 10, "in different orders").findings("per ten benchmarks", place, "place")


def around_badges(material: Material, seed: int, progress: Progress = quietly, window: int = 30) -> Findings:
    """Compares the `window` units after the nearest badge with as many up to it, and with later ones.

    Good answers are what earns a badge, so a fall from before to after can be mere regression to the mean. The second
    comparison is between answers that had no part in earning it.
    """
    need(material.badges["worker"].nunique(), LEAST_WORKERS, "workers who have earned a badge")
    timeline = _timeline(material)
    timeline["done"] = timeline.groupby("worker").cumcount()

    def placed(events: pd.DataFrame) -> pd.DataFrame:
        events = events.astype({"worker": np.int64, "time": np.float64}).sort_values("time", kind="stable")
        found = pd.merge_asof(events, timeline, on="time", by="worker").dropna(subset="done")
        return found.astype({"done": np.float64}).sort_values("done", kind="stable")

    # The unit that earned the badge was answered before it was shown.
    badges = placed(material.badges[["worker", "time"]]).eval("done = done + 0.5").eval("badge = done")
    given, badges = placed(_answers(material)), badges.drop(columns="time")
    near = pd.merge_asof(given, badges, on="done", by="worker", direction="nearest")
    answers = near[(near["done"] - near["badge"]).abs() < window]
    offset = answers["done"] - answers["badge"]
    trend = _fit(answers, offset > 0, "some before and some after a badge")
    findings = trend.findings("after a badge, against before it", offset, "units")
    summary = f"{findings.summary} Good answers are what earns a badge, so a small fall is to be expected by chance."
    since = pd.merge_asof(given, badges, on="done", by="worker").dropna(subset="badge").eval("since = done - badge")
    try:
        fresh = _fit(since, since["since"] < window, "")
    except TooLittle:
        return Findings(summary, findings.tables)
    second = fresh.findings("just after a badge, against later", since["since"], "units")
    effects = pd.concat([findings.tables["effect"], second.tables["effect"]], ignore_index=True)
    return Findings(f"{summary} {second.summary}", findings.tables | {"effect": effects})


def by_survey(material: Material, seed: int, progress: Progress = quietly) -> Findings:
    """Table: `answers`, with the mean quality of the workers who gave each, allowing for the benchmarks they met."""
    answers = _answers(material)
    own = _constants(answers, answers["grade"].to_numpy())[0]
    quality = (
        pd.Series(own - own.mean() + answers["grade"].mean() if len(own) else own).groupby(answers["worker"]).mean()
    )
    rows = material.survey.assign(quality=material.survey["worker"].map(quality)).dropna(subset="quality")
    need(rows["worker"].nunique(), LEAST_WORKERS, "workers who have answered both a survey and benchmarks")
    table = mean_interval(rows, ["question", "answer"], "quality").rename(columns={"n": "workers"})
    table = table.iloc[np.argsort(pd.factorize(table["question"])[0], kind="stable")]
    bounds = table.groupby("question", sort=False).agg(low=("low", "max"), high=("high", "min"))
    apart = ", ".join(f"“{question}”" for question in bounds.index[bounds["low"] > bounds["high"]])
    finding = f"Some answers' 95% intervals do not overlap for {apart}" if apart else "All 95% intervals overlap"
    summary = f"{finding}, among {rows['worker'].nunique():,} workers. A difference shows a link, not a cause."
    return Findings(summary, {"answers": table})


def _answers(material: Material) -> pd.DataFrame:
    answers = material.scorer().answers
    kept = answers.loc[answers["grade"].notna() & ~answers["expert"], ["worker", "unit", "time", "grade"]]
    return kept.astype({"worker": np.int64, "unit": np.int64, "time": np.float64}).reset_index(drop=True)


def _timeline(material: Material) -> pd.DataFrame:
    timeline = material.judgments if material.timeline is None else material.timeline
    return timeline[["worker", "time"]].astype({"worker": np.int64, "time": np.float64}).sort_values("time")


def _fit(answers: pd.DataFrame, x: pd.Series, variety: str) -> Trend:
    """Least squares on what the constants leave of x and of the grade (Frisch, Waugh and Lovell)."""
    worker = np.unique(answers["worker"], return_inverse=True)[1]
    need(int((np.bincount(worker) > 1).sum()), LEAST_WORKERS, "workers, experts aside, with several benchmark answers")
    cause, grade = x.to_numpy(np.float64), answers["grade"].to_numpy()
    rest_x, rest_y = (value - sum(_constants(answers, value)) for value in (cause, grade))
    # Only workers for whom x varies in a way of their own tell anything.
    workers = int((np.bincount(worker, rest_x**2) > 1e-6 * max(cause.var(), 1e-3)).sum())
    if workers < LEAST_WORKERS:
        raise TooLittle(f"This needs at least {LEAST_WORKERS} workers who met the same benchmarks {variety}.")
    change = rest_x @ rest_y / (rest_x @ rest_x)
    error = rest_y - change * rest_x
    pull = np.bincount(worker, rest_x * error)
    margin = quantile(workers) * np.sqrt(pull @ pull * workers / (workers - 1)) / (rest_x @ rest_x)
    quality = grade.mean() + change * (cause - cause.mean()) + error
    return Trend(float(change), float(margin), answers.assign(quality=quality))


def _constants(answers: pd.DataFrame, value: Floats) -> tuple[Floats, Floats]:
    """Each (answers,): the worker's and the benchmark's part of the value, fitted in turn until they settle."""
    worker, unit = answers["worker"].to_numpy(), answers["unit"].to_numpy()
    own = benchmark = np.zeros(len(value))
    per_worker, per_unit = np.bincount(worker)[worker], np.bincount(unit)[unit]
    for _ in range(2000):
        previous, benchmark = benchmark, np.bincount(unit, value - own)[unit] / per_unit
        own = np.bincount(worker, value - benchmark)[worker] / per_worker
        if np.abs(benchmark - previous).max(initial=0) < 1e-10:
            break
    return own, benchmark
