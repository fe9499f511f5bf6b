"""The paper's two votes as consensus methods. Their probability is the share of the vote."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Floats
from scoring.methods.assessment import Settings, assess
from scoring.methods.consensus.evidence import Consensus, Evidence, Tally
from scoring.methods.settings import DIFFICULTY
from scoring.methods.voting import vote


def majority(evidence: Evidence) -> Consensus:
    return _voted(evidence, None)


def weighted(evidence: Evidence) -> Consensus:
    """Without weights they come from the gold, and without gold they are equal."""
    return _voted(evidence, gold_weights(evidence) if evidence.weights is None else evidence.weights)


def gold_weights(evidence: Evidence, difficulty: Floats | None = None, column: str = "vote_weight") -> Floats | None:
    """(workers,) A column of the assessment's table of workers. `difficulty` is each unit's D."""
    answers = evidence.answers
    if not np.isin(answers.unit, evidence.gold.unit).any():
        return None
    each = DIFFICULTY["medium"] if difficulty is None else difficulty[answers.unit]
    judgments = pd.DataFrame({"worker": answers.worker, "unit": answers.unit, "difficulty": each, "latest": True})
    question = answers, evidence.gold, np.arange(len(answers))
    return assess([question], judgments, int(answers.worker.max()) + 1, Settings()).workers[column].to_numpy()


def _voted(evidence: Evidence, weights: Floats | None) -> Consensus:
    tally = Tally(replace(evidence, gold_decides=False))
    result = vote(evidence.answers, weights, tally.pieces)
    return tally.conclude(result.share, result.chosen)
