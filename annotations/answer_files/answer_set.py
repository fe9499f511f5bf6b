"""From rows of text to vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from annotations.answer_files import ranges, separators
from annotations.answer_files.gold import GoldRows, load_gold
from annotations.answer_files.labels import Written, name_labels, respelled
from annotations.answer_files.names import numbered
from annotations.answer_files.results import Columns, Results, load_results
from annotations.answer_files.tables import Given
from annotations.errors import BadInput
from annotations.kinds import intervals
from annotations.kinds.labelled import decode_labels
from annotations.kinds.vectors import Ints, Ranges, Shape, Vectors

_SEVERAL_RANGES = re.compile(rf"{ranges.RANGE}( +{ranges.RANGE})+")


@dataclass(frozen=True)
class AnswerSet:
    answers: Vectors
    """In the order of the rows. A worker has at most one judgment on a unit."""
    units: list[str]
    workers: list[str]
    """Names, in order of first appearance."""
    gold: Vectors | None
    """One row for each unit that has gold, on the same units and columns. Its worker is -1."""
    difficulty: list[str]
    """(units,) "easy", "medium" or "difficult"; medium unless the gold says otherwise."""
    columns: Columns
    """How the files were read, with nothing left to work out."""
    results: Results
    rows: Ints
    """(judgments,) Each one's row in `results.table`."""
    repeats: int
    empty: int
    single: int
    """How many repeats were dropped, how many answers were empty, and how many units have one judgment."""
    notes: list[str] = field(default_factory=list)

    def as_text(self, marks: Ranges, rows: int) -> list[str]:
        """Each of `rows` rows of marks as one cell, spelled as the files do."""
        if self.answers.shape == "sequence":
            return [intervals.as_text(each) for each in marks.to_lists(rows)]
        separator, labels = self.columns.separator or "none", self.answers.labels
        if self.answers.shape == "single" and len(marks.row) == rows:
            return np.array([separators.join([label], separator) for label in labels], object)[marks.start].tolist()
        return [separators.join(decode_labels(each, labels), separator) for each in marks.to_lists(rows)]


def read_answers(
    given: Given, gold: Given | None = None, columns: Columns | None = None, keep_empty: bool = False
) -> AnswerSet:
    """Read files, folders, zips or a data frame.

    An empty answer picks nothing. Where every other answer is a single choice it is taken as unanswered and left
    out, unless `keep_empty` is set, which makes the question one of multiple choice.
    """
    columns = columns or Columns()
    return from_results(load_results(given, columns), columns, gold, keep_empty)


def from_results(results: Results, columns: Columns, gold: Given | None = None, keep_empty: bool = False) -> AnswerSet:
    table, answer, notes = results.table, results.sure_answer(), list(results.notes)
    if not results.answer:
        notes.append(f"The answers are read from the column {answer}.")
    unit, units = numbered(table[results.unit], table[results.worker], "unit", notes)
    worker, workers = numbered(table[results.worker], table[results.unit], "worker", notes)

    def where(row: int) -> str:
        return f"{table.index[row]}, unit {units[unit[row]]:.60}, worker {workers[worker[row]]:.60}"

    truth = None if gold is None else load_gold(gold, units, results.unit, answer, notes)
    lengths, separator = results.column(["length"]), None
    if lengths is not None and not columns.open_ended and ranges.look_like_ranges(table[answer]):
        length = _unit_lengths(ranges.parse_lengths(lengths, where), unit, where)
        marks = ranges.parse_ranges(table[answer], length[unit], where)
        every = Vectors("sequence", unit, worker, marks, length)
        gold_marks = _gold_ranges(truth, length) if truth else None
    else:
        labels, marks, gold_marks, separator = _labels(table[answer], truth, columns, notes)
        shape = _shape(columns.open_ended, keep_empty, len(labels), len(table), marks, gold_marks)
        every = Vectors(shape, unit, worker, marks, np.full(len(units), len(labels)), labels=labels)

    rows, repeats, empty = _judgments(every, notes)
    answers, units, workers, kept_unit = _renumbered(every.take(rows), units, workers)
    single = int(np.count_nonzero(np.bincount(answers.unit) == 1))
    if single:
        notes.append(f"Units with only one judgment, on which agreement is undefined: {single:,}.")
    gold_vectors, difficulty = None, ["medium"] * len(units)
    if truth and gold_marks:
        gold_vectors = _gold(truth, gold_marks, answers, kept_unit, difficulty, notes)
    used = Columns(results.unit, results.worker, answer, separator, columns.open_ended)
    return AnswerSet(
        answers, units, workers, gold_vectors, difficulty, used, results, rows, repeats, empty, single, notes
    )


def looks_open_ended(answers: Vectors) -> bool:
    """Whether there are many labels, most of which belong to one unit."""
    if len(answers.labels) <= separators.FEW_ANSWERS:
        return False
    present = Ranges.from_cells(answers.unit[answers.marks.row], answers.marks.start)
    return bool(np.median(np.bincount(present.start, minlength=len(answers.labels))) <= 1)


def _unit_lengths(given: Ints, unit: Ints, where: ranges.Where) -> Ints:
    length = np.zeros(unit.max() + 1, np.int64)
    length[unit[::-1]] = given[::-1]
    for row in np.flatnonzero(length[unit] != given)[:1].tolist():
        raise BadInput(f"{where(row)}: the length is {given[row]}, but {length[unit[row]]} in the unit's first row.")
    return length


def _gold_ranges(truth: GoldRows, length: Ints) -> Ranges:
    expected = length[truth.unit]
    cells = truth.table["length"].where(truth.table["length"].ne(""), expected.astype(str))
    given = ranges.parse_lengths(cells, truth.where)
    for row in np.flatnonzero(given != expected)[:1].tolist():
        raise BadInput(f"{truth.where(row)}: the length is {given[row]}, but {expected[row]} in the answers.")
    return ranges.parse_ranges(truth.table["answer"], expected, truth.where)


def _labels(
    cells: pd.Series, truth: GoldRows | None, columns: Columns, notes: list[str]
) -> tuple[list[str], Ranges, Ranges | None, str]:
    written, expected = Written(cells, columns.separator, columns.open_ended), None
    if not columns.separator and not columns.open_ended:
        for label in filter(_SEVERAL_RANGES.fullmatch, written.spellings):
            raise BadInput(
                f"Answers such as {label!r:.40} look like intervals, which need a column called “length”. "
                "If they are labels, give the separator (--separator)."
            )
    if truth:
        # Gold may be written another way than the answers, unless its cells are the answers' labels already.
        answer = truth.table["answer"]
        as_is = answer.isin(["", *written.spellings]).all()
        expected = Written(answer, "none" if as_is else columns.separator, columns.open_ended, written.spellings)
    names = name_labels(written, expected, columns.open_ended)
    if not set(written.keys) - {""}:
        raise BadInput(f"Every answer in the column {cells.name} is empty.")
    if written.separator != "none" and not columns.separator:
        notes.append(f"The separator between labels is taken to be: {written.separator}.")
    elif not columns.separator and (whole := next(filter(re.compile("[,;]").search, written.spellings), None)):
        notes.append(f"Each answer is read as one label, {whole[:60]!r} too. If it is several, give the separator.")
    if not columns.open_ended and (note := respelled(written)):
        notes.append(note)
    if expected and (unseen := set(expected.keys) - set(written.keys) - {""}):
        notes.append(f"Gold labels that no worker gave: {len(unseen):,}, such as {names[min(unseen)]!r:.40}.")
    column = {key: index for index, key in enumerate(names)}
    return list(names.values()), written.marks(column), expected.marks(column) if expected else None, written.separator


def _shape(open_ended: bool, keep_empty: bool, labels: int, rows: int, marks: Ranges, gold: Ranges | None) -> Shape:
    if open_ended:
        return "open"
    several = any((np.diff(each.row) == 0).any() for each in (marks, gold) if each)
    # With one label only, an empty answer is a box left unticked.
    return "multiple" if several or (len(marks.row) < rows and (keep_empty or labels == 1)) else "single"


def _judgments(every: Vectors, notes: list[str]) -> tuple[Ints, int, int]:
    """The rows that count, the number of repeats and the number of empty answers."""
    blank = np.bincount(every.marks.row, minlength=len(every)) == 0
    rows = np.flatnonzero(~blank) if every.shape == "single" else np.arange(len(every))
    repeated = pd.Index((every.unit * (every.worker.max() + 1) + every.worker)[rows]).duplicated()
    rows, repeats = rows[~repeated], int(repeated.sum())
    if repeats:
        notes.append(f"Repeats of a worker on a unit, left out in favour of the first: {repeats:,}.")
    empty = int(blank.sum() if every.shape == "single" else blank[rows].sum())
    if empty:
        fate = "left out as unanswered" if every.shape == "single" else "read as marking nothing"
        notes.append(f"Empty answers, {fate}: {empty:,}.")
    return rows, repeats, empty


def _renumbered(
    answers: Vectors, units: Sequence[str], workers: Sequence[str]
) -> tuple[Vectors, list[str], list[str], Ints]:
    """Without the units and workers that have no judgment left. The last item is each remaining unit's old number."""
    unit, kept_unit = pd.factorize(answers.unit)
    worker, kept_worker = pd.factorize(answers.worker)
    answers = replace(answers, unit=unit, worker=worker, length=answers.length[kept_unit])
    return (
        answers,
        [units[each] for each in kept_unit.tolist()],
        [workers[each] for each in kept_worker.tolist()],
        kept_unit,
    )


def _gold(
    truth: GoldRows, marks: Ranges, answers: Vectors, kept_unit: Ints, difficulty: list[str], notes: list[str]
) -> Vectors:
    """Also fills in `difficulty`."""
    unit = pd.Index(kept_unit).get_indexer(truth.unit).astype(np.int64)
    said = list(zip(marks.to_lists(len(unit)), truth.table["difficulty"].tolist(), strict=True))
    first: dict[int, int] = {}
    for row, each in enumerate(unit.tolist()):
        if each < 0 or (answers.shape == "single" and not said[row][0]):
            continue
        if said[first.setdefault(each, row)] != said[row]:
            raise BadInput(f"{truth.where(row)}: two rows give this unit different gold. Keep one of them.")
        difficulty[each] = said[row][1]
    if not first:
        raise BadInput(f"{truth.name} has no gold answer on any unit that was answered.")
    if blank := len(set(truth.unit.tolist())) - len(first):
        notes.append(f"Gold units with an empty answer, left out: {blank:,}.")
    rows = np.array(list(first.values()))
    return replace(answers, unit=unit[rows], worker=np.full(len(rows), -1), marks=marks.take(rows))
