"""The metrics of a data frame or of files, in one call."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from annotations.answer_files import AnswerSet, Columns, read_answers, timing
from annotations.answer_files.answer_set import looks_open_ended
from annotations.answer_files.tables import Given, as_text
from annotations.errors import BadInput
from crowdtruth.metrics.report import Report, measure
from crowdtruth.metrics.selection import relabel


def disagreement(
    judgments: Given,
    *,
    unit: str | None = None,
    worker: str | None = None,
    answer: str | None = None,
    separator: str | None = None,
    open_ended: bool = False,
    without_workers: Collection[Any] = (),
    merge: Mapping[Any, Any] | None = None,
    drop: Collection[Any] = (),
) -> Report:
    """All the metrics of a data frame with one row per judgment, or of files.

    `unit`, `worker` and `answer` name the columns, where their names do not give them away. An answer is a label, a
    list of labels, or text with a `separator` between labels. Beside a `length` column it is a list of ranges.
    With `open_ended`, workers wrote their own labels. `merge` counts each of its keys as its value, and `drop`
    removes labels. Raises `BadInput`, a `ValueError`, with a message that names the cause.
    """
    read = read_answers(judgments, columns=Columns(unit, worker, answer, separator, open_ended), keep_empty=True)
    left_out = pd.Index(read.workers).get_indexer(names := _texts(without_workers))
    if (left_out < 0).any():
        raise BadInput(f"There is no worker {names[left_out.argmin()]!r:.60} to leave out.")
    kept = ~np.isin(read.answers.worker, left_out)
    merged = dict(zip(_texts(merge or {}), _texts((merge or {}).values()), strict=True))
    answers = relabel(read.answers, merged, _texts(drop))
    report = measure(
        answers if kept.all() else answers.take(kept),
        _as_given(judgments, read.columns.unit, read.units),
        _as_given(judgments, read.columns.worker, read.workers),
        timing.seconds(read.results)[read.rows[kept]],
    )
    return replace(report, notes=[*read.notes, *_advice(read), *report.notes])


def _texts(names: Collection[Any]) -> list[str]:
    return as_text(pd.Series([names] if isinstance(names, str) else list(names), dtype=object)).tolist()


def _as_given(judgments: Given, column: str | None, names: list[str]) -> list[Any]:
    """A data frame's own values, so that the results join onto it."""
    if not isinstance(judgments, pd.DataFrame) or column not in judgments:
        return names
    values = judgments[column].drop_duplicates()
    original = dict(zip(as_text(values).tolist(), values.tolist(), strict=True))
    return [original.get(name, name) for name in names]


def _advice(read: AnswerSet) -> list[str]:
    if read.answers.shape == "open" or not looks_open_ended(read.answers):
        return []
    return [
        f"Most of the {len(read.answers.labels):,} labels occur on one unit only. If workers wrote them, use --open."
    ]
