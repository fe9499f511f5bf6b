"""What follows from a worker's trust: a decision, and how often they get a benchmark.

`trust` and `evidence` are the columns of those names in an assessment. Trust is NaN or None until there is evidence.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from annotations.errors import BadInput
from annotations.kinds.vectors import Floats
from scoring.methods.settings import Settings

Action = Literal["trust", "flag", "pause", "nothing"]

NEWCOMER_SHARE = 0.5
FADING = 0.8
"""Each benchmark past the minimum evidence leaves this much of the newcomer's share."""


@dataclass(frozen=True)
class Rules:
    """The defaults suit answers that are scored by degree, such as curves."""

    settings: Settings = field(default_factory=Settings)
    trust_at: float = 0.85
    """Trust a worker from this score up, once there is twice the minimum evidence."""
    flag_below: float = 0.3
    pause_below: float = 0.25
    recent_below: float = 0.08
    """A pause also needs the last `min_evidence` benchmarks to average under this, which spares honest bad days."""
    min_evidence: int = 5
    """Benchmarks that must have counted before anyone is flagged or paused."""
    benchmark_share: float = 0.1
    """The share of a trusted worker's units that are benchmarks. Others get more."""

    def __post_init__(self) -> None:
        if not 0 <= self.pause_below <= self.flag_below <= self.trust_at <= 1:
            raise BadInput("The thresholds must lie between 0 and 1, and rise from pausing to flagging to trusting.")
        if not 0 <= self.recent_below <= 1:
            raise BadInput("The limit for recent benchmarks must lie between 0 and 1.")
        if self.min_evidence < 1:
            raise BadInput("The minimum evidence must be at least one benchmark.")
        if not 0 < self.benchmark_share <= 1:
            raise BadInput("The benchmark share must be above 0 and at most 1.")


CHOICE_RULES = Rules(Settings(remember=3), flag_below=0.5, pause_below=0.45, recent_below=0.3, min_evidence=11)
"""For single choices. Right or wrong says less than a curve does, and a guess is often right, so more must count."""


@dataclass(frozen=True)
class Decision:
    action: Action
    reason: str


def judge(answers: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """The answers that counted toward trust, with `recent` and the `action` that the rules call for after each.

    `answers` is an assessment's, or its rows for some workers. `recent` is the mean grade of the worker's last
    `min_evidence` benchmarks.
    """
    counted = answers[answers["evidence"] > 0].drop_duplicates(["worker", "evidence"])
    total = counted["grade"].groupby(counted["worker"]).cumsum()
    before = total.groupby(counted["worker"]).shift(rules.min_evidence, fill_value=0)
    trust, evidence = counted["trust"].to_numpy(), counted["evidence"].to_numpy()
    recent = (total - before).to_numpy() / np.minimum(evidence, rules.min_evidence)
    enough = evidence >= rules.min_evidence
    cases = {
        "pause": enough & (trust < rules.pause_below) & (recent < rules.recent_below),
        "flag": enough & (trust < rules.flag_below),
        "trust": (evidence >= 2 * rules.min_evidence) & (trust >= rules.trust_at),
    }
    return counted.assign(recent=recent, action=np.select(list(cases.values()), list(cases), "nothing"))


def decide_all(answers: pd.DataFrame, rules: Rules, *, may_pause: bool = True) -> dict[int, Decision]:
    """The decision on each worker for whom a benchmark has counted."""
    last = judge(answers, rules).drop_duplicates("worker", keep="last")
    rows = last[["worker", "action", "trust", "recent", "evidence"]].itertuples(index=False)
    return {worker: _explain(rules, may_pause, *row) for worker, *row in rows}


def decide(answers: pd.DataFrame, rules: Rules, *, may_pause: bool = True) -> Decision:
    """The decision on one worker, from their rows of an assessment's answers.

    Pass `may_pause=False` when the cause is not the worker's own answer, such as a change of gold.
    """
    decisions = decide_all(answers, rules, may_pause=may_pause).values()
    return next(iter(decisions), Decision("nothing", "No benchmark has counted yet."))


def _explain(rules: Rules, may_pause: bool, action: Action, trust: float, recent: float, evidence: int) -> Decision:
    score = f"Trust is {_shown(trust)} after {evidence} benchmark{'s' * (evidence != 1)}"
    if action == "pause":
        last = f"the last {rules.min_evidence} average {_shown(recent)}"
        reason = f"{score} (the limit is {rules.pause_below:g}), and {last} (the limit is {rules.recent_below:g})."
        return Decision("pause" if may_pause else "flag", reason)
    if action == "flag":
        return Decision(action, f"{score}; workers are flagged under {rules.flag_below:g}.")
    if action == "trust":
        return Decision(action, f"{score}; workers are trusted from {rules.trust_at:g}.")
    return Decision(action, f"{score}." if evidence >= rules.min_evidence else f"{score}, too few to act on.")


def _shown(score: float) -> str:
    """Rounded down, so that a score under a limit never reads as the limit."""
    return f"{np.floor(score * 100 + 1e-9) / 100:.2f}"


def benchmark_chances(trust: ArrayLike, evidence: ArrayLike, rules: Rules) -> Floats:
    """`benchmark_chance` for many workers."""
    known = np.nan_to_num(np.asarray(trust, np.float64))
    doubt = np.interp(known, [rules.flag_below, rules.trust_at], [3, 1])
    newcomer = NEWCOMER_SHARE * FADING ** np.maximum(np.asarray(evidence) - rules.min_evidence, 0)
    return np.maximum(rules.benchmark_share * doubt, newcomer).clip(0, max(NEWCOMER_SHARE, rules.benchmark_share))


def benchmark_chance(trust: float | None, evidence: int, rules: Rules) -> float:
    """The probability that the worker's next unit is a benchmark. Draw anew for every unit, so there is no pattern.

    It starts at one half, and thins to the benchmark share for a trusted worker, or thrice that for a flagged one.
    """
    return float(benchmark_chances(np.nan if trust is None else trust, evidence, rules))
