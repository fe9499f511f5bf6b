"""What can be exported. Functions are named by their paths, so that listing them imports nothing."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    write: str
    """`write(parts, out, card)` puts the parts that a table's `rows` gives into a binary file."""


@dataclass(frozen=True)
class Table:
    title: str
    meaning: str
    """One line, for the page, the command's help and the data card."""
    rows: str
    """`rows(selection)` yields at least one Arrow table or data frame, all with the same columns."""
    curves: bool = False
    """It is about power curves, and so about one `intervals` question."""
    format: Format | None = None
    """Set if another tool fixes the format."""


FORMATS = {
    "csv": Format("CSV", "csv", "scoring.exports.writers.write_csv"),
    "parquet": Format("Parquet", "parquet", "scoring.exports.writers.write_parquet"),
    "jsonl": Format("JSON Lines", "jsonl", "scoring.exports.writers.write_json_lines"),
}

TABLES = {
    "minutes": Table(
        "Labels by minute",
        "One row per channel and minute: time, watts, label and share of votes.",
        "scoring.exports.curves.minutes",
        curves=True,
    ),
    "intervals": Table(
        "Labels by interval",
        "One row per stretch of a day that has one label: start, end and energy.",
        "scoring.exports.curves.intervals",
        curves=True,
    ),
    "worker-minutes": Table(
        "Each worker's answers by minute",
        "One row per worker, channel and minute.",
        "scoring.exports.curves.worker_minutes",
        curves=True,
    ),
    "worker-intervals": Table(
        "Each worker's answers by interval",
        "One row per worker and stretch of a day: start, end and energy.",
        "scoring.exports.curves.worker_intervals",
        curves=True,
    ),
    "model-minutes": Table(
        "Model labels by minute",
        "One row per minute of the days that only the model has labelled, with its confidence.",
        "scoring.exports.curves.model_minutes",
        curves=True,
    ),
    "model-intervals": Table(
        "Model labels by interval",
        "One row per stretch of those days: start, end, energy and the model's confidence.",
        "scoring.exports.curves.model_intervals",
        curves=True,
    ),
    "labels": Table(
        "Labels by unit",
        "One row per job, unit and question, for any kind of question.",
        "scoring.exports.records.labels",
    ),
    "soft-labels": Table(
        "Soft labels",
        "One row per unit and label, or stretch, with its share of votes: disagreement kept, for training.",
        "crowdtruth.analytics.export.soft_labels",
    ),
    "judgments": Table(
        "Judgments with telemetry",
        "One row per judgment and question, with its time and pointer measures.",
        "scoring.exports.records.judgments",
    ),
    "workers": Table(
        "Worker scores", "One row per worker: scores on benchmarks, and weights.", "scoring.exports.records.workers"
    ),
    "gold": Table("Gold", "One row per benchmark and question that has gold.", "scoring.exports.records.gold"),
    "trainset": Table(
        "TRAINSET",
        "The labelled days as the CSV that TRAINSET opens.",
        "scoring.exports.curves.trainset",
        curves=True,
        format=Format("TRAINSET CSV", "csv", "scoring.exports.writers.write_unquoted_csv"),
    ),
    "label-studio": Table(
        "Label Studio",
        "A task per day, with each worker's answer as an annotation and the label as a prediction.",
        "scoring.exports.label_studio.tasks",
        curves=True,
        format=Format("Label Studio JSON", "json", "scoring.exports.label_studio.write_tasks"),
    ),
}
