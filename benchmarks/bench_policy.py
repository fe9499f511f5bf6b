"""The policy's defaults on simulated workers. The defaults were set on seeds under 100; these seeds are others."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.report import Figure
from scoring.methods.copying import find_copying
from scoring.methods.policy import CHOICE_RULES, Rules
from scoring.methods.simulation import PROFILES, everyone_answers, some_answer
from scoring.methods.simulation.trial import careers, choice_pool, curve_pool, outcomes

SEEDS = range(1000, 1050)
"""Each is a project with benchmarks of its own."""
WORKERS = 200
"""Of each profile in each project."""
KINDS = {"Curves": (curve_pool, Rules()), "Choices": (choice_pool, CHOICE_RULES)}
CHEATS = {"all-idle": 5, "all-active": 5, "random": 5, "lazy-threshold": 5, "turncoat": 6}
"""The benchmarks that each may cheat on before the pause."""
HONEST = ["expert", "strong", "average", "weak"]


def run(seeds=SEEDS):
    for kind, (make_pool, rules) in KINDS.items():
        pools = {seed: make_pool(seed) for seed in seeds}
        for place, name in enumerate([*CHEATS, *HONEST]):
            trials = (careers(pool, PROFILES[name], WORKERS, rules, 100 * seed + place) for seed, pool in pools.items())
            result = pd.concat(outcomes(trial, rules) for trial in trials)
            yield cheat(kind, name, result) if name in CHEATS else honest(kind, name, result)
        yield from copying(kind, make_pool)


def cheat(kind, name, result):
    caught = result["caught_after"].replace(0, np.nan).fillna(np.inf)
    half, most = caught.quantile([0.5, 0.95], interpolation="higher")
    return Figure(
        f"{kind}: {name} paused within {CHEATS[name]} benchmarks",
        100 * (caught <= CHEATS[name]).mean(),
        "%",
        at_least=None if name == "lazy-threshold" else 95,
        detail=f"half within {half:g}, 95% within {most:g}; {len(result):,} workers",
    )


def honest(kind, name, result):
    mean = result.mean()
    return Figure(
        f"{kind}: honest {name} paused in 200 units",
        100 * mean["paused"],
        "%",
        at_most=1 if name == "average" else None,
        detail=f"{mean['flagged']:.1%} flagged, {mean['trusted']:.1%} trusted; {mean['benchmarks']:.0f} benchmarks",
    )


def copying(kind, make_pool, seeds=range(2000, 2030)):
    """40 honest workers and two rings of three, on 30 benchmarks and 1,000 units that five workers answer each."""
    people = [PROFILES[name] for name in HONEST * 10] + [replace(PROFILES["copier"], ring=ring) for ring in [1, 2] * 3]
    flagged = np.zeros((len(seeds), len(people)), np.bool_)
    for row, seed in zip(flagged, seeds, strict=True):
        pool = make_pool(seed, 1030)
        benchmark, by = everyone_answers(30, len(people))
        unit, worker = some_answer(1000, len(people), 5, seed)
        answers = pool.answer(people, np.r_[benchmark, unit + 30], np.r_[by, worker], seed)
        row[find_copying(answers, pool.gold.take(np.arange(30)))[["worker", "other"]].to_numpy().ravel()] = True
    yield Figure(f"{kind}: copying accounts flagged", 100 * flagged[:, 40:].mean(), "%", at_least=95)
    yield Figure(f"{kind}: honest workers flagged for copying", 100 * flagged[:, :40].mean(), "%", at_most=1)
