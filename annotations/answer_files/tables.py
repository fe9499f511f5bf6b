"""Opens files and data frames alike, as tables of text."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from annotations.answer_files.label_studio import read_json
from annotations.errors import BadInput
from annotations.tabular import NotATable, find_sources, open_tables, to_frame

type Given = pd.DataFrame | str | PathLike[str] | Sequence[str | PathLike[str]]
"""A data frame, or files, folders and zips."""


@dataclass(frozen=True)
class Opened:
    name: str
    header: list[str]
    read: Callable[[Collection[str]], pd.DataFrame]
    """Gives the columns asked for as trimmed text, "" where empty."""


def open_all(given: Given, notes: list[str]) -> Iterator[Opened]:
    if isinstance(given, pd.DataFrame):
        yield _from_frame("The data frame", given)
        return
    paths = [Path(path) for path in ([given] if isinstance(given, str | PathLike) else given)]
    sources = find_sources(paths)
    for source in sources:
        if re.match(rb"[\s\0\xef\xbb\xbf\xff\xfe]*(\[[\s\0]*[{\]]|\{)", source.start(200)):
            yield _from_frame(source.name, read_json(source.name, source.content()))
            continue
        try:
            if re.search(r"(^|/)(readme|licen[cs]e)[^/]*$", source.name, re.IGNORECASE):
                raise NotATable(f"{source.name} is not a table.")
            table, *more = open_tables(source)
        except NotATable as refusal:
            if source.name in {path.name for path in paths}:
                raise
            notes.append(f"{refusal} It is left out.")
            continue
        if more:
            notes.append(f"{source.name} has {len(more) + 1} sheets; only the first, {table.sheet}, is read.")
        yield Opened(source.name, [name for name in table.header if name], partial(to_frame, table))


def _from_frame(name: str, frame: pd.DataFrame) -> Opened:
    frame = frame.rename(columns=lambda column: str(column).strip())
    if frame.columns.has_duplicates:
        raise BadInput(f"{name} has two columns called {frame.columns[frame.columns.duplicated()][0]}.")

    def read(columns: Collection[str]) -> pd.DataFrame:
        return pd.DataFrame({column: as_text(frame[column]) for column in frame if column in columns})

    return Opened(name, list(frame.columns), read)


def as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype == object:
        return pd.Series([_cell(cell) for cell in cells], dtype="str")
    codes, distinct = pd.factorize(cells)
    if pd.api.types.is_integer_dtype(cells):
        texts = pa.array(distinct.to_numpy()).cast(pa.large_string())
        return pd.Series(texts.take(pa.array(codes, mask=codes < 0)).fill_null(""), dtype="str")
    return pd.Series(pd.array([*map(_cell, distinct.tolist()), ""], dtype="str").take(codes))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, set | frozenset | tuple | np.ndarray):
        value = value.tolist() if isinstance(value, np.ndarray) else list(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.isna(value):
        return ""
    # pandas turns whole numbers into floats as soon as one cell of a column is empty.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
