"""Combines many workers' answers into one per unit, with a confidence. See docs/consensus.md."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from annotations.errors import BadInput
from annotations.kinds.vectors import Floats, Vectors
from scoring.methods.consensus import choices, marks, votes
from scoring.methods.consensus.evidence import Consensus, Evidence, Signal

__all__ = ["METHODS", "Consensus", "Signal", "combine"]


@dataclass(frozen=True)
class Method:
    title: str
    single: Callable[[Evidence], Consensus]
    """For a single choice."""
    marks: Callable[[Evidence], Consensus]
    """For every other shape."""


METHODS = {
    "auto": Method("Automatic", choices.auto, marks.auto),
    "majority": Method("Majority", votes.majority, votes.majority),
    "weighted": Method("Weighted vote", votes.weighted, votes.weighted),
    "dawid-skene": Method("Dawid-Skene", choices.dawid_skene, marks.dawid_skene),
}


def combine(
    answers: Vectors,
    method: str = "auto",
    gold: Vectors | None = None,
    weights: Floats | None = None,
    signal: Signal | None = None,
    gold_decides: bool = True,
) -> Consensus:
    """`gold` lies on the same units. Only the weighted vote reads `weights` (workers,), and only `auto` the signal.

    Where there is gold, `auto` and Dawid-Skene return it, unless `gold_decides` is off. A vote is always the crowd's.
    """
    if method not in METHODS:
        raise BadInput(f"There is no method named {method!r:.40}. Choose one of: {', '.join(METHODS)}.")
    gold = answers.take(np.arange(0)) if gold is None else gold
    evidence = Evidence(answers, gold, weights, signal, gold_decides)
    if not len(answers) or not len(answers.marks.row) + len(gold.marks.row):
        return votes.majority(evidence)
    return (METHODS[method].single if answers.shape == "single" else METHODS[method].marks)(evidence)
