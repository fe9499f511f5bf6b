"""What earns a verdict and a badge. Nothing here reads the database."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, tzinfo

import numpy as np

from annotations.kinds.vectors import Floats
from scoring.models import Block

Verdict = Block.Verdict
BLOCK = 25
"""Answers that are judged together. Nothing that depends on accuracy changes in between."""
FEWEST, LATEST = 10, 24
"""A verdict rests on the worker's latest benchmarks: at least the first number of them, at most the second."""
CAREFUL_AT, SHARP_AT = 0.7, 0.85
SLUMP = 0.35
"""A block that averages under this is unproven, however good the work before it was."""
POINTS: dict[str, int] = {Verdict.UNPROVEN: 0, Verdict.CAREFUL: BLOCK, Verdict.SHARP: 2 * BLOCK}


@dataclass(frozen=True)
class Badge:
    name: str
    rewards: str
    description: str
    measure: str
    goal: int


BADGES = [
    Badge("Good start", "volume", "25 careful answers", "careful", 25),
    Badge("Hundred", "volume", "100 careful answers", "careful", 100),
    Badge("Long haul", "volume", "500 careful answers", "careful", 500),
    Badge("Sharp eye", "accuracy", "A block of very accurate answers", "sharp", 1),
    Badge("Eagle eye", "accuracy", "5 blocks of very accurate answers", "sharp", 5),
    Badge("Steady hand", "steadiness", "3 careful blocks in a row", "streak", 3),
    Badge("Rock steady", "steadiness", "10 careful blocks in a row", "streak", 10),
    Badge("Regular", "steadiness", "Careful blocks on 3 different days", "days", 3),
]


@dataclass(frozen=True)
class Award:
    badge: Badge
    reached: int
    """Toward the badge's goal."""
    earned: datetime | None


def verdict(scores: Floats) -> Verdict:
    """From the F1 of a worker's benchmarks so far. The mean less two standard errors keeps lucky guessers out."""
    recent = scores[-LATEST:]
    low = recent.mean() - 2 * recent.std(ddof=1) / np.sqrt(len(recent))
    return Verdict.SHARP if low >= SHARP_AT else Verdict.CAREFUL if low >= CAREFUL_AT else Verdict.UNPROVEN


def awards(blocks: Iterable[Block], zone: tzinfo) -> list[Award]:
    """Every badge, earned or not, after one worker's blocks in their order."""
    tally = dict.fromkeys(["careful", "sharp", "streak", "days"], 0)
    days: set[date] = set()
    earned: dict[Badge, datetime] = {}
    for block in blocks:
        if block.verdict == Verdict.UNPROVEN:
            tally["streak"] = 0
            continue
        days.add(block.judged.astimezone(zone).date())
        tally["careful"] += BLOCK
        tally["sharp"] += block.verdict == Verdict.SHARP
        tally["streak"] += 1
        tally["days"] = len(days)
        earned = {badge: block.judged for badge in BADGES if tally[badge.measure] >= badge.goal} | earned
    return [
        Award(badge, badge.goal if badge in earned else tally[badge.measure], earned.get(badge)) for badge in BADGES
    ]
