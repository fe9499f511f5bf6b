"""What every format is opened as."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from annotations.errors import BadInput
from annotations.tabular import limits
from annotations.tabular.sources import Source

Rows = list[list[str]]
FindHeader = Callable[[Rows], tuple[list[str], int]]
"""Given a table's first rows, gives its column names (none if it has no header) and the first row of data."""


class NotATable(BadInput):
    """The file is something else, such as the README in a folder of tables."""


@dataclass(frozen=True)
class Batch:
    columns: dict[int, pa.Array]
    """By position. A column has the type asked for (or one akin) if all its cells fit; if not, it is trimmed text."""
    share_read: float


@dataclass
class Table(ABC):
    source: Source
    header: list[str]
    """One name for each column; a column without one has the empty name."""
    sample: Rows
    """The first rows of data, as trimmed text."""
    title: Rows
    """The rows above the data, the header among them."""
    sheet: str = ""
    """Set if a workbook has several."""
    separator: str = ","

    @property
    def name(self) -> str:
        return f"{self.source.name}, sheet {self.sheet}" if self.sheet else self.source.name

    def sibling(self, source: Source) -> Table | None:
        """The table in `source`, if that starts with the very same header. Its sample is short, to save time."""
        return None

    @abstractmethod
    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        """The columns in `types`, piece by piece in the file's order. `missing` and `decimal` apply to numbers."""


def as_type(cells: pa.Array, kind: pa.DataType) -> pa.Array:
    """A column that has a type of its own, as a Batch holds it."""
    if pa.types.is_timestamp(kind):
        if pa.types.is_timestamp(cells.type):
            return cells
    elif kind != pa.string() and (pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)):
        return cells
    if pa.types.is_nested(cells.type):
        return pa.array(["" if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    return text.fill_null("") if text.null_count else text


def check_width(name: str, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise BadInput(f"{name} has {columns:,} columns; the limit is {limits.COLUMNS:,}.")


def first_full_row(rows: Rows) -> tuple[list[str], int]:
    """The header is the first row that is about as full as the fullest; a title is shorter or starts with #."""
    filled = [0 if row[0].startswith("# ") else sum(map(bool, row)) for row in rows]
    most = max(filled)
    enough = most if most <= 2 else max(3, 0.6 * most)
    index = next(
        index
        for index, (row, count) in enumerate(zip(rows, filled, strict=True))
        if count >= enough or (count == most - 1 > 1 and not row[0])
    )
    return rows[index], index + 1
