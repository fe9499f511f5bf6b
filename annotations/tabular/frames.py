"""Whole tables as data frames of text."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import BadInput
from annotations.tabular.opening import open_tables
from annotations.tabular.sources import check_in_memory, find_sources
from annotations.tabular.table import FindHeader, Table, first_full_row

if TYPE_CHECKING:
    import pandas as pd

Choice = Collection[str] | Callable[[str], bool] | None


def read_table(path: Path, columns: Choice = None, find_header: FindHeader = first_full_row) -> pd.DataFrame:
    """The one table at `path` (a workbook's first sheet), as `to_frame` gives it.

    For folders, or zips of several files, call `find_sources`, `open_tables` and `to_frame` in turn.
    """
    sources = find_sources([path])
    if len(sources) != 1:
        raise BadInput(f"{Path(path).name} holds {len(sources)} files, where one table is needed.")
    return to_frame(open_tables(sources[0], find_header)[0], columns)


def to_frame(table: Table, columns: Choice = None) -> pd.DataFrame:
    """Trimmed text cells, "" where empty, without blank rows and repeated headers.

    `columns` is a test on a column's name, or names in any letter case; those that the table lacks are passed by.
    A column without a name is left out, and a second `answer` is called `answer.1`.
    """
    chosen = {index: name for index, name in enumerate(_distinct(table.header)) if name and _wanted(name, columns)}
    pieces, size = [pa.table({name: pa.array([], pa.string()) for name in chosen.values()})], 0
    for batch in table.batches(dict.fromkeys(chosen, pa.string())) if chosen else ():
        piece = pa.table({name: batch.columns[index] for index, name in chosen.items()})
        filled = reduce(pc.or_, (pc.not_equal(cells, "") for cells in batch.columns.values()))
        pieces.append(piece.filter(filled) if filled.false_count else piece)
        size += piece.nbytes
        check_in_memory(table.name, size)
    return pa.concat_tables(pieces).to_pandas()


def _wanted(name: str, columns: Choice) -> bool:
    if callable(columns):
        return columns(name)
    return columns is None or name.casefold() in {column.casefold() for column in columns}


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(f"{name}.{seen[name]}" if name and seen[name] else name)
        seen[name] += 1
    return distinct
