"""Lets simulated workers work under a policy, with the real scoring, order of benchmarks and chance of getting one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Floats, Ints, Ranges, Vectors
from scoring.methods import online, policy
from scoring.methods.assessment import Scorer
from scoring.methods.simulation.answers import choose, paint
from scoring.methods.simulation.curves import mixed_curves
from scoring.methods.simulation.people import PROFILES, SITTING, Profile, everyone_answers
from scoring.methods.telling import telling_benchmarks

BENCHMARKS = 60
UNITS = 200
SHORTLIST = 4
"""The dispatcher draws from this many of the most telling benchmarks that a worker has not met."""
PILOT = ["expert", "strong", "strong", "average", "average", "average", "weak", "weak", "random", "lazy-threshold"]
"""The first workers of a project, whose answers put the benchmarks in order."""


@dataclass(frozen=True)
class Pool:
    """A project's benchmarks."""

    gold: Vectors
    difficulty: Floats
    answer: Callable[[Sequence[Profile], Ints, Ints, int], Vectors]
    """From people, unit, worker and a seed."""

    @property
    def idle(self) -> Bools:
        return np.bincount(self.gold.marks.row, minlength=len(self.gold)) == 0

    def scored(self, people: Sequence[Profile], rules: policy.Rules, seed: int) -> pd.DataFrame:
        """Everyone's answer on every benchmark."""
        unit, worker = everyone_answers(len(self.gold), len(people))
        judgments = pd.DataFrame({"worker": worker, "unit": unit, "difficulty": self.difficulty[unit], "latest": True})
        question = self.answer(people, unit, worker, seed), self.gold, np.arange(len(unit))
        return Scorer([question], judgments, len(people), rules.settings).answers


def curve_pool(seed: int, count: int = BENCHMARKS) -> Pool:
    curves = mixed_curves(count, seed)
    return Pool(curves.truth, curves.difficulty, partial(paint, curves))


def choice_pool(seed: int, count: int = BENCHMARKS, options: int = 4) -> Pool:
    rng, unit = np.random.default_rng(seed), np.arange(count)
    right, difficulty = rng.integers(0, options, count), rng.choice([0.2, 0.3, 0.5], count)
    gold = Vectors("single", unit, np.full(count, -1), Ranges(unit, right, right + 1), np.full(count, options))
    return Pool(gold, difficulty, partial(choose, gold, difficulty))


def careers(pool: Pool, profile: Profile, workers: int, rules: policy.Rules, seed: int) -> pd.DataFrame:
    """One row per benchmark that workers of one profile meet in their first UNITS units, were nobody ever paused.

    The columns are worker, done (units before it), cheating, grade, trust and evidence.
    """
    rng = np.random.default_rng(seed)
    seeds = rng.integers(2**32, size=4).tolist()
    pilot = pool.scored([PROFILES[name] for name in PILOT], rules, seeds.pop())
    order = np.argsort(-telling_benchmarks(pilot, pool.difficulty, pool.idle), kind="stable")
    # What each would score on each benchmark on a good day, on a bad day and once cheating.
    moods = [replace(profile, cheat="", bad_days=0), replace(profile, cheat="", bad_days=1)]
    moods.append(replace(profile, honest_for=0))
    grades = np.array([pool.scored([mood] * workers, rules, seeds.pop())["grade"] for mood in moods])
    bad_day = rng.random((workers, UNITS // SITTING)) < profile.bad_days

    everyone, done = np.arange(workers), np.full(workers, -1)
    replay, rows = online.Trust(workers, rules.settings.remember), []
    queue = np.tile(order, (workers, 1))
    for place in range(len(order)):
        drawn = rng.integers(place, min(place + SHORTLIST, len(order)), workers)
        queue[everyone, place], queue[everyone, drawn] = queue[everyone, drawn], queue[everyone, place]
        done = done + rng.geometric(policy.benchmark_chances(replay.scores, replay.evidence, rules))
        who = everyone[done < UNITS]
        unit = queue[who, place]
        cheating = (done[who] >= profile.honest_for) & bool(profile.cheat)
        grade = grades[np.where(cheating, 2, bad_day[who, done[who] // SITTING]), unit * workers + who]
        replay.add(who, grade, pool.idle[unit], pool.difficulty[unit])
        step = {"worker": who, "done": done[who], "cheating": cheating, "grade": grade}
        rows.append(pd.DataFrame(step | {"trust": replay.scores[who], "evidence": replay.evidence[who]}))
    return pd.concat(rows, ignore_index=True)


def outcomes(careers: pd.DataFrame, rules: policy.Rules) -> pd.DataFrame:
    """One row per worker: benchmarks met, whether ever paused, flagged or trusted, and `caught_after`, the benchmarks
    that they had cheated on when first paused (NaN if never)."""
    action = policy.judge(careers, rules)["action"].reindex(careers.index)
    worker = careers["worker"]
    ever = {"paused": action == "pause", "flagged": action.isin(["pause", "flag"]), "trusted": action == "trust"}
    caught = careers["cheating"].groupby(worker).cumsum().where(ever["paused"]).groupby(worker).min()
    return pd.DataFrame(ever).groupby(worker).any().assign(benchmarks=worker.value_counts(), caught_after=caught)
