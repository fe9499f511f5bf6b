"""Numbers with either decimal mark, thousands marks, a unit after them, or a word for "no reading"."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pyarrow as pa

from annotations.readings.arrays import Floats, distinct, floats

_WORDS = ["null", "nan", "na", "n/a", "#n/a", "none", "nil", "unavailable", "unknown", "undefined", "missing"]
MISSING = ["", "?", "-", "--", "NaN", "<NA>", r"\N", *_WORDS, *map(str.upper, _WORDS), *map(str.title, _WORDS)]
_MISSING = {word.lower() for word in MISSING}
SCALES = {"mW": 1e-3, "W": 1.0, "kW": 1e3, "MW": 1e6, "Wh": 1.0, "kWh": 1e3, "MWh": 1e6}

_NUMBER = re.compile(r"([-+−]?) ?([\d.,'’\s]*\d[.,]?)([eE][-+]?\d+)?\s*(mW|[kM]?Wh?)?")
_ACCOUNTANTS_MINUS = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")
_GROUPED = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}'’\s]\d{{2,3}})*[{0}'’\s]\d{{3}})(?:[{1}]\d*)?"
_FITS = {".": re.compile(_GROUPED.format(",", ".")), ",": re.compile(_GROUPED.format(".", ","))}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


@lru_cache(maxsize=1 << 16)
def meanings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    match = len(cell) < 60 and _NUMBER.fullmatch(_ACCOUNTANTS_MINUS.sub(r"-\1\2", unicodedata.normalize("NFKC", cell)))
    if not match:
        return {}
    sign, digits, exponent, _ = match.groups("")
    return {
        mark: float(sign.replace("−", "-") + re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + exponent)
        for mark, fits in _FITS.items()
        if fits.fullmatch(digits)
    }


def as_identifier(cell: str) -> str:
    """A spreadsheet, or pandas, may have turned meter 7 into 7.0 or 7.00E+00."""
    if re.fullmatch(r"\d{1,15}[.,]0+|\d[.,]\d+E\+0\d", cell, re.I):
        number = float(cell.replace(",", "."))
        return str(int(number)) if number.is_integer() else cell
    return cell


def unit_after(cell: str) -> str | None:
    match = _NUMBER.fullmatch(cell) if cell.endswith(("W", "h")) and len(cell) < 60 else None
    return match[4] if match else None


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if some cell is a number with that mark only."""
    return next((next(iter(found)) for found in map(meanings, cells) if len(found) == 1), None)


def parse_numbers(
    cells: pa.Array, mark: str | None, settle: Callable[[str], str], unit: str = "W"
) -> tuple[Floats, dict[str, int]]:
    """The values, NaN where there is none, and how often each cell occurs that is neither a number nor missing.

    `settle` is asked for the decimal mark on a cell such as 1,234. Cells that end in a unit are converted to `unit`.
    """
    if cells.type != pa.string():
        return floats(cells), {}
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            return floats(cells), {}
    texts, codes = distinct(cells)
    values = np.array([_value(text, settle, unit) for text in texts], np.float64)
    counts = np.bincount(codes)
    unread = {texts[i]: int(counts[i]) for i in np.flatnonzero(np.isnan(values)) if not is_missing(texts[i])}
    return values[codes], unread


def _value(cell: str, settle: Callable[[str], str], unit: str) -> float:
    found = meanings(cell)
    value = found[settle(cell)] if len(set(found.values())) > 1 else next(iter(found.values()), math.nan)
    own = unit_after(cell) or unit
    return value * (SCALES[own] / SCALES[unit]) if own.endswith("h") == unit.endswith("h") else math.nan
