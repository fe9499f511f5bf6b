"""Interval answers, written `13-22 91-113` or `[[13, 22], [91, 113]]`."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import BadInput
from annotations.kinds.vectors import Ints, Ranges

CHUNK = 50_000
LONGEST = 100_000_000
RANGE = r"\d{1,12}\s*[-–—−]\s*\d{1,12}"
_PAIR = r"[\[(]\s*\d{1,12}\s*,\s*\d{1,12}\s*[\])]"
_ANSWER = rf"(?:{RANGE}(?:[\s,;|]+{RANGE})*[\s,;|]*|\[?\s*(?:{_PAIR}[\s,]*)*\]?)"
_THOUSANDS = "\\d{1,3}([.,'’ \xa0\u202f]\\d{3})+"

Where = Callable[[int], str]
"""Names a row, for a message."""


def look_like_ranges(cells: pd.Series) -> bool:
    return bool(cells.str.contains(f"{RANGE}|{_PAIR}").any() or cells.isin(["", "[]"]).all())


def parse_lengths(cells: pd.Series, where: Where) -> Ints:
    codes, distinct = pd.factorize(cells)
    whole = distinct.str.replace(r"[.,]0{1,2}$", "", regex=True)
    whole = whole.where(~whole.str.fullmatch(_THOUSANDS), whole.str.replace(r"\D", "", regex=True))
    length = pd.to_numeric(whole.str.normalize("NFKC"), errors="coerce").to_numpy(np.float64)[codes]
    for row in np.flatnonzero(~((length >= 1) & (length <= LONGEST) & (length == np.floor(length))))[:1].tolist():
        raise BadInput(f"{where(row)}: the length {cells.iloc[row]!r:.40} is not a whole number from 1 to {LONGEST:,}.")
    return length.astype(np.int64)


def parse_ranges(cells: pd.Series, length: Ints, where: Where) -> Ranges:
    """`length` is that of each row's unit. Ranges that overlap or touch are joined."""
    for row in np.flatnonzero(~cells.str.fullmatch(_ANSWER).to_numpy(bool))[:1].tolist():
        raise BadInput(
            f"{where(row)}: {cells.iloc[row]!r:.60} is not a list of ranges such as 13-22 91-113. "
            "If a spreadsheet turned a range into a date, format the column as text."
        )
    parts = [_numbers(cells.iloc[first : first + CHUNK], first) for first in range(0, len(cells), CHUNK)]
    owner, edges = map(np.concatenate, zip(*parts, strict=True))
    rows, start, end = owner[::2], edges[::2], edges[1::2]
    for at in np.flatnonzero((start >= end) | (end > length[rows]))[:1]:
        fault = "must end after it starts" if start[at] >= end[at] else f"goes past the length, {length[rows[at]]}"
        raise BadInput(f"{where(rows[at])}: the range {start[at]}-{end[at]} {fault}.")
    origin = rows * (LONGEST + 1)
    order = np.argsort(origin + start, kind="stable")
    start, reach = (origin + start)[order], np.maximum.accumulate((origin + end)[order])
    opens = start > np.append(-1, reach)[:-1]
    closes = np.roll(opens, -1)
    return Ranges(rows[opens], (start - origin)[opens], (reach - origin)[closes])


def _numbers(cells: pd.Series, first_row: int) -> tuple[Ints, Ints]:
    """Every number in the cells, beside its row."""
    words = pc.split_pattern(pa.array(cells.str.replace(r"[^0-9]+", " ", regex=True)), " ")
    numbers = pc.list_flatten(words)
    filled = pc.not_equal(numbers, "")
    rows = pc.list_parent_indices(words).filter(filled).cast(pa.int64()).to_numpy()
    return rows + first_row, numbers.filter(filled).cast(pa.int64()).to_numpy().copy()
