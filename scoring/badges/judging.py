"""Gives each finished block of answers its verdict. A block ends by the count of all answers, benchmarks or not."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd
from django.db.models import Count, Sum

from annotations.arrays import frame, load
from annotations.jobs import labelling_jobs
from annotations.kinds.vectors import Floats
from annotations.models import Enrolment, Job, Judgment, Project, Role
from annotations.models.people import STOPPED
from scoring.badges import rules
from scoring.badges.rules import BLOCK, FEWEST, Verdict
from scoring.methods.accuracy import compare
from scoring.methods.gold import make_gold
from scoring.models import Block, Run

FEWEST_SHARED = 5
"""Answers of a block that others must have given too, for it to be judged against theirs."""


def rewarded_jobs(project: Project) -> list[int]:
    """A badge in the middle of a study would be feedback that the study did not plan."""
    return list(labelling_jobs(project).filter(phase=False).values_list("pk", flat=True))


def judge_blocks(project: Project, scores: Run, before: datetime) -> None:
    """`scores` covers the answers that were given `before`."""
    jobs, answers = rewarded_jobs(project), scores.table("answers")
    # Marking nothing is right on an idle unit, and proves nothing.
    marked = answers[answers["f1"].notna() & ~answers["idle"].astype(bool)].groupby("worker_id")
    proven = marked.size().loc[lambda count: count >= FEWEST].index
    judged = dict(Block.objects.filter(worker__project=project).values_list("worker").annotate(Count("pk")))
    working = Enrolment.objects.filter(job__in=jobs, worker__role=Role.ANNOTATOR)
    for worker, done in working.exclude(worker__standing__in=STOPPED).values_list("worker").annotate(Sum("done")):
        first = judged.get(worker, 0)
        if done // BLOCK > first and worker in proven:
            given = Judgment.objects.filter(
                worker=worker, job__in=jobs, supersedes=None, late=False, created__lt=before
            )
            waiting = frame(given.order_by("pk")[first * BLOCK :], "id", "job_id", "unit_id", "created")
            Block.objects.bulk_create(
                Block(worker_id=worker, number=number, verdict=verdict, judged=time)
                for number, (verdict, time) in enumerate(
                    _verdicts(worker, waiting, marked.get_group(worker)), first + 1
                )
            )


def _verdicts(worker: int, waiting: pd.DataFrame, marked: pd.DataFrame) -> Iterator[tuple[Verdict, datetime]]:
    """For the whole blocks among the `waiting` answers, until one cannot be judged yet.

    A block without a benchmark is judged with the next that has one or, failing that, against other workers' answers.
    """
    blocks = len(waiting) // BLOCK
    if not blocks:
        return
    # A corrected benchmark stays in the block of its first answer.
    marked = marked.merge(waiting, how="left", on=["job_id", "unit_id"], suffixes=("", "_first"))
    marked = marked.assign(id=marked["id_first"].fillna(marked["id"])).sort_values("id")
    ids, f1 = waiting["id"].to_numpy(), marked["f1"].to_numpy()
    so_far = np.searchsorted(marked["id"], ids[BLOCK - 1 :: BLOCK], side="right")
    for block in range(blocks):
        earlier = np.searchsorted(marked["id"], ids[block * BLOCK])
        last = max(block, int(np.searchsorted(so_far, max(FEWEST, earlier + 1))))
        if last < blocks:
            own = f1[earlier : so_far[last]]
        else:
            last, own = block, _against_others(worker, waiting.iloc[block * BLOCK : (block + 1) * BLOCK])
            if len(own) < FEWEST_SHARED or so_far[block] < FEWEST:
                return
        verdict = rules.verdict(f1[: so_far[last]]) if own.mean() >= rules.SLUMP else Verdict.UNPROVEN
        yield verdict, waiting["created"].iloc[(last + 1) * BLOCK - 1]


def _against_others(worker: int, block: pd.DataFrame) -> Floats:
    """The F1 of the worker's answers against the majority of the others, where those marked anything."""
    scores = [np.zeros(0)]
    for job in Job.objects.filter(pk__in=block["job_id"].unique().tolist()).select_related("template"):
        units = block.loc[block["job_id"] == job.pk, "unit_id"].tolist()
        given = job.judgments.counting().filter(unit__in=units).exclude(worker__standing__in=STOPPED)
        sheet = load(given, job.template.questions)
        for each in sheet.questions:
            own = sheet.workers[each.vectors.worker] == worker
            table = compare(each.vectors.take(own), make_gold(each.vectors.take(~own), each.given))
            scores.append(table.loc[~table["idle"], "f1"].dropna().to_numpy())
    return np.concatenate(scores)
