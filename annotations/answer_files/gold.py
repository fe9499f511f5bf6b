"""A gold file: the expected answer on some of the units, each with its difficulty."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotations.answer_files import layouts
from annotations.answer_files.labels import same, unguarded
from annotations.answer_files.tables import Given, open_all
from annotations.errors import BadInput
from annotations.kinds.vectors import Ints

DIFFICULTIES = {"": "medium", "easy": "easy", "medium": "medium", "difficult": "difficult", "hard": "difficult"}


@dataclass(frozen=True)
class GoldRows:
    """The rows whose unit was answered. A unit can occur in several."""

    name: str
    unit: Ints
    table: pd.DataFrame
    """The columns `unit`, `answer`, `length` and `difficulty`, as text."""

    def where(self, row: int) -> str:
        return f"{self.name}, unit {self.table['unit'].iloc[row]:.60}"


def load_gold(given: Given, units: list[str], unit_column: str, answer_column: str, notes: list[str]) -> GoldRows:
    """The columns may be named as in the answers."""
    frames, name = [], ""
    for opened in open_all(given, notes):
        name, header = opened.name, opened.header
        unit = _column(name, header, "unit", [layouts.key(unit_column), *layouts.PLAIN.unit])
        extras = {column: role for role in ("length", "difficulty") for column in layouts.find(header, [role])[:1]}
        rest = [column for column in header if column != unit and column not in extras]
        answer = (
            rest[0]
            if len(rest) == 1
            else _column(name, rest, "answer", [layouts.key(answer_column), *layouts.GOLD_ANSWER])
        )
        roles = {unit: "unit", answer: "answer", **extras}
        frames.append(opened.read(roles).rename(columns=roles))
    if not frames:
        raise BadInput("There is no table of gold to read.")
    table = pd.concat(frames).reindex(columns=["unit", "answer", "length", "difficulty"]).astype("str").fillna("")
    if (table["unit"].eq("") & table["answer"].ne("")).any():
        raise BadInput(f"{name} has a gold answer that names no unit.")
    table = table[table["unit"] != ""]
    number = _numbers(unguarded(pd.Index(table["unit"])), units)
    if not (number >= 0).any():
        examples = f" Gold has {table['unit'].iloc[0]!r:.40}; the answers have {units[0]!r:.40}." if len(table) else ""
        raise BadInput(f"None of the units in {name} occurs in the answers.{examples}")
    if unanswered := int((number < 0).sum()):
        notes.append(f"Gold units that nobody answered, left out: {unanswered:,}.")
    table = table[number >= 0]
    difficulty = table["difficulty"].str.lower().map(DIFFICULTIES)
    rows = GoldRows(name, number[number >= 0], table.assign(difficulty=difficulty))
    for row in np.flatnonzero(difficulty.isna())[:1].tolist():
        raise BadInput(
            f"{rows.where(row)}: the difficulty {table['difficulty'].iloc[row]!r:.40} is not easy, medium or difficult."
        )
    return rows


def _column(file: str, header: list[str], role: str, names: list[str]) -> str:
    found = layouts.find(header, names)
    if len(found) != 1:
        raise BadInput(f"{file} needs one column called “{role}”. It has {layouts.listed(header) or 'no others'}.")
    return found[0]


def _numbers(names: pd.Index, units: list[str]) -> Ints:
    """Each name's place among the units, or -1. Another spelling counts where it fits only one unit."""
    number = pd.Index(units).get_indexer(names).astype(np.int64)
    if (number < 0).any():
        loose = pd.Series(range(len(units)), [same(unit) for unit in units])
        loose = loose[~loose.index.duplicated(keep=False)]
        number[number < 0] = loose.reindex([same(name) for name in names[number < 0]], fill_value=-1)
    return number
