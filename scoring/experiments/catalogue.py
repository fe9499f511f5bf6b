"""The kinds of experiment. Functions are named, not imported, so that only the task loads scikit-learn and SciPy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from frontend.charts import Chart
from scoring.experiments import charts


@dataclass(frozen=True)
class Kind:
    title: str
    question: str
    function: str
    """Its place in `scoring.methods.experiments`."""
    charts: Callable[[Mapping[str, pd.DataFrame]], list[Chart]]
    parameters: Sequence[str] = ()
    """Besides the seed; `api.NewExperimentSerializer` has their meanings and defaults."""
    random: bool = False
    """Whether the seed matters."""


KINDS = {
    "classifier": Kind(
        "Expert classifier",
        "Can an expert's answer be told from anyone else's, and which workers look most like experts?",
        "classifier.expert_classifier",
        charts.classifier,
        ["folds", "rounds"],
        random=True,
    ),
    "leave-one-out": Kind(
        "Leave one out",
        "How close does the weighted crowd come to gold on a benchmark that its weights have not seen?",
        "prediction.leave_one_out",
        charts.leave_one_out,
    ),
    "difficulties": Kind(
        "Across difficulties",
        "Do weights from benchmarks of one difficulty predict those of another?",
        "prediction.across_difficulties",
        charts.across_difficulties,
    ),
    "fewest-benchmarks": Kind(
        "Fewest benchmarks",
        "How few benchmarks would have given the same result?",
        "prediction.fewest_benchmarks",
        charts.fewest_benchmarks,
        ["repeats", "tolerance"],
        random=True,
    ),
    "sitting": Kind(
        "Time in a sitting",
        "Does quality fall the longer someone labels without a break?",
        "trends.time_in_sitting",
        charts.time_in_sitting,
        ["break_minutes"],
    ),
    "order": Kind(
        "Benchmark order",
        "Is a benchmark answered better when it comes later?",
        "trends.benchmark_order",
        charts.benchmark_order,
    ),
    "badges": Kind(
        "Around a badge",
        "Does quality change when someone earns a badge?",
        "trends.around_badges",
        charts.around_badges,
        ["window"],
    ),
    "survey": Kind(
        "Survey answers",
        "Does what people said about themselves go with how well they label?",
        "trends.by_survey",
        charts.by_survey,
    ),
}
