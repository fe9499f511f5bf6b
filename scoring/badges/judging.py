"""Gives each finished block of answers its verdict. A block ends by the count of all answers, benchmarks or not."""

from collections.abc import Iterator
from datetime import datetime
from itertools import batched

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
PATIENCE = 8
"""Blocks after which one that still cannot be checked is unproven."""
KEY = ("id", "worker_id", "job_id", "unit_id")
AT_ONCE = 50


def rewarded_jobs(project: Project) -> list[int]:
    """A badge in the middle of a study would be feedback that the study did not plan."""
    return list(labelling_jobs(project).filter(phase=False).values_list("pk", flat=True))


def judge_blocks(project: Project, scores: Run, before: datetime) -> None:
    """`scores` covers the answers that were given `before`."""
    jobs, answers = rewarded_jobs(project), scores.table("answers")
    # Marking nothing is right on an idle unit, and proves nothing.
    marked = answers.loc[answers["f1"].notna() & ~answers["idle"].astype(bool), [*KEY, "f1"]]
    proven = marked.groupby("worker_id").size().loc[lambda count: count >= FEWEST].index
    judged = dict(Block.objects.filter(worker__project=project).values_list("worker").annotate(Count("pk")))
    working = Enrolment.objects.filter(job__in=jobs, worker__role=Role.ANNOTATOR).exclude(worker__standing__in=STOPPED)
    counts = working.values_list("worker").annotate(Sum("done"))
    due = [worker for worker, done in counts if done // BLOCK > judged.get(worker, 0) and worker in proven]
    for workers in batched(due, AT_ONCE, strict=False):
        firsts = Judgment.objects.filter(worker__in=workers, job__in=jobs, supersedes=None, late=False)
        given = frame(firsts.filter(created__lt=before), *KEY).astype("int64").sort_values("id")
        f1 = _as_first_given(marked[marked["worker_id"].isin(workers)], given)
        found = [
            (worker, number, *verdict)
            for worker, own in given.groupby("worker_id")
            for first in [judged.get(worker, 0)]
            for number, verdict in enumerate(_verdicts(worker, own.iloc[first * BLOCK :], f1[worker]), first + 1)
        ]
        times = dict(Judgment.objects.filter(pk__in=[last for *_, last in found]).values_list("pk", "created"))
        Block.objects.bulk_create(
            Block(worker_id=worker, number=number, verdict=verdict, judged=times[last])
            for worker, number, verdict, last in found
        )


def _as_first_given(marked: pd.DataFrame, given: pd.DataFrame) -> dict[int, pd.Series]:
    """Each worker's F1 by the id of the first answer, so that a correction cannot move a benchmark to a later block."""
    both = marked.merge(given, how="left", on=["worker_id", "job_id", "unit_id"], suffixes=("", "_first"))
    both = both.set_axis(both["id_first"].fillna(both["id"])).sort_index()
    return dict(iter(both.groupby("worker_id")["f1"]))


def _verdicts(worker: int, waiting: pd.DataFrame, marked: pd.Series) -> Iterator[tuple[Verdict, int]]:
    """For the whole blocks among the `waiting` answers, until one cannot be judged yet: the verdict, and the id of
    the answer that settled it.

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
        yield verdict, int(ids[(last + 1) * BLOCK - 1])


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
