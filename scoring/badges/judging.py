"""Gives each finished block of answers its verdict. A block ends by the count of all answers, benchmarks or not."""

from collections.abc import Iterator
from datetime import datetime

import numpy as np
import pandas as pd
from django.db.models import Count, QuerySet, Sum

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
PATIENCE = 8
"""Blocks after which one that still cannot be checked is unproven."""
KEY = ("id", "job_id", "unit_id")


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
            given = Judgment.objects.filter(worker=worker, job__in=jobs, supersedes=None, late=False)
            waiting = given.filter(created__lt=before).order_by("pk")[first * BLOCK :]
            verdicts = _verdicts(
                worker, frame(waiting, *KEY, "created"), _as_first_given(marked.get_group(worker), given)
            )
            Block.objects.bulk_create(
                Block(worker_id=worker, number=number, verdict=verdict, judged=time)
                for number, (verdict, time) in enumerate(verdicts, first + 1)
            )


def _as_first_given(marked: pd.DataFrame, given: QuerySet[Judgment]) -> pd.Series:
    """F1 by the id of the first answer, so that correcting a benchmark cannot carry it into a later block."""
    first = frame(given.filter(unit__in=marked["unit_id"].tolist()), *KEY).astype("int64")
    both = marked.merge(first, how="left", on=["job_id", "unit_id"], suffixes=("", "_first"))
    return both["f1"].set_axis(both["id_first"].fillna(both["id"])).sort_index()


def _verdicts(worker: int, waiting: pd.DataFrame, marked: pd.Series) -> Iterator[tuple[Verdict, datetime]]:
    """For the whole blocks among the `waiting` answers, until one cannot be judged yet.

    A block without a benchmark is judged with the next that has one or, failing that, against other workers' answers.
    """
    ids, f1 = waiting["id"].to_numpy(np.int64), marked.to_numpy()
    so_far = np.searchsorted(marked.index, ids[BLOCK - 1 :: BLOCK], side="right")
    for block in range(len(so_far)):
        earlier = np.searchsorted(marked.index, ids[block * BLOCK])
        last = max(block, int(np.searchsorted(so_far, max(FEWEST, earlier + 1))))
        if last < min(len(so_far), block + PATIENCE):
            own = f1[earlier : so_far[last]]
        else:
            last, answers = block, waiting.iloc[block * BLOCK : (block + 1) * BLOCK]
            own = _against_others(worker, answers) if so_far[block] >= FEWEST else f1[:0]
        if not len(own) and len(so_far) < block + PATIENCE:
            return
        holds = len(own) and own.mean() >= rules.SLUMP
        verdict = rules.verdict(f1[: so_far[last]]) if holds else Verdict.UNPROVEN
        yield verdict, waiting["created"].iloc[(last + 1) * BLOCK - 1]


def _against_others(worker: int, block: pd.DataFrame) -> Floats:
    """The F1 of the worker's answers against the others' majority where it marks anything; none if too few do."""
    shared = Judgment.objects.filter(unit__in=block["unit_id"].tolist(), current=True)
    shared = shared.exclude(worker__standing__in=STOPPED)
    scores = [np.zeros(0)]
    jobs = Job.objects.filter(pk__in=shared.exclude(worker=worker).values("job")).select_related("template")
    for job in jobs.filter(pk__in=block["job_id"].unique().tolist()):
        sheet = load(shared.filter(job=job), job.template.questions)
        for each in sheet.questions:
            own = sheet.workers[each.vectors.worker] == worker
            table = compare(each.vectors.take(own), make_gold(each.vectors.take(~own), each.given))
            scores.append(table.loc[~table["idle"], "f1"].dropna().to_numpy())
    found = np.concatenate(scores)
    return found if len(found) >= FEWEST_SHARED else found[:0]
