"""What every experiment takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import stats

from annotations.errors import Refusal
from annotations.kinds.vectors import Bools
from scoring.methods.assessment import Question, Scorer
from scoring.methods.settings import Settings

Progress = Callable[[float], object]
"""Takes the share done."""


class TooLittle(Refusal):
    """The message says what the experiment needs."""


@dataclass(frozen=True)
class Material:
    questions: Sequence[Question]
    judgments: pd.DataFrame
    """Those on benchmarks, in order of submission: worker, unit, difficulty (D), latest, expert (given as one),
    coached (given after coaching), time (in seconds), and the seven behavioural measures."""
    workers: int
    settings: Settings = field(default_factory=Settings)
    timeline: pd.DataFrame | None = None
    """The worker and time of every judgment, on a benchmark or not. By default, those of `judgments`."""
    badges: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["worker", "time"]))
    survey: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["worker", "question", "answer"]))

    def scorer(self) -> Scorer:
        return Scorer(self.questions, self.judgments, self.workers, self.settings)


@dataclass(frozen=True)
class Findings:
    summary: str
    tables: dict[str, pd.DataFrame]
    """Columns named `worker` and `unit` hold indexes."""


def phases(answers: pd.DataFrame) -> dict[str, Bools]:
    """The scored answers of those who are not experts, before and after coaching; all together unless both exist."""
    crowd = (answers["f1"].notna() & ~answers["expert"]).to_numpy()
    coached = answers["coached"].to_numpy(bool)
    apart = {"before coaching": crowd & ~coached, "after coaching": crowd & coached}
    return apart if all(mask.any() for mask in apart.values()) else {"all": crowd}


def mean_interval(rows: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """Per group, the number `n` of independent rows, their mean score, and its 95% t interval as `low` and `high`."""
    groups = rows.groupby(by, sort=False, observed=True)[value].agg(["count", "mean", "sem"])
    reach = groups["sem"] * quantile(groups["count"])
    bounds = {"low": (groups["mean"] - reach).clip(0, 1), "high": (groups["mean"] + reach).clip(0, 1)}
    return pd.DataFrame({"n": groups["count"], value: groups["mean"]} | bounds).reset_index()


def quantile(independent: int | pd.Series) -> np.ndarray:
    """How many standard errors a 95% interval reaches to each side; NaN with fewer than two observations."""
    return stats.t.ppf(0.975, independent - 1)


def need(have: int, least: int, what: str) -> None:
    if have < least:
        raise TooLittle(f"This needs at least {least} {what}; there {'is' if have == 1 else 'are'} {have}.")


def quietly(share: float) -> None:
    """The progress report of a caller who wants none."""
