"""Writes CSV in which text that users wrote stays text when a spreadsheet opens it."""

import re
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# A cell that starts like a formula, unless all of it is a plain number.
_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"[+-]?\d+(\.\d+)?"


def inert_text(cell: str) -> str:
    """`as_text` for one cell."""
    return f"'{cell}" if re.match(_FORMULA, cell) and not re.fullmatch(_NUMBER, cell) else cell


def as_text(cells: pd.Series) -> pd.Series:
    """Put an apostrophe before each cell that a spreadsheet would run."""
    text = cells.astype("str")
    return text.mask(text.str.contains(_FORMULA, na=False) & ~text.str.fullmatch(_NUMBER, na=False), "'" + text)


def inert(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with its header and its text cells made safe for a spreadsheet."""
    safe = frame.copy()
    for name in frame.select_dtypes(include=["object", "str", "category"]):
        safe[name] = as_text(frame[name])
    return safe.set_axis(as_text(frame.columns.to_series()), axis="columns")


def write_csv(frame: pd.DataFrame, out: IO[str]) -> None:
    inert(frame).to_csv(out, index=False, lineterminator="\n", float_format="%.10g")
