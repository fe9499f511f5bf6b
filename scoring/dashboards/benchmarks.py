"""The benchmarks: which look wrong, whether there are enough, and which units would make good ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import Count, Exists, F, OuterRef, Q

from annotations.models import Job, Role, Slot, Unit
from annotations.models.people import STOPPED
from scoring.dashboards.board import Board
from scoring.results import gold_table

EXPERTS_DIFFER = 0.3
NEARLY_EVERYONE = 0.8
ENOUGH_ANSWERS = 5
RESERVE = 3
"""A worker with fewer unseen benchmarks than this is about to run out."""
OFFERED = 10


@dataclass(frozen=True)
class Shortage:
    template: int
    name: str
    usable: int
    """Hidden benchmarks that have gold."""
    awaited: int
    """Those that have none yet."""
    needed: int
    """Before anyone can be trusted."""
    running_out: int
    """Annotators who have met nearly all of them."""


def benchmarks(board: Board) -> pd.DataFrame:
    """One row per benchmark, with the state of its gold as `status`, and its `problem` if it has one."""
    rows = gold_table(board.project, board.scores)
    rows = rows.assign(has_gold=rows["gold"].notna(), pinned=rows["pinned"].eq(True), tied=rows["tied"].eq(True))
    pooling = dict.fromkeys(("project_id", "template_id", "unit_id", "difficulty", "practice"), "first")
    pooling |= dict.fromkeys(("has_gold", "pinned", "tied", "experts", "disagreement", "answers"), "max")
    pooling |= dict.fromkeys(("f1", "failed", "telling"), "mean")
    rows = rows.groupby("id").agg(pooling).reset_index()
    problems = {
        "Experts differ": (rows["disagreement"] >= EXPERTS_DIFFER) & ~rows["pinned"],
        "Nearly everyone fails": (rows["failed"] >= NEARLY_EVERYONE) & (rows["answers"] >= ENOUGH_ANSWERS),
    }
    return rows.join(unit_facts(rows["unit_id"].tolist()), on="unit_id").assign(
        status=np.select([rows["pinned"], rows["tied"], rows["has_gold"]], ["pinned", "tied", "agreed"], "awaited"),
        problem=np.select(list(problems.values()), list(problems), ""),
    )


def shortages(board: Board) -> list[Shortage]:
    """For the templates that have benchmarks, and an open job that mixes them in and has work left."""
    project = board.project
    unfinished = Exists(Slot.objects.filter(job=OuterRef("pk"), taken__lt=F("wanted")))
    testing = project.jobs.filter(unfinished, state=Job.State.OPEN, purpose=Job.Purpose.LABELLING, mix_benchmarks=True)
    hidden = project.benchmarks.filter(current=True, practice=False, template__in=testing.values("template"))
    supply = hidden.values_list("template", "template__name").annotate(
        Count("pk"), usable=Count("pk", filter=Q(has_gold=True))
    )
    working = project.workers.filter(role=Role.ANNOTATOR, user__isnull=False).exclude(standing__in=STOPPED)
    met = board.table("scores", "met", "template_id", "worker_id", "met")
    met, needed = met[met["worker_id"].isin(list(working.values_list("pk", flat=True)))], 2 * board.rules.min_evidence
    found = []
    for template, name, marked, usable in supply.order_by("template"):
        running_out = int((usable - met.loc[met["template_id"] == template, "met"] < RESERVE).sum())
        if usable < needed or running_out:
            found.append(Shortage(template, name, usable, marked - usable, needed, running_out))
    return found


def candidates(board: Board) -> pd.DataFrame:
    """For each template, the units that are no benchmarks yet and would best tell workers apart."""
    rows = board.table("digest", "candidates", "template_id", "unit_id", "answers", "telling")
    marked = set(board.project.benchmarks.filter(current=True).values_list("template", "unit"))
    free = [key not in marked for key in zip(rows["template_id"], rows["unit_id"], strict=True)]
    best = rows[np.array(free, bool)].groupby("template_id").head(OFFERED)
    return best.join(unit_facts(best["unit_id"].tolist()), on="unit_id")


def unit_facts(units: Sequence[int]) -> pd.DataFrame:
    """`name` and `length`, by unit id."""
    shown = ("medium", "name", "date", "length", "channel__household", "channel__name")
    found = Unit.objects.filter(pk__in=units).select_related("channel").only(*shown)
    rows = [(unit.pk, str(unit), unit.length) for unit in found]
    return pd.DataFrame(rows, columns=["id", "name", "length"]).astype({"id": int}).set_index("id")
