"""Finds what a project holds already, so that importing twice changes nothing and a later export adds its news."""

from dataclasses import dataclass

import numpy as np

from annotations.kinds.base import Question
from annotations.kinds.vectors import Bools
from annotations.models import Job, Project, Unit
from crowdtruth.importing.incoming import Incoming

VERB = "import results"


@dataclass(frozen=True)
class Match:
    job: Job | None
    """The job that these files continue."""
    known: Bools
    """(judgments,)"""
    units: dict[int, int]
    """The ids of the units that are stored already, by their number in the files."""


def match(project: Project, incoming: Incoming) -> Match:
    """The files continue a job if they agree on every judgment that both hold, and those are half of either.

    Names alone prove nothing, since many sets call their units 1, 2, 3.
    """
    vectors = incoming.read.answers
    pairs = zip(vectors.unit.tolist(), vectors.worker.tolist(), strict=True)
    rows = {(unit, incoming.workers[worker]): row for row, (unit, worker) in enumerate(pairs)}
    same = _same_units(project, incoming)
    known, best, most = np.zeros(len(vectors), bool), None, 0
    for job in project.jobs.filter(batch__activity__verb=VERB).select_related("template").order_by("pk"):
        if _holds(job.template.questions[0], incoming.question) and (shared := _shared(job, incoming, rows, same)):
            known[shared] = True
            best, most = (job, len(shared)) if len(shared) > most else (best, most)
    in_job = set(best.slots.values_list("unit", flat=True)) if best else set()
    # A unit with content is the same unit in any job; one that is only a name, only in the job that is continued.
    units = {number: pk for pk, number in same.items() if incoming.units[number]["content"]}
    return Match(best, known, units | {number: pk for pk, number in same.items() if pk in in_job})


def _same_units(project: Project, incoming: Incoming) -> dict[int, int]:
    """The imported units that have the name, text and length of one in the files, each with that one's number."""
    numbers = {(unit["name"], unit["content"].get("text"), unit["length"]): n for n, unit in enumerate(incoming.units)}
    stored = Unit.objects.filter(project=project, activity__verb=VERB).values_list("pk", "name", "content", "length")
    keys = ((pk, (name, content.get("text"), length)) for pk, name, content, length in stored.iterator())
    return {pk: numbers[key] for pk, key in keys if key in numbers}


def _holds(stored: Question, new: Question) -> bool:
    """Whether answers to the new question are valid answers to the stored one."""
    alike = (stored["name"], stored["kind"]) == (new["name"], new["kind"])
    return (
        alike
        and stored.get("many", False) >= new.get("many", False)
        and set(stored.get("options", [])) >= set(new.get("options", []))
    )


def _shared(job: Job, incoming: Incoming, rows: dict[tuple[int, str], int], same: dict[int, int]) -> list[int]:
    """The rows of the files that the job holds, or none if the files do not continue it."""
    if same.keys().isdisjoint(job.slots.values_list("unit", flat=True)):
        return []
    shared, stored = [], job.judgments.filter(activity__verb=VERB)
    for unit, worker, answers in stored.values_list("unit", "worker__name", "answers").iterator():
        if (row := rows.get((same.get(unit, -1), worker))) is not None:
            if sorted(answers[incoming.question["name"]]) != sorted(incoming.answers[row]):
                return []
            shared.append(row)
    return shared if 2 * len(shared) >= min(len(rows), stored.count()) else []
