"""One table of all the rows in some files, with the columns that name the unit, the worker and the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from annotations.answer_files import layouts
from annotations.answer_files.layouts import Layout, advice, choose, find, key, listed
from annotations.answer_files.tables import Given, Opened, open_all
from annotations.errors import BadInput

_FLAGS = {
    ("golden", "true"): "are on the platform's test questions",
    ("tainted", "true"): "were marked as tainted by the platform",
    ("assignmentstatus", "rejected"): "were rejected on the platform",
}


@dataclass(frozen=True)
class Columns:
    """How to read the files. Whatever is None is worked out from them."""

    unit: str | None = None
    worker: str | None = None
    answer: str | None = None
    separator: str | None = None
    """One of `separators.NAMES`, or the text that stands between labels."""
    open_ended: bool = False


@dataclass
class Results:
    layout: Layout
    table: pd.DataFrame
    """Text cells. Every row has a unit and a worker. The index is the name of the row's file."""
    unit: str
    worker: str
    answer: str | None
    """None unless it was asked for or its name gives it away."""
    headers: dict[str, list[str]]
    """Each file's columns."""
    notes: list[str] = field(default_factory=list)

    def column(self, names: Sequence[str]) -> pd.Series | None:
        found = find(list(self.table.columns), names)
        return self.table[found[0]] if found else None

    @cached_property
    def _own(self) -> dict[str, bool]:
        """The columns that the researcher chose to have, and whether each differs within some unit."""
        unit = pd.factorize(self.table[self.unit])[0]
        first = pd.Series(range(len(unit))).groupby(unit).transform("first").to_numpy()
        return {
            name: bool((cells.array != cells.array.take(first)).any())
            for name, cells in self.table.items()
            if name not in (self.unit, self.worker)
            and not (self.layout.keeps_books_in(str(name)) or self.layout.tells_whereabouts(str(name)))
            and cells.ne("").any()
        }

    def content_columns(self, answer: str) -> list[str]:
        """The columns that describe the unit."""
        marked = [name for name in self._own if _is_input(name)]
        constant = [name for name, varies in self._own.items() if not varies and name != answer]
        # Where few units have two judgments, a worker's address is constant within units by luck.
        return marked or [name for name in constant if not layouts.PLAIN.tells_whereabouts(name)]

    @cached_property
    def _candidates(self) -> dict[str, int]:
        """The columns that could hold the answers, each with how much it looks the part."""
        names = [name for name in self._own if not _is_input(name)]
        scores = {}
        for name in [name for name in names if self._own[name]] or names:
            cells = self.table[name]
            filled, lists = cells.ne("").mean() > 0.5, cells.str.match(r"[\[{]").mean() > 0.5
            scores[name] = 2 * int(filled) + int(lists)
        return scores

    def answer_columns(self) -> list[str]:
        """The columns that could hold the answers, the likeliest first."""
        likeliest = sorted(self._candidates, key=lambda name: -self._candidates[name])
        return list(dict.fromkeys([self.answer, *likeliest] if self.answer else likeliest))

    def sure_answer(self) -> str:
        if self.answer:
            return self.answer
        names, file = self.answer_columns(), next(iter(self.headers))
        if not names:
            raise BadInput(f"{file} has no answer column. Its columns are {listed(self.headers[file])}.")
        if len(names) > 1 and self._candidates[names[0]] == self._candidates[names[1]]:
            raise BadInput(f"{file}: the answers could be in any of {listed(names)}. {advice('answer')}")
        for file, header in self.headers.items():
            if key(names[0]) not in {key(name) for column in header for name in (column, column.rpartition(".")[0])}:
                raise BadInput(f"{file} has no column {names[0]}, which holds the answers in the other files.")
        return names[0]


def load_results(given: Given, asked: Columns, every_column: bool = False) -> Results:
    """Columns are matched across files whatever their case and punctuation, and are named as in the first."""
    notes: list[str] = []
    parts = [(opened, *_read(opened, asked, every_column)) for opened in open_all(given, notes)]
    if not parts:
        raise BadInput("There are no tables of answers to read.")
    _, layout, (unit, worker, answer), _ = parts[0]
    spelling: dict[str, str] = {}
    frames: list[pd.DataFrame] = []
    for opened, _, roles, frame in parts:
        if answer and not roles[2]:
            raise BadInput(f"{opened.name} has no column {answer}, which holds the answers in the other files.")
        names = {name: spelling.setdefault(key(name), name) if frames else name for name in frame}
        spelling = {key(name): name for name in frame} | spelling
        frame = frame.rename(
            columns=names | {old: new for old, new in zip(roles, (unit, worker, answer), strict=True) if new}
        )
        frames.append(frame.loc[:, ~frame.columns.duplicated()])
    table = pd.concat(frames, keys=[opened.name for opened, *_ in parts]).droplevel(1).fillna("")
    table = _named_rows(table, unit, worker, answer, notes)
    results = Results(layout, table, unit, worker, answer, {each.name: each.header for each, *_ in parts}, notes)
    for (name, value), meaning in _FLAGS.items():
        cells = results.column([name]) if layout is not layouts.PLAIN else None
        if cells is not None and (count := int(cells.str.lower().eq(value).sum())):
            notes.append(f"{count:,} of the judgments {meaning}. They are read like the others.")
    return results


def _read(
    opened: Opened, asked: Columns, every_column: bool
) -> tuple[Layout, tuple[str, str, str | None], pd.DataFrame]:
    header, layout = list(dict.fromkeys(opened.header)), layouts.recognise(opened.header)
    unit = choose(opened.name, header, "unit", asked.unit, layout.unit)
    worker = choose(opened.name, header, "worker", asked.worker, layout.worker)
    boxes = _tick_boxes(header) if layout is layouts.MECHANICAL_TURK else {}
    answer = None
    if asked.answer or len(find(header, layout.answer)) == 1:
        answer = choose(opened.name, [*header, *boxes], "answer", asked.answer, layout.answer)
    roles = [name for name in (unit, worker, answer) if name]
    if len(set(roles)) < len(roles):
        raise BadInput("The unit, the worker and the answer must be three different columns.")
    if twice := [name for name in roles if opened.header.count(name) > 1]:
        raise BadInput(f"{opened.name} has two columns called {twice[0]}. Rename one of them.")
    extras = (
        *layout.started,
        *layout.submitted,
        *layout.seconds,
        *layout.cost,
        "length",
        *(name for name, _ in _FLAGS),
    )
    wanted = [name for name in header if key(name) in extras]
    if every_column or not answer or boxes:
        wanted = [name for name in header if not layout.tells_whereabouts(name)]
    frame = opened.read({*roles, *wanted})
    for name, options in boxes.items():
        frame = _with_ticks_joined(frame, name, options, keep=answer)
    if answer and answer not in frame:
        raise BadInput(f"{opened.name} has no column {answer}. Its columns are {listed(header)}.")
    return layout, (unit, worker, answer), frame


def _is_input(column: str) -> bool:
    return column.casefold().startswith("input.")


def _tick_boxes(header: Sequence[str]) -> dict[str, list[str]]:
    """Mechanical Turk gives each option its own column: `Answer.animal.cat` holds true or false."""
    groups: dict[str, list[str]] = {}
    for name in header:
        if found := re.fullmatch(r"(answer\.[^.]+)\..+", name, re.IGNORECASE):
            groups.setdefault(found[1], []).append(name)
    return {name: options for name, options in groups.items() if len(options) > 1 and name not in header}


def _with_ticks_joined(frame: pd.DataFrame, name: str, options: list[str], keep: str | None) -> pd.DataFrame:
    ticks = frame[options].apply(lambda cells: cells.str.lower())
    if keep in options or not ticks.isin(["true", "false", ""]).all(axis=None):
        return frame
    labels = pd.Index([option[len(name) + 1 :] for option in options])
    joined = ["|".join(labels[row]) for row in ticks.eq("true").to_numpy()]
    return frame.drop(columns=options).assign(**{name: pd.array(joined, dtype="str")})


def _named_rows(table: pd.DataFrame, unit: str, worker: str, answer: str | None, notes: list[str]) -> pd.DataFrame:
    """Without the rows that are no judgment, such as a footer or a task that nobody took."""
    no_unit, no_worker = table[unit].eq("").to_numpy(), table[worker].eq("").to_numpy()
    answered = table[answer].ne("").to_numpy() if answer else ~no_worker
    for role, lacks, other in (("unit", no_unit, worker), ("worker", no_worker, unit)):
        if (broken := table[lacks & answered]).shape[0]:
            raise BadInput(
                f"{broken.index[0]}: {len(broken):,} of the answers name no {role}. "
                f"The first has {other} {broken[other].iloc[0]!r:.60}. Fill in the {role}, or remove the row."
            )
    if count := int((no_unit | no_worker).sum()):
        notes.append(f"Rows without a judgment, left out: {count:,}.")
    if count == len(table):
        raise BadInput("There is a header, but there are no answers under it.")
    return table[~(no_unit | no_worker)] if count else table
