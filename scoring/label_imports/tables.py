"""Tables of labels: a row per moment (as in TRAINSET), per interval, or per day."""

import datetime as dt
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annotations.answer_files.labels import unguarded
from annotations.answer_files.ranges import LONGEST, parse_lengths, parse_ranges
from annotations.errors import BadInput
from annotations.readings.arrays import Ints, Mask, distinct, groups
from annotations.readings.headers import words
from annotations.readings.limits import DAY, MINUTE
from annotations.readings.minutes import hold_ends
from annotations.readings.times import spelling_of
from annotations.tabular import NotATable, Table
from annotations.tabular.table import Rows, first_full_row
from scoring.label_imports.said import ACTIVE, Speaker, Statements

ROLES = {
    "household": ["household", "house"],
    "channel": ["channel", "series", "appliance", "device"],
    "worker": ["worker", "annotator"],
    "time": ["time", "timestamp", "datetime", "local time"],
    "start": ["start", "start time", "starttime", "begin", "from"],
    "end": ["end", "end time", "endtime", "stop", "to", "until"],
    "date": ["date", "day"],
    "label": ["label", "answer", "active", "state", "status"],
    **{name: [name] for name in ("length", "question", "source")},
}
Cells = dict[str, pa.Array]


def find_header(rows: Rows) -> tuple[list[str], int]:
    names = {name for names in ROLES.values() for name in names}
    index = next((index for index, row in enumerate(rows) if len(names & set(map(words, row))) > 1), None)
    return first_full_row(rows) if index is None else (rows[index], index + 1)


def read_table(table: Table, statements: Statements, question: str, progress: Callable[[float], None]) -> None:
    names = [words(name) for name in table.header]
    found = {role: [names.index(name) for name in spelt if name in names] for role, spelt in ROLES.items()}
    columns = {role: indexes[0] for role, indexes in found.items() if indexes}
    if "model label" in names:
        raise BadInput(f"{table.name} holds a model's labels, which never count as people's or as gold.")
    read = next((read for needs, read in _SHAPES if needs <= columns.keys()), None)
    if read is None:
        raise NotATable(
            f"{table.name} holds no labels on curves. It needs the columns time and label, or start and end, or date "
            f"and answer; it has {', '.join(table.header[:12])}. For other answers, use Import results."
        )
    for batch in table.batches(dict.fromkeys(columns.values(), pa.string())):
        rows = pa.table({role: batch.columns[index] for role, index in columns.items()})
        when = next(role for role in ("start", "time", "date") if role in columns)
        rows = rows.filter(pc.field(when) != "")
        rows = rows.filter(pc.field("question") == question) if "question" in columns else rows
        if len(rows):
            read(table.name, {role: rows[role].combine_chunks() for role in columns}, statements)
        progress(batch.share_read)


def _speakers(cells: Cells) -> Iterator[tuple[Speaker, Ints]]:
    count = len(next(iter(cells.values())))
    coded = [distinct(cells[role]) if role in cells else ([""], np.zeros(count, np.int64)) for role in Speaker._fields]
    names = [unguarded(pd.Index(texts, dtype="str")) for texts, _ in coded]
    for rows in groups(np.ravel_multi_index([codes for _, codes in coded], [len(texts) for texts in names])):
        yield Speaker(*(texts[codes[rows[0]]] for texts, (_, codes) in zip(names, coded, strict=True))), rows


def _states(cells: Cells, statements: Statements) -> Ints:
    labels, codes = distinct(cells["label"])
    counts = np.bincount(codes).tolist()
    return np.array([statements.state_of(label, count) for label, count in zip(labels, counts, strict=True)])[codes]


def _times(file: str, cells: Cells, role: str, statements: Statements) -> tuple[Ints, Mask]:
    return statements.times(file, cells[role], cells["date"] if _beside_a_date(cells, role) else None)


def _beside_a_date(cells: Cells, role: str) -> bool:
    """Whether the column has times of day, and the dates are in another."""
    spelling = spelling_of(cells[role][0].as_py())
    return "date" in cells and spelling is not None and not spelling.has_date


def _moments(file: str, cells: Cells, statements: Statements) -> None:
    """A label holds as long as its reading does."""
    (times, on_wall), states = _times(file, cells, "time", statements), _states(cells, statements)
    for speaker, rows in _speakers(cells):
        rows = rows[np.unique(times[rows], return_index=True)[1]]
        start, state = times[rows], states[rows]
        step = int(np.median(np.diff(start).astype(float))) if len(rows) > 1 else MINUTE
        end = hold_ends(start, step, on_change=False)
        first = np.flatnonzero(np.r_[True, (state[1:] != state[:-1]) | (start[1:] != end[:-1])])
        statements.by_speaker[speaker].add(
            start[first], end[np.roll(first - 1, -1)], state[first], on_wall[rows][first]
        )


def _intervals(file: str, cells: Cells, statements: Statements) -> None:
    (start, on_wall), (end, _) = (_times(file, cells, edge, statements) for edge in ("start", "end"))
    if _beside_a_date(cells, "end"):
        end = np.where(end < start, end + DAY, end)
    if (end < start).any():
        raise BadInput(
            f"{file}: the interval from {cells['start'][int((end < start).argmax())]} must end after it starts."
        )
    end = np.maximum(end, start + 1)
    states = _states(cells, statements) if "label" in cells else np.full(len(start), ACTIVE)
    for speaker, rows in _speakers(cells):
        said = statements.by_speaker[speaker]
        said.add(start[rows], end[rows], states[rows], on_wall[rows])
        said.whole_days = True


def _days(file: str, cells: Cells, statements: Statements) -> None:
    dates = [
        dt.date(1970, 1, 1) + dt.timedelta(day) for day in (statements.times(file, cells["date"])[0] // DAY).tolist()
    ]
    texts = {role: cells[role].to_pandas() for role in ("label", "length", "source") if role in cells}

    def where(row: int) -> str:
        return f"{file}, {dates[row]}"

    lengths = parse_lengths(texts["length"], where) if "length" in texts else np.full(len(dates), LONGEST)
    answers = parse_ranges(texts["label"], lengths, where).to_lists(len(dates))
    answered = texts["source"].ne("unanswered").to_numpy() if "source" in texts else np.ones(len(dates), bool)
    for speaker, rows in _speakers(cells):
        for row in rows[answered[rows]].tolist():
            statements.by_speaker[speaker].days[dates[row]] = (
                int(lengths[row]) if "length" in texts else None,
                answers[row],
            )


_SHAPES = [({"start", "end"}, _intervals), ({"time", "label"}, _moments), ({"date", "label"}, _days)]
