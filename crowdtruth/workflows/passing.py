"""Decides from a job's published results which units go on, and in what form."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from annotations.models import Unit
from crowdtruth.ingest.passages import highlight, text_item
from crowdtruth.ingest.store import Item
from crowdtruth.models import Workflow
from scoring.models import Run

Agreed = dict[int, dict[str, list[Any]]]
"""By unit and question: the options, or the ranges, that reached the threshold."""


def agreed(run: Run, threshold: float) -> Agreed:
    """A share is of all the unit's workers, also where only some were asked. Gold and rulings count in full."""
    units = run.table("units")
    workers, ruled = units.groupby("unit_id")["judgments"].max(), units.loc[units["source"] != "consensus", "unit_id"]
    pieces = run.table("pieces").astype({"question": "str"})
    pieces = pieces.merge(units[["unit_id", "question", "source"]], "left", ["unit_id", "question"])
    # A question that the unit's label does not lead to has no source, but a minority may reach the threshold on it.
    counts = (pieces["source"] == "consensus") | ~pieces["unit_id"].isin(ruled)
    share = pieces["share"] * pieces["judgments"] / pieces["unit_id"].map(workers)
    pieces = pieces[counts & (share >= threshold - 1e-9)]

    found: Agreed = {unit: defaultdict(list) for unit in units["unit_id"].tolist()}
    for unit, question, option, start, end in pieces[["unit_id", "question", "option", "start", "end"]].itertuples(
        False
    ):
        found[unit][question].append(option if isinstance(option, str) else [start, end])
    for unit, question, label in units.loc[units["source"] != "consensus", ["unit_id", "question", "label"]].itertuples(
        False
    ):
        found[unit][question] = orjson.loads(label)
    return found


def successors(workflow: Workflow, unit: Unit, said: dict[str, list[Any]]) -> Iterator[Item | Unit]:
    """The unit itself if it goes on unchanged, or else a child for each form in which it goes on."""
    labels = [label for label in workflow.labels if label in said.get(workflow.question, ())]
    if workflow.question and not labels:
        return
    highlights = _extended(unit.content.get("highlights", []), workflow.source.template.questions, said)
    if not workflow.field and highlights == unit.content.get("highlights", []):
        yield unit
        return
    for more in [{workflow.field: label} for label in labels] if workflow.field else [{}]:
        name = ", ".join([*more.values(), unit.name])
        fields = unit.content.get("fields", {}) | more
        yield text_item(unit.content["text"], "highlighted", name, highlights, fields, parent=unit.pk)


def _extended(
    highlights: list[dict[str, Any]], questions: Sequence[Any], said: dict[str, list[Any]]
) -> list[dict[str, Any]]:
    """A highlight grows to take in the words that workers added to it."""
    added = {question["extends"]: said.get(question["name"], []) for question in questions if "extends" in question}
    grown = []
    for each in highlights:
        edges = [each["start"], each["end"], *(edge for span in added.get(each["name"], []) for edge in span)]
        grown.append(highlight(each["name"], min(edges), max(edges)))
    return grown
