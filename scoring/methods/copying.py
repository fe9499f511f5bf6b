"""Finds accounts that hand in the same answers.

Good workers agree too, so a match is evidence only where it is not simply right: it is not empty, not the gold and,
among labels without gold, not the commonest answer. The rarer the answer among the others, the more it counts.
"""

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Floats, Ints, Vectors, expand

LEAST_SHARE = 0.8
"""Of the shared units where the two differ or match suspiciously, the share that must be matches."""
LEAST_SURPRISE = 1.0
"""By chance, all of a pair's matches must be rarer than one in ten to this power, times the number of workers."""
LARGEST_RING = 25
"""An answer that more workers than this gave is common, and no evidence."""


def find_copying(answers: Vectors, gold: Vectors) -> pd.DataFrame:
    """One row per suspect pair, most suspect first: worker, other, shared (units), identical (units) and surprise.

    Only a worker's last answer on a unit counts.
    """
    last = ~pd.Series(answers.worker * len(answers.length) + answers.unit).duplicated(keep="last").to_numpy()
    answers = answers.take(np.flatnonzero(last)[np.argsort(answers.worker[last], kind="stable")])
    prints = _fingerprints(answers)
    # Workers who gave the same answer on the same unit form a group.
    group = pd.DataFrame({"unit": answers.unit, "print": prints}).groupby(["unit", "print"], sort=False).ngroup()
    groups = group.to_numpy(np.int64)
    pairs = _matches(answers, groups, _suspicious(answers, gold, prints, groups))
    pairs = pairs[pairs["surprise"] >= LEAST_SURPRISE + np.log10(max(len(np.unique(answers.worker)), 1))]
    shared, identical = _overlap(answers, groups, pairs)
    pairs = pairs.assign(shared=shared, identical=identical)
    suspect = pairs[pairs["matches"] >= LEAST_SHARE * (pairs["matches"] + shared - identical)]
    columns = ["worker", "other", "shared", "identical", "surprise"]
    return suspect.sort_values("surprise", ascending=False, ignore_index=True)[columns]


def _fingerprints(vectors: Vectors) -> Ints:
    """(judgments,) Equal for equal answers, and 0 for an empty one."""
    prints = np.zeros(len(vectors), np.int64)
    np.add.at(
        prints, vectors.marks.row, pd.util.hash_array(vectors.marks.start << 32 | vectors.marks.end).view(np.int64)
    )
    return prints


def _suspicious(answers: Vectors, gold: Vectors, prints: Ints, group: Ints) -> Bools:
    size, units = np.bincount(group)[group], len(answers.length)
    expected, commonest = np.zeros((2, units), np.int64)
    expected[gold.unit] = _fingerprints(gold)
    np.maximum.at(commonest, answers.unit, size)
    commonest[gold.unit] = 0
    likely_right = (prints == expected[answers.unit]) | (
        (size == commonest[answers.unit]) & (answers.shape != "sequence")
    )
    return (prints != 0) & ~likely_right & (size > 1) & (size <= LARGEST_RING)


def _matches(answers: Vectors, group: Ints, suspicious: Bools) -> pd.DataFrame:
    """Per pair of workers, the number of suspicious matches and their summed surprise, -log10 of the chance."""
    size, crowd = np.bincount(group)[group], np.bincount(answers.unit)[answers.unit]
    usual = (np.sum(size - 1) + 1) / (np.sum(crowd - 1) + 2)
    rows = np.flatnonzero(suspicious)
    rows = rows[np.argsort(group[rows], kind="stable")]
    surprise: Floats = -np.log10((size[rows] - 2 + usual) / (crowd[rows] - 1))
    one, other = expand(np.arange(len(rows)) + 1, np.searchsorted(group[rows], group[rows], side="right"))
    matches = pd.DataFrame(
        {"worker": answers.worker[rows[one]], "other": answers.worker[rows[other]], "surprise": surprise[one]}
    )
    return matches.groupby(["worker", "other"])["surprise"].agg(matches="size", surprise="sum").reset_index()


def _overlap(answers: Vectors, group: Ints, pairs: pd.DataFrame) -> tuple[Ints, Ints]:
    """(pairs,) The units that both answered, and those with the same answer. `answers` is sorted by worker."""
    shared, identical = np.zeros((2, len(pairs)), np.int64)
    first = np.searchsorted(answers.worker, np.arange(answers.worker.max(initial=0) + 2))
    given, others = np.full(len(answers.length), -1), pairs["other"].to_numpy()
    for worker, places in pairs.groupby("worker").indices.items():
        own = slice(first[worker], first[worker + 1])
        given[answers.unit[own]] = group[own]
        pair, rows = expand(first[others[places]], first[others[places] + 1])
        shared[places] = np.bincount(pair, given[answers.unit[rows]] >= 0)
        identical[places] = np.bincount(pair, given[answers.unit[rows]] == group[rows])
        given[answers.unit[own]] = -1
    return shared, identical
