"""Each experiment's charts, from its tables as `tables.read` gives them."""

from collections.abc import Mapping

import pandas as pd

from frontend.charts import Axis, Chart, Rule, Series

Tables = Mapping[str, pd.DataFrame]

INTERVALS = "with 95% intervals"
MOST_WORKERS = 25
LEVELS = ["easy", "medium", "difficult"]
QUALITY = Axis("Quality, adjusted")


def classifier(tables: Tables) -> list[Chart]:
    charts = [
        Chart(
            "bar",
            f"Recognising experts{_during(data)}",
            Axis("Base learner", scale="category"),
            Axis("F1 for experts", low=0, high=1),
            _series(rows.assign(folds_by="Folds by " + rows["folds_by"]), "folds_by", "learner", "expert_f1"),
            note="Folds by answer are the paper's. Folds by worker test on people that the classifier has never seen.",
        )
        for data, rows in tables["classification"].groupby("data", sort=False)
    ]
    top = tables["likeness"].head(MOST_WORKERS)
    top = top.assign(role=top["expert"].map({True: "As an expert", False: "Others"}))
    likeness = Chart(
        "scatter",
        "Who looks most like an expert",
        Axis("Likeness", low=0, high=1),
        Axis("Worker", scale="category"),
        _series(top.sort_values("expert", kind="stable"), "role", "likeness", "worker"),
        note=f"The share of their answers taken for an expert's, {INTERVALS}; the top {MOST_WORKERS} at most.",
    )
    return [*charts, likeness]


def leave_one_out(tables: Tables) -> list[Chart]:
    means = [_means(rows, f"Mean over all benchmarks{_during(data)}") for data, rows in _by(tables["means"], "data")]
    each = [_each(rows, f"Each benchmark left out{_during(data)}") for data, rows in _by(tables["benchmarks"], "data")]
    return [chart for pair in zip(means, each, strict=True) for chart in pair]


def across_difficulties(tables: Tables) -> list[Chart]:
    charts = []
    for data, rows in _by(tables["means"], "data"):
        series = _series(rows.assign(pair=rows["trained_on"] + " → " + rows["difficulty"]), "method", "pair", "f1")
        x, title = Axis("Trained on → predicted", scale="category"), f"From one difficulty to another{_during(data)}"
        charts.append(Chart("bar", title, x, Axis("Mean F1", low=0, high=1), series, note=f"Means {INTERVALS}."))
    for (data, known, asked), rows in tables["benchmarks"].groupby(["data", "trained_on", "difficulty"], sort=False):
        charts.append(_each(rows, f"Trained on {known}, predicting {asked}{_during(data)}"))
    return charts


def fewest_benchmarks(tables: Tables) -> list[Chart]:
    sizes = tables["sizes"]
    chart = Chart(
        "line",
        "Prediction against the number of benchmarks",
        Axis("Benchmarks behind the weights", whole=True),
        Axis("Mean F1 on held-out benchmarks", high=1),
        _series(sizes.assign(picked="Picked " + sizes["picked"]), "picked", "benchmarks", "f1"),
        [Rule(sizes["f1"].iloc[0], "Plain majority")],
        note="Bands show how much the mean depends on the draw of benchmarks, as 95% intervals over the repeats.",
    )
    return [chart]


def time_in_sitting(tables: Tables) -> list[Chart]:
    return [_trend(tables, "Quality through a sitting", Axis("Time since the sitting began", "min"), "minutes")]


def benchmark_order(tables: Tables) -> list[Chart]:
    return [_trend(tables, "Quality against order", Axis("Place among the worker's benchmarks"), "place")]


def around_badges(tables: Tables) -> list[Chart]:
    return [_trend(tables, "Quality around a badge", Axis("Units since the badge"), "units", Rule(0, "Badge", "x"))]


def by_survey(tables: Tables) -> list[Chart]:
    answer, note = Axis("Answer", scale="category"), f"Means over workers, {INTERVALS}."
    return [
        Chart("bar", question, QUALITY, answer, _series(rows, "question", "quality", "answer"), note=note)
        for question, rows in _by(tables["answers"], "question")
    ]


def _means(rows: pd.DataFrame, title: str) -> Chart:
    series = [
        Series("F1", rows["method"], rows["f1"], rows["low"], rows["high"]),
        Series("Activity", rows["method"], rows["activity"]),
        Series("Hamming", rows["method"], rows["hamming"]),
    ]
    x, y = Axis("Vote", scale="category"), Axis("Score against gold", low=0, high=1)
    return Chart("bar", title, x, y, series, note="F1 has its 95% interval.")


def _each(rows: pd.DataFrame, title: str) -> Chart:
    """The benchmarks side by side from easy to difficult, with a rule where each level starts."""
    rows = rows.assign(level=rows["difficulty"].map(LEVELS.index)).sort_values(["level", "unit_id"], kind="stable")
    rows["place"] = pd.factorize(rows["unit_id"])[0] + 1
    starts = rows.groupby("difficulty")["place"].min()
    rules = [Rule(place - 0.5, level, "x") for level, place in starts.items()] if len(starts) > 1 else []
    x, y = Axis("Benchmark", low=0, whole=True), Axis("F1 against gold", high=1)
    return Chart("scatter", title, x, y, _series(rows, "method", "place", "f1"), rules)


def _trend(tables: Tables, title: str, x: Axis, column: str, *rules: Rule) -> Chart:
    series = _series(tables["trend"].assign(name="Quality"), "name", column, "quality")
    note = f"As if by the average worker on the average benchmark, {INTERVALS}."
    return Chart("line", title, x, QUALITY, series, rules, note)


def _series(rows: pd.DataFrame, by: str, x: str, y: str) -> list[Series]:
    return [
        Series(name, own[x], own[y], own.get("low"), own.get("high"), labels=own.get("unit"), links=own.get("link"))
        for name, own in _by(rows, by)
    ]


def _by(rows: pd.DataFrame, column: str) -> list[tuple[str, pd.DataFrame]]:
    return list(rows.groupby(column, sort=False))


def _during(data: str) -> str:
    return "" if data == "all" else f", {data}"
