"""Finds the labels in cells of text. Spellings that differ only in case, spacing or a trailing `.0` are one label."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from annotations.answer_files import separators
from annotations.errors import BadInput
from annotations.kinds.tags import normalise
from annotations.kinds.vectors import Ranges


class Written:
    """A column of answers, split into labels as they are spelled. Each distinct cell is split once."""

    def __init__(self, cells: pd.Series, separator: str | None, open_ended: bool, known: Sequence[str] = ()) -> None:
        self._cell, distinct = pd.factorize(cells)
        if (longest := distinct.str.len().max()) > separators.LONGEST_CELL:
            raise BadInput(f"An answer has {longest:,} characters; the limit is {separators.LONGEST_CELL:,}.")
        texts = unguarded(distinct).tolist()
        if separator:
            self.separator, parts = separator, [separators.split(text, separator) for text in texts]
        else:
            self.separator, parts = separators.split_all(texts, open_ended, known)
        self._owner = np.repeat(np.arange(len(parts)), np.fromiter(map(len, parts), np.int64, len(parts)))
        self._spelling, spellings = pd.factorize(np.array(list(chain.from_iterable(parts)), object))
        self.spellings: list[str] = spellings.tolist()
        self.keys = [same(spelling) for spelling in self.spellings]
        if not open_ended:  # A full stop that someone typed after a label does not make another.
            plain = set(self.keys) - {""}
            self.keys = [key[:-1] if key.endswith(".") and key[:-1] in plain else key for key in self.keys]
        self.times: list[float] = np.bincount(self._spelling, np.bincount(self._cell)[self._owner]).tolist()

    def marks(self, column: dict[str, int]) -> Ranges:
        """A row for each cell, given the column of each key."""
        columns = np.array([column.get(key, -1) for key in self.keys], np.int64)[self._spelling]
        return Ranges.from_cells(self._owner[columns >= 0], columns[columns >= 0]).take(self._cell)


def same(label: str) -> str:
    """What all spellings of a label share."""
    key = normalise(label)
    return key.partition(".")[0] if key.endswith("0") and re.fullmatch(r"-?\d+\.0+", key) else key


def unguarded(cells: pd.Index) -> pd.Index:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    return cells.str.replace(r"^'([=+\-@])", r"\1", regex=True)


def name_labels(answers: Written, gold: Written | None, open_ended: bool) -> dict[str, str]:
    """Each label's name by its key, in the order of the columns. The name is the workers' commonest spelling."""
    names: dict[str, str] = {}
    for written in filter(None, (answers, gold)):
        for _, spelling, key in sorted(
            zip((-each for each in written.times), written.spellings, written.keys, strict=True)
        ):
            names.setdefault(key, key if open_ended else spelling)
    names.pop("", None)
    return {key: names[key] for key in sorted(names, key=_numbers_first)}


def respelled(answers: Written) -> str | None:
    """A note on labels that are spelled in several ways."""
    several = [key for key, count in Counter(answers.keys).items() if count > 1]
    if not several:
        return None
    example = [spelling for spelling, key in zip(answers.spellings, answers.keys, strict=True) if key == several[0]]
    such = f"such as {example[0]!r:.40} and {example[1]!r:.40}"
    return f"Labels spelled in several ways, each read as one: {len(several):,}, {such}."


def _numbers_first(key: str) -> tuple[float, str]:
    return float(key) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", key) else np.inf, key
