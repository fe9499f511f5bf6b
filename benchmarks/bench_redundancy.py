"""Adaptive redundancy, replayed on the public choices with its default rule. Needs CAFED_REAL_DATA."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from annotations.answer_files import read_answers
from benchmarks.report import Figure
from scoring.methods.redundancy import Rule, replay

SEEDS = (1, 2, 3)


def run() -> Iterator[Figure]:
    root, rows = Path(os.environ["CAFED_REAL_DATA"], "crowd/choices"), []
    for peer in pd.read_csv(root / "baselines.csv").itertuples():
        read = read_answers(root / peer.set / "answers.csv", root / peer.set / "truth.csv")
        assert read.gold is not None
        unit, right = read.gold.unit, read.gold.marks.start
        replays = [replay(read.answers, Rule(), seed) for seed in SEEDS]
        accuracy = np.mean([result.marks.start[unit] == right for result, _ in replays])
        share = np.mean([taken for _, taken in replays])
        rows.append((share, accuracy, peer.majority))
        detail = f"accuracy {accuracy:.3f}; majority of all {peer.majority:.3f}"
        yield Figure(f"Share of the judgments taken on {peer.set}", share, detail=detail)
    share, accuracy, majority = np.mean(rows, axis=0)
    yield Figure("Mean share of the judgments taken", share, at_most=0.5)
    yield Figure("Mean accuracy, at least the majority's of all judgments", accuracy, at_least=majority)
