"""Simulated workers: who they are, what they are asked, and how they use the workbench."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import NDArray

from annotations.kinds.vectors import Bools, Floats, Ints
from scoring.methods.online import turn

SITTING = 20
"""Answers in one sitting. A bad day lasts for one."""
BAD_DAY = 0.2
"""The skill that a bad day takes away."""


@dataclass(frozen=True)
class Profile:
    name: str
    skill: float = 0.0
    """From 0 to 1, while honest."""
    cheat: str = ""
    """all-idle, all-active, random or lazy-threshold; empty for someone who always tries."""
    honest_for: int = 0
    """Answers given honestly before the cheating starts."""
    bad_days: float = 0.0
    """The share of sittings that go badly."""
    ring: int = 0
    """Accounts with the same number above 0 hand in the same answers."""


PROFILES = {
    profile.name: profile
    for profile in [
        Profile("expert", skill=0.97),
        Profile("strong", skill=0.85, bad_days=0.05),
        Profile("average", skill=0.7, bad_days=0.1),
        Profile("weak", skill=0.45, bad_days=0.15),
        Profile("all-idle", cheat="all-idle"),
        Profile("all-active", cheat="all-active"),
        Profile("random", cheat="random"),
        Profile("lazy-threshold", cheat="lazy-threshold"),
        Profile("turncoat", skill=0.85, cheat="random", honest_for=60),
        Profile("copier", skill=0.6, ring=1),
    ]
}


def everyone_answers(units: int, workers: int) -> tuple[Ints, Ints]:
    """(unit, worker) of each judgment when all answer every unit, in the same order."""
    return np.repeat(np.arange(units), workers), np.tile(np.arange(workers), units)


def some_answer(units: int, workers: int, per_unit: int, seed: int) -> tuple[Ints, Ints]:
    """(unit, worker) of each judgment when each unit goes to `per_unit` distinct workers, in a random order."""
    rng = np.random.default_rng(seed)
    # Sorted draws with repeats, spread apart by their rank, are distinct.
    drawn = np.sort(rng.integers(0, workers - per_unit + 1, (units, per_unit))) + np.arange(per_unit)
    worker = (drawn + rng.integers(0, workers, (units, 1))) % workers
    order = rng.permutation(units * per_unit)
    return order // per_unit, worker.ravel()[order]


def trait(people: Sequence[Profile], name: str, worker: Ints) -> NDArray[Any]:
    return np.array([getattr(person, name) for person in people])[worker]


def cheating(people: Sequence[Profile], worker: Ints) -> dict[str, Bools]:
    """For each cheat, the judgments that use it."""
    started = turn(worker) >= trait(people, "honest_for", worker)
    cheats = np.array([person.cheat for person in people])
    return {name: started & (cheats == name)[worker] for name in ("all-idle", "all-active", "random", "lazy-threshold")}


def shortfall(people: Sequence[Profile], worker: Ints, rng: Generator) -> Floats:
    """(judgments,) One less the worker's skill in that sitting."""
    sitting = turn(worker) // SITTING
    bad = rng.random((len(people), sitting.max(initial=0) + 1))[worker, sitting] < trait(people, "bad_days", worker)
    return (1 - trait(people, "skill", worker) + BAD_DAY * bad).clip(0, 1)


def originals(people: Sequence[Profile], unit: Ints, worker: Ints) -> Ints:
    """(judgments,) The row that each one hands in: its own, or the first that its ring gave on the unit."""
    ring, source = trait(people, "ring", worker), np.arange(len(unit))
    rows = np.flatnonzero(ring)
    _, first, group = np.unique(unit[rows] * (ring.max(initial=0) + 1) + ring[rows], True, True)
    source[rows] = rows[first[group]]
    return source


def telemetry(people: Sequence[Profile], worker: Ints, difficulty: Floats, seed: int) -> pd.DataFrame:
    """The paper's seven behavioural measures for each judgment; `difficulty` is its unit's D.

    Harder units take longer, the skilled consult the week viewer more, and cheats hurry.
    """
    rng = np.random.default_rng(seed)
    skill = trait(people, "skill", worker)
    hurry = np.where(np.any(list(cheating(people, worker).values()), axis=0), 0.12, 1.0)
    habit = rng.lognormal(0, 0.25, (len(people), 2))[worker]
    seconds = (10 + 110 * difficulty) * (1.3 - 0.5 * skill) * hurry * habit[:, 0] * rng.lognormal(0, 0.35, len(worker))
    week = (0.03 + 0.25 * skill**2) * hurry * habit[:, 1]
    measures = {"seconds": seconds.round(1)}
    for area, share in {"toolbox": 0.06, "panel": 0.8 - week, "week": week}.items():
        spent = seconds * share * rng.uniform(0.6, 1.1, len(worker))
        measures |= {f"{area}_moves": rng.poisson(14 * spent), f"{area}_ms": (1000 * spent).astype(np.int64)}
    return pd.DataFrame(measures)
