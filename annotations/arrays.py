"""Turns judgments into the arrays that the pure packages take, in bulk."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
import pandas as pd
from django.db import connection, transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from annotations.kinds import KINDS
from annotations.kinds.base import Answers, Question
from annotations.kinds.vectors import Bools, Ints, Ranges, Vectors
from annotations.models import Judgment, Unit
from annotations.models.units import unpack_watts

CHUNK = 4000


@dataclass(frozen=True)
class Encoded:
    """One question's answers."""

    question: Question
    vectors: Vectors
    rows: Ints
    """For each vector, its row in `Sheet.judgments`: an optional question may have been left out."""
    given: Vectors
    """The answers that were given to `load` besides the judgments, on the same columns. Their worker is -1."""

    def decode(self, marks: Ranges, rows: int) -> list[Any]:
        """Marks on these columns, as one answer per row."""
        kind = KINDS[self.question["kind"]]
        return [kind.decode(self.question, each, self.vectors.labels) for each in marks.to_lists(rows)]


@dataclass(frozen=True)
class Sheet:
    judgments: pd.DataFrame
    """In order of submission: id, unit_id, worker_id, their indexes `unit` and `worker`, and any further columns."""
    units: Ints
    """The id of each unit index, ascending."""
    workers: Ints
    """The id of each worker index, ascending."""
    questions: Sequence[Encoded]


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Rows and parsed answers hold no cycles, and searching them for some takes longer than making them."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def frame(rows: QuerySet, *columns: str, **expressions: Any) -> pd.DataFrame:
    names = [*columns, *expressions]
    # Outside a transaction PostgreSQL makes all rows at once. Inside, it goes at this process's pace, which may be low.
    with transaction.atomic(savepoint=False) if connection.vendor == "postgresql" else nullcontext():
        return pd.DataFrame(rows.annotate(**expressions).values_list(*names).iterator(CHUNK), columns=names)


@_without_collecting()
def load(
    judgments: QuerySet[Judgment] | Sequence[QuerySet[Judgment]],
    questions: Sequence[Question],
    columns: Sequence[str] = (),
    given: Mapping[int, Mapping[str, Any]] | None = None,
    makes_gold: Callable[[pd.DataFrame], Bools] | None = None,
) -> Sheet:
    """`given` holds further answers by unit id, such as gold. Their units are in the sheet even if nobody answered.

    Several sets of judgments that share none are read one by one: joining them with OR can take quadratic time.

    Given boxes are fitted to the crowd's. With `makes_gold`, which picks rows, the crowd's are fitted to the given
    ones and then to the picked, so that no worker has a say in gold or in another's score.
    """
    given = given or {}
    # Parsing all the JSON in one call is several times faster than letting each row parse its own.
    ids, sets = ["id", "unit_id", "worker_id"], [judgments] if isinstance(judgments, QuerySet) else judgments
    parts = [frame(each.order_by(), *ids, *columns, text=Cast("answers", TextField())) for each in sets]
    rows = pd.concat([part for part in parts if len(part)] or parts).astype(dict.fromkeys(ids, np.int64))
    rows = rows.sort_values("id", ignore_index=True)
    del parts
    answers = [*_parse(rows.pop("text").tolist()), *given.values()]

    units, unit = np.unique(np.concatenate([rows.unit_id, np.fromiter(given, np.int64)]), return_inverse=True)
    workers, worker = np.unique(rows.worker_id.to_numpy(), return_inverse=True)
    rows["unit"], rows["worker"] = unit[: len(rows)], worker
    worker = np.concatenate([worker, np.full(len(given), -1)])
    length, gaps = _extents(units)
    rank = np.where(worker < 0, 0 if makes_gold else 3, 2)
    if makes_gold:
        rank[np.flatnonzero(makes_gold(rows))] = 1

    encoded = []
    for question in questions:
        name = question["name"]
        has = np.flatnonzero([name in answer for answer in answers])
        values = [answer[name] for answer in answers if name in answer]
        said = Answers(values, unit[has], worker[has], length, gaps, units, rank[has])
        vectors = KINDS[question["kind"]].encode(question, said)
        own = has < len(rows)
        encoded.append(Encoded(question, vectors.take(own), has[own], vectors.take(~own)))
    return Sheet(rows, units, workers, encoded)


def watts(units: Ints) -> Iterator[NDArray[np.float32]]:
    """The readings of these curves, whose ids ascend."""
    return (unpack_watts(readings) for (readings,) in _unit_rows(units, "readings"))


def channels(units: Ints) -> Ints:
    """The channel id of these curves, whose ids ascend."""
    return np.array([channel for (channel,) in _unit_rows(units, "channel")], np.int64)


def _parse(texts: Sequence[str]) -> list[Any]:
    return orjson.loads(f"[{','.join(texts)}]")


def _unit_rows(units: Ints, *columns: Any) -> Iterable[tuple[Any, ...]]:
    for first in range(0, len(units), CHUNK):
        ids = units[first : first + CHUNK].tolist()
        # The units of one import have consecutive ids, and a range is much cheaper to ask for than a list.
        among = Q(pk__range=(ids[0], ids[-1])) if ids[-1] - ids[0] < 1.5 * len(ids) else Q(pk__in=ids)
        wanted = set(ids)
        rows = Unit.objects.filter(among).order_by("pk").values_list("pk", *columns)
        yield from (row[1:] for row in rows if row[0] in wanted)


def _extents(units: Ints) -> tuple[Ints, Ranges]:
    rows = list(_unit_rows(units, "length", Cast("gaps", TextField())))
    return np.array([length for length, _ in rows], np.int64), Ranges.from_lists(_parse([gaps for _, gaps in rows]))
