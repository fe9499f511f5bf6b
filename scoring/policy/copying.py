"""Accounts that hand in the same answers: found in runs, and put into words for their flags."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from annotations.kinds.vectors import Bools, Ints, Vectors
from annotations.models import Project
from scoring.methods.copying import find_copying
from scoring.policy.history import Past

COLUMNS = {"worker_id": "int64", "other_id": "int64", "shared": "int64", "identical": "int64", "since": "int64"}
LEAST_MATCHES = 5
"""Fewer identical answers are no ground for suspicion, however unlikely they look."""
LEAST_CROWD = 4
"""On a unit without gold and with fewer answers than this, two who agree may simply be right."""
NAMED = 3


def suspects(
    answers: Vectors, gold: Vectors, ids: Ints, suggested: Bools, workers: Ints, pasts: Mapping[int, Past]
) -> pd.DataFrame:
    """One row per suspect and account that they match. `ids` are the answers' and `workers` the worker indexes'.

    Once a person has decided about a suspect, only later answers count against them: those after the judgment `since`.
    People who were `suggested` the same starting point give the same answer without copying.
    """
    checkable = np.isin(answers.unit, gold.unit) | (np.bincount(answers.unit)[answers.unit] >= LEAST_CROWD)
    answers, ids = answers.take(checkable & ~suggested), ids[checkable & ~suggested]
    if not len(answers):
        return pooled([])
    since = np.array([pasts.get(worker, Past()).looked_at for worker in workers.tolist()], np.int64)
    pairs = _both_ways(find_copying(answers, gold))
    seen = since[pairs["worker"]] > 0
    if seen.any():
        old = np.isin(answers.worker, pairs["worker"]) & (ids <= since[answers.worker])
        again = _both_ways(find_copying(answers.take(~old), gold))
        pairs = pd.concat([pairs[~seen], again[again["worker"].isin(pairs.loc[seen, "worker"])]])
    worker, other = pairs["worker"].to_numpy(), pairs["other"].to_numpy()
    return pairs.assign(worker_id=workers[worker], other_id=workers[other], since=since[worker])[list(COLUMNS)]


def pooled(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Each pair once, with its strongest evidence."""
    rows = pd.concat([pd.DataFrame(columns=list(COLUMNS)).astype(COLUMNS), *tables])
    rows = rows.sort_values(["worker_id", "identical", "other_id"], ascending=[True, False, True])
    return rows.drop_duplicates(["worker_id", "other_id", "since"], ignore_index=True)


def in_words(project: Project, pairs: pd.DataFrame, pasts: Mapping[int, Past]) -> dict[int, str]:
    """By worker id. What a run found before a person's latest decision is left out."""
    names = dict(project.workers.values_list("pk", "name"))
    matches: dict[int, list[str]] = {}
    for worker, other, shared, identical, since in pairs.itertuples(index=False):
        if since >= pasts.get(worker, Past()).looked_at:
            matches.setdefault(worker, []).append(f"{names[other]} on {identical} of {shared} shared units")
    return {
        worker: f"May be copying: the very same answer as {', and as '.join(each[:NAMED])}"
        + (f", and as {len(each) - NAMED} more." if len(each) > NAMED else ".")
        for worker, each in matches.items()
    }


def _both_ways(pairs: pd.DataFrame) -> pd.DataFrame:
    pairs = pairs[pairs["identical"] >= LEAST_MATCHES]
    swapped = pairs.rename(columns={"worker": "other", "other": "worker"})
    return pd.concat([pairs, swapped], ignore_index=True).astype({"worker": np.int64, "other": np.int64})
