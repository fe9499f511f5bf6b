"""The charts of each section. `link(name, ids)` gives the addresses of the judgments of those units or workers."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from crowdtruth.analytics.glossary import METRICS
from crowdtruth.analytics.jobs import JOB_RANGES, narrowed
from crowdtruth.analytics.view import OTHERS, SPAM, Filters, View
from frontend.charts import Axis, Chart, Series, histogram

Link = Callable[[str, pd.Series], list[str] | None]
MOST_POINTS = 5000
MOST_BARS = 25
MOST_PICKED = 15
DRAG = "Drag to select."


def _axis(name: str, **options: Any) -> Axis:
    return Axis(METRICS[name].name, select=name, **options)


def _share(name: str, **options: Any) -> Axis:
    return _axis(name, low=0, high=1, **options)


def _spread(title: str, rows: pd.DataFrame, name: str, counted: str) -> Chart:
    return histogram(title, rows[name].clip(0, 1), _share(name), Axis(counted, whole=True), note=DRAG)


def _points(rows: pd.DataFrame, *needed: str) -> tuple[pd.DataFrame, str]:
    """The rows to draw, and a sentence if they are not all."""
    rows = rows.dropna(subset=list(needed))
    if len(rows) <= MOST_POINTS:
        return rows, ""
    return rows.sample(MOST_POINTS, random_state=0), f" A sample of {MOST_POINTS:,} of {len(rows):,} is drawn."


def _labels_picked(view: View) -> list[Chart]:
    if not view.has_labels:
        return []
    labels = view.labels("label").nlargest(MOST_PICKED, "shown")
    x, y = Axis("Judgments", whole=True), Axis("Label", scale="category", select="label")
    note = "The commonest. Click one to keep the judgments that picked it."
    return [Chart("bar", "Labels picked", x, y, [Series("Judgments", labels["shown"], labels["label"])], note=note)]


def units(view: View, link: Link) -> list[Chart]:
    rows, sampled = _points(view.units("uqs", "clarity"), "uqs", "clarity")
    points = Series(
        "Units",
        rows["clarity"].round(4),
        rows["uqs"].round(4),
        labels=rows["name"],
        links=link("unit", rows["unit_id"]),
    )
    note = f"{DRAG} Click a unit for its judgments.{sampled}"
    return [
        Chart("scatter", "Quality against clarity", _share("clarity"), _share("uqs"), [points], note=note),
        _spread("Unit quality", view.units("uqs"), "uqs", "Units"),
        *(_labels_picked(view) or [_spread("Unit clarity", view.units("clarity"), "clarity", "Units")]),
    ]


def workers(view: View, link: Link) -> list[Chart]:
    x, y = "annotations_per_unit", "worker_unit_disagreement"
    rows, sampled = _points(view.workers(x, y), x, y)
    kind = rows["status"].where(rows["group"].isna(), "In a group")
    series = [
        Series(name, part[x], part[y], labels=part["name"], links=link("worker", part["worker_id"]), colour=colour)
        for name, colour in ((OTHERS, 1), (SPAM, 2), ("In a group", 3))
        if len(part := rows[kind == name])
    ]
    marks = (
        _axis(x)
        if view.has_labels
        else Axis("Positions marked per unit" if view.is_sequence else "Boxes per unit", select=x)
    )
    statuses = view.workers("status")["status"].value_counts(sort=False).head(MOST_BARS)
    note = f"{DRAG} Click a worker for their judgments.{sampled}"
    return [
        Chart("scatter", f"Disagreement against {marks.title.lower()}", marks, _share(y), series, note=note),
        _spread("Worker quality", view.workers("wqs"), "wqs", "Workers"),
        Chart(
            "bar",
            "Spam and groups",
            Axis("Workers", whole=True),
            Axis("Status", scale="category", select="status"),
            [Series("Workers", statuses, statuses.index)],
            note="A group disagrees with the crowd but agrees within itself. Click a bar to select it.",
        ),
    ]


def labels(view: View, link: Link) -> list[Chart]:
    if not view.has_labels:
        return []
    top = view.labels("label_a", "label_b").head(MOST_BARS)["label"]
    grid = pd.MultiIndex.from_product([top, top], names=["label", "other"]).to_frame(index=False)
    cells = grid.merge(view.run.table("similarity"), how="left")
    heat = Chart(
        "heat",
        "Label similarity",
        Axis("Then also picked", scale="category", select="label_b"),
        Axis("Where this is picked", scale="category", select="label_a"),
        [Series("Causal power", cells["other"], cells["label"], value=cells["similarity"])],
        note="High where workers confuse two labels. Click a cell to keep the units that have both.",
        floor=0,
    )
    rows, names = view.labels("label").head(MOST_BARS), Axis("Label", scale="category", select="label")

    def bars(column: str, term: str) -> Chart:
        name, meaning = METRICS[term]
        series = [Series(name, rows[column], rows["label"])]
        return Chart("bar", name, Axis(name, "units" * (column == "frequency")), names, series, note=meaning)

    return [heat, bars("ambiguity", "ambiguity"), bars("clarity", "label_clarity"), bars("frequency", "frequency")]


def judgments(view: View, link: Link) -> list[Chart]:
    seconds = view.judgments("seconds")["seconds"].dropna()
    limit = max(float(seconds.quantile(0.95)), 1) if len(seconds) else 1
    return [
        _spread("Distance from the other answers", view.judgments("distance"), "distance", "Judgments"),
        histogram(
            "Time taken",
            seconds,
            Axis("Time", "s", low=0, high=limit, select="seconds"),
            Axis("Judgments", whole=True),
            note=f"{DRAG} The slowest twentieth is not drawn.",
            empty="No times were recorded.",
        ),
        *_labels_picked(view),
    ]


def jobs(table: pd.DataFrame, filters: Filters) -> list[Chart]:
    title = table["name"].where(~table["job_id"].duplicated(keep=False), table["name"] + ": " + table["question"])
    table = table.assign(
        title=title.where(~title.duplicated(keep=False), title + " (" + table["job_id"].astype("str") + ")")
    )
    rows, names = narrowed(table, filters, "only_job"), Axis("Job", scale="category", select="only_job")
    timed, paid = narrowed(table, filters, *JOB_RANGES).dropna(subset=list(JOB_RANGES)), rows.dropna(subset="cost")

    def bars(part: pd.DataFrame, *columns: str) -> list[Series]:
        return [Series(METRICS[name].name, part[name], part["title"], keys=part["job_id"]) for name in columns]

    return [
        Chart(
            "bar",
            "Quality",
            Axis("Score"),
            names,
            bars(rows, "mean_uqs", "mean_wqs", "alpha"),
            note="Click a job to select it.",
        ),
        Chart(
            "scatter",
            "Quality against time",
            Axis("Median time for a judgment", "s", low=0, select="median_seconds"),
            _share("mean_uqs"),
            [Series("Jobs", timed["median_seconds"], timed["mean_uqs"], labels=timed["title"])],
            note=DRAG,
            empty="No times were recorded.",
        ),
        Chart(
            "bar",
            "Cost",
            Axis("Cost per unit"),
            names,
            bars(paid, "cost_per_unit"),
            empty="Give a job a reward in its settings to see its cost.",
        ),
    ]


SECTIONS = {"units": units, "workers": workers, "labels": labels, "judgments": judgments}
