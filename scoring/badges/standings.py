"""What a worker sees of their badges and of the leaderboard. All that depends on accuracy comes from blocks."""

from collections import Counter
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import Count, Sum

from annotations.errors import NotAllowed
from annotations.models import Project, Role, Worker
from annotations.models.people import STOPPED
from scoring.badges.judging import rewarded_jobs
from scoring.badges.rules import BLOCK, POINTS, awards
from scoring.models import Block, Contender


def achievements(worker: Worker) -> dict[str, Any]:
    blocks = list(worker.blocks.order_by("number"))
    enrolments = worker.enrolments.filter(job__in=rewarded_jobs(worker.project))
    answered = enrolments.aggregate(done=Sum("done", default=0))["done"]
    return {
        "answered": answered,
        "block_size": BLOCK,
        "in_block": answered % BLOCK,
        "points": sum(POINTS[block.verdict] for block in blocks),
        "on_leaderboard": Contender.objects.filter(worker=worker).exists(),
        "badges": [
            {name: getattr(award.badge, name) for name in ("name", "rewards", "description", "goal")}
            | {"reached": award.reached, "earned": award.earned}
            for award in awards(blocks, ZoneInfo(worker.project.timezone))
        ],
    }


def leaderboard(project: Project, viewer: Worker) -> list[dict[str, Any]]:
    """The annotators who chose to be on it, best first. Equal points share a rank."""
    listed = project.workers.filter(contender__isnull=False, role=Role.ANNOTATOR).exclude(standing__in=STOPPED)
    points: Counter[int] = Counter()
    verdicts = Block.objects.filter(worker__in=listed).values_list("worker", "verdict").annotate(Count("pk"))
    for worker, verdict, blocks in verdicts:
        points[worker] += POINTS[verdict] * blocks
    people = sorted(listed.values_list("pk", "name"), key=lambda each: (-points[each[0]], each[1].casefold()))
    ranks: dict[int, int] = {}
    return [
        {"rank": ranks.setdefault(points[pk], place), "name": name, "points": points[pk], "you": pk == viewer.pk}
        for place, (pk, name) in enumerate(people, 1)
    ]


def contend(worker: Worker, listed: bool) -> None:
    if not listed:
        Contender.objects.filter(worker=worker).delete()
    elif worker.can_review:
        raise NotAllowed("The leaderboard is for annotators: experts and researchers know the gold.")
    else:
        Contender.objects.get_or_create(worker=worker)
