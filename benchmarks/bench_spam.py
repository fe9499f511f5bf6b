"""How well likely spam and groups are found: on simulated crowds, and on public sets whose truth is known."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.report import Figure
from crowdtruth.metrics import disagreement

KINDS = ["careful"] * 28 + ["group"] * 6 + ["random"] * 3 + ["constant"] * 2 + ["everything"]


def run() -> Iterator[Figure]:
    workers = pd.concat(_simulated(seed) for seed in range(50))
    for kind, rows in workers.groupby("kind"):
        yield Figure(
            f"Simulated, {kind}: flagged as spam", 100 * rows["likely_spam"].mean(), "%", detail=f"of {len(rows)}"
        )
        yield Figure(f"Simulated, {kind}: put in a group", 100 * rows["group"].notna().mean(), "%")
    folders = sorted(Path(os.environ["CAFED_REAL_DATA"], "crowd/choices").glob("*/"))
    for flagged, rows in pd.concat(map(_real, folders)).groupby("likely_spam"):
        name = f"Public sets: accuracy of workers {'flagged' if flagged else 'not flagged'}"
        yield Figure(name, 100 * rows["accuracy"].mean(), "%", detail=f"{len(rows)} workers")


def _simulated(seed: int) -> pd.DataFrame:
    """Ten of forty workers answer each of 400 units. The group reads two of the six labels the other way round."""
    random, rows = np.random.default_rng(seed), []
    skill = random.uniform(0.65, 0.95, len(KINDS))
    for unit, truth in enumerate(random.integers(6, size=400).tolist()):
        for worker in random.choice(len(KINDS), 10, replace=False):
            kind, guess = KINDS[worker], int(random.integers(6))
            meant = {0: 1, 1: 0}.get(truth, truth) if kind == "group" else truth
            fixed = {"random": [guess], "constant": [5], "everything": list(range(6))}
            rows.append((unit, worker, fixed.get(kind, [meant if random.random() < skill[worker] else guess])))
    found = disagreement(pd.DataFrame(rows, columns=["unit", "worker", "answer"])).workers
    return found.assign(kind=np.array(KINDS)[found["worker"]])


def _real(folder: Path) -> pd.DataFrame:
    """The workers with at least five answers on units whose truth is known."""
    answers = pd.read_csv(folder / "answers.csv")
    known = answers.merge(pd.read_csv(folder / "truth.csv"), on="unit")
    right = (known["answer_x"] == known["answer_y"]).groupby(known["worker"])
    return disagreement(answers).workers.join(
        right.mean()[right.size() >= 5].rename("accuracy"), on="worker", how="inner"
    )
