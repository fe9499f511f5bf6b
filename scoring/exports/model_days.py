"""Loads the days that only a model has labelled."""

from collections.abc import Iterator

import pandas as pd

from scoring.exports.days import PART_DAYS, Days, chosen_units, final_labels, load_days, parsed_labels
from scoring.exports.selection import Selection
from scoring.models import Run
from scoring.predictions.training import LABELS, model_run, question_of


def model_runs(selection: Selection) -> list[Run]:
    """Oldest first."""
    jobs = [job for job in selection.jobs if question_of(job) == selection.curve_question]
    return sorted(filter(None, map(model_run, jobs)), key=lambda run: run.pk)


def model_days(selection: Selection) -> Iterator[tuple[Days, pd.DataFrame]]:
    """Parts of the selection: the days, and a row with the confidence for each. The newest model of a day counts."""
    tables = [run.table("labels") for run in model_runs(selection)] or [
        pd.DataFrame(columns=list(LABELS)).astype(LABELS)
    ]
    labels = pd.concat(tables).drop_duplicates("unit_id", keep="last").set_index("unit_id")
    units = pd.Index(chosen_units(selection))
    units = units[units.isin(labels.index) & ~units.isin(final_labels(selection)[0].index)]
    for part in selection.in_parts(units.tolist(), PART_DAYS):
        own = labels.loc[list(part)]
        yield Days(load_days(part), parsed_labels(own)), own


def describe_models(selection: Selection) -> str:
    """For the data card."""
    tests = [
        f"{row.appliance}, {row.days:,} days, {row.held_out} held out: {row.model:.1f} wrong minutes a day "
        f"(best threshold {row.fitted:.1f})."
        for run in model_runs(selection)
        for row in run.table("accuracy").itertuples()
    ]
    if not tests:
        return "No model has been trained yet, so there are no rows. Train one from the job's page."
    return (
        "These labels are a model's; no person has seen them. confidence is the overlap with people's label that the "
        f"model expects on that day. {' '.join(tests)}"
    )
