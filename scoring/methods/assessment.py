"""Everything that gold says about a set of judgments and their workers, in one call."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Floats, Ints, Vectors
from scoring.methods import online, weights
from scoring.methods.accuracy import COUNTS, SCORES, Comparison
from scoring.methods.settings import Settings
from scoring.methods.wave import Wave, wave

__all__ = ["Assessment", "Scorer", "Settings", "assess"]

Question = tuple[Vectors, Vectors, Ints]
"""One question's answers, its gold, and each answer's row among the judgments."""


@dataclass(frozen=True)
class Assessment:
    answers: pd.DataFrame
    """One row per judgment: its own columns, tp, fp, fn, tn, hamming, activity, precision, recall, f1, idle,
    combined, grade (what trust averages), merit (what the vote weight averages), and the worker's online score,
    trust and evidence (benchmarks counted toward trust) after it. Scores are NaN without gold; trust is NaN too on an
    answer that is not the latest."""
    workers: pd.DataFrame
    """One row per worker: benchmarks, hamming, activity, precision, recall, f1, online, trust, evidence, wave, weight
    and vote_weight."""
    minutes: pd.DataFrame
    """WAVE's column weights: question, unit, start, end, weight."""


class Scorer:
    """Scores the judgments once, so that workers can be weighed on any part of them."""

    def __init__(self, questions: Sequence[Question], judgments: pd.DataFrame, workers: int, settings: Settings):
        self.workers, self.settings = workers, settings
        self._questions: list[tuple[Comparison, Ints, Bools]] = []
        tables = []
        for answers, gold, rows in questions:
            on_benchmark = np.isin(answers.unit, gold.unit)
            comparison = Comparison(answers if on_benchmark.all() else answers.take(on_benchmark), gold)
            table = _with_products(comparison.scores(), settings).set_axis(rows[on_benchmark])
            scored = table["f1"].notna().to_numpy()
            self._questions.append((comparison, rows[on_benchmark], scored))
            tables.append(table[scored])
        scores = _across_questions(tables, len(judgments)).set_axis(judgments.index)
        self.answers = pd.concat([judgments, scores], axis="columns")
        self.feeds: Bools = (judgments["latest"].astype(bool) & scores["f1"].notna()).to_numpy()
        """(judgments,) Those that feed the weights and the policy."""

    def wave(self, among: Bools) -> Wave:
        return wave([(each, scored & among[rows]) for each, rows, scored in self._questions], self.workers)

    def weights(self, among: Bools, wave: Floats) -> dict[str, Floats]:
        answers = self.answers.loc[among, ["worker", "difficulty", "f1", "hamming", "tp", "merit"]]
        return {
            "weight": weights.expertise_weight(answers, wave, self.settings),
            "vote_weight": weights.vote_weight(answers, wave, self.settings),
        }

    def replay(self) -> pd.DataFrame:
        """The answers with online, trust and evidence: all that the policy needs."""
        answers, remember = self.answers, self.settings.remember
        worker, difficulty = answers["worker"].to_numpy(np.int64), answers["difficulty"].to_numpy(np.float64)
        grade = np.where(self.feeds, answers["grade"], np.nan)
        trust, evidence = online.trust(worker, grade, answers["idle"].to_numpy(), difficulty, remember)
        score = online.online(worker, answers["combined"].to_numpy(), difficulty, remember)
        return answers.assign(online=score, trust=trust, evidence=evidence)


def assess(
    questions: Sequence[Question], judgments: pd.DataFrame, workers: int, settings: Settings, aside: Bools | None = None
) -> Assessment:
    """`judgments` is in order of submission, with the columns worker, unit, difficulty (the number D) and latest.

    Only a worker's latest answer on a benchmark feeds the means, the weights and trust; the online score replays all.
    Workers who are set `aside`, such as the banned, are scored but get no weight and change nobody else's.
    """
    scorer = Scorer(questions, judgments.astype({"worker": np.int64, "difficulty": np.float64}), workers, settings)
    aside = np.zeros(workers, np.bool_) if aside is None else aside
    answers = scorer.replay()
    among = scorer.feeds & ~aside[answers["worker"]]
    result = scorer.wave(among)
    weighed = {name: np.where(aside, np.nan, each) for name, each in scorer.weights(among, result.workers).items()}
    fed = answers.loc[scorer.feeds, ["worker", *SCORES, "trust", "evidence"]].groupby("worker")
    table = fed[SCORES].mean().reindex(range(workers))
    table.insert(0, "benchmarks", fed.size().reindex(table.index, fill_value=0))
    table = table.assign(
        online=answers["online"].groupby(answers["worker"]).last(),
        trust=fed["trust"].last(),
        evidence=fed["evidence"].last().reindex(table.index, fill_value=0),
        wave=result.workers,
        **{name: each / (np.nansum(each) or 1) for name, each in weighed.items()},
    )
    return Assessment(answers, table, result.minutes)


def _with_products(scores: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    combined = weights.merit(scores, "activity", settings)
    grade = combined.mask(scores["idle"], scores["hamming"])
    return scores.assign(combined=combined, grade=grade, merit=weights.merit(scores, "recall", settings))


def _across_questions(tables: list[pd.DataFrame], judgments: int) -> pd.DataFrame:
    """Counts are summed and scores averaged. A judgment is idle if all of its questions are."""
    every = pd.concat(tables)
    row = every.index.to_numpy(np.int64)
    questions = np.bincount(row, minlength=judgments).astype(np.float64)
    questions[questions == 0] = np.nan
    sums = {name: np.bincount(row, every[name].to_numpy(), judgments) for name in every}
    pooled = {name: total / (questions / questions if name in COUNTS else questions) for name, total in sums.items()}
    return pd.DataFrame(pooled | {"idle": pooled["idle"] == 1}, copy=False)
