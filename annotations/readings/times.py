"""Dates and times in any common spelling.

Cells are grouped by shape, which is their text with every digit turned to 0. A regular expression finds the fields
in each shape once, and NumPy then reads those digits from all its cells together.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from annotations.readings.arrays import Floats, Ints, Mask, distinct, floats, groups
from annotations.readings.limits import DAY, HOUR, MINUTE, SECOND

WALL, UTC = 10_000, 10_001
"""In place of an offset: the cell has none, or is in UTC and so says nothing of the local clock."""

_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_MONTHS = ["jan|jän", "feb|fév", "mar|mär|mrz|mrt", "apr|avr|abr", "may|mai|mei", "jun|juin", "jul|juil", "aug|aoû|ago"]
_MONTHS += ["sep", "oct|okt", "nov", "dec|dez|déc|dic"]
_ZONES = {"gmt": 0, "wet": 0, "bst": 1, "west": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2, "eest": 3}
_ZONES |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_NAME = r"(?P<name>[a-z?]{3,10})\.?"
_YEAR = r"(?P<year>0000|00)(?![0:])"
_DATES = [
    r"(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?)(?!0)",
    rf"(?P<first>00?)(?P<mark>[-/.]) ?(?P<second>00?)(?P=mark) ?{_YEAR}",
    rf"(?P<year>0000)[-/ ]{_NAME}[-/ ](?P<day>00?)(?![0:])",
    rf"(?P<day>00?)(?:st|nd|rd|th|\.)?[-/ ]?{_NAME}[-/ ,]*{_YEAR}",
    rf"{_NAME}[-/ ](?P<day>00?)(?:st|nd|rd|th)?[-/ ,]+{_YEAR}",
    r"^(?P<year>0000)(?P<month>00)(?P<day>00)(?=$|[t _-]|0000(?:00)?$)",
]
_CLOCK = re.compile(
    r"[ ,]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)?(?:[ ,t_:-]|at)*"
    r"(?:(?P<hour>00?)(?:[:.h-]?(?P<minute>00)(?:[:.-]?(?P<seconds>00)(?:[.,:](?P<fraction>0{1,3})0*)?)?)?"
    r"[ ?]*(?:(?P<half>[ap])\.? ?m\.?|uhr)?)? *"
    rf"(?P<zone>z|utc|{'|'.join(_ZONES)})? *(?:(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?)?"
    r"(?: *(?:\[.*\]|\(.*\)|[a-z]{3,5}))??[ ,]*"
)


@dataclass(frozen=True)
class Spelling:
    digits: dict[str, tuple[int, int]]
    """Where each field of digits lies."""
    words: dict[str, str]
    month: int = 0
    """If it is given by name."""

    @property
    def has_date(self) -> bool:
        return "year" in self.digits

    @property
    def has_time(self) -> bool:
        return "minute" in self.digits or "half" in self.words or (self.has_date and "hour" in self.digits)


@dataclass(frozen=True)
class Stamps:
    """Times as they are written."""

    wall: Ints
    offset: Ints
    """Minutes ahead of UTC, or WALL, or UTC."""
    valid: Mask


DayFirst = Callable[[Ints, Ints, Spelling], bool]
"""Given the first and second fields of dates such as 04/03/2021, tells whether the first is the day."""


def spelling_of(cell: str) -> Spelling | None:
    """For an honest date, time of day or both; plain numbers are none of these."""
    return _spelling(cell.encode().translate(_ZEROED).decode()) if len(cell) < 80 else None


@lru_cache(maxsize=4096)
def _spelling(shape: str) -> Spelling | None:
    # One character for each byte, so that positions in the shape are positions in the cells.
    text = re.sub(r"[^ -~]", lambda odd: "?" * len(odd[0].encode()), shape.lower())
    dates = (re.search(rf"(?<![0:]){pattern}", text) for pattern in _DATES) if len(text) < 80 else ()
    for date in filter(None, dates):
        name = (
            shape.encode()[slice(*date.span("name"))].decode(errors="replace").lower()
            if "name" in date.groupdict()
            else ""
        )
        month = next((number for number, start in enumerate(_MONTHS, 1) if re.match(start, name)), 0)
        clock = _CLOCK.fullmatch(text[: date.start()] + " " * len(date[0]) + text[date.end() :])
        if clock and (month or not name):
            return _fields([date, clock], month)
    clock = _CLOCK.fullmatch(text) if len(text) < 80 else None
    return _fields([clock], 0) if clock and clock["hour"] and (":" in text or clock["half"]) else None


def _fields(matches: list[re.Match[str]], month: int) -> Spelling:
    found = [(name, text, match.span(name)) for match in matches for name, text in match.groupdict().items() if text]
    digits = {name: span for name, text, span in found if text[0] == "0"}
    return Spelling(digits, {name: text for name, text, _ in found if text[0] != "0"}, month)


def arrow_type(cell: str) -> pa.DataType:
    """The type to ask for in a column of times like this one. Arrow reads ISO times itself, but drops offsets."""
    iso = re.fullmatch(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(Z?)", cell)
    return pa.timestamp("ns", "UTC" if iso[1] else None) if iso else pa.string()


def parse_times(cells: pa.Array, day_first: DayFirst, dated: bool = True) -> Stamps:
    """Unless `dated`, the cells are times of day."""
    if pa.types.is_timestamp(cells.type):
        wall = floats(cells.cast(pa.timestamp("ms", cells.type.tz), safe=False).view(pa.int64()))
        valid = ~np.isnan(wall)
        return Stamps(
            np.where(valid, wall, 0).astype(np.int64), np.full(len(wall), UTC if cells.type.tz else WALL), valid
        )
    stamps = Stamps(np.zeros(len(cells), np.int64), np.full(len(cells), WALL), np.zeros(len(cells), bool))
    _, bounds, data = cells.buffers()
    if not len(cells) or data is None:
        return stamps
    starts = np.frombuffer(bounds, np.int32, len(cells), 4 * cells.offset)
    text = np.frombuffer(data, np.uint8)
    zeroed = pa.py_buffer(data.to_pybytes().translate(_ZEROED))
    shapes, codes = distinct(pa.StringArray.from_buffers(len(cells), bounds, zeroed, offset=cells.offset))
    by_shape: Sequence[Ints | slice] = groups(codes) if len(shapes) > 1 else [slice(None)]
    for shape, rows in zip(shapes, by_shape, strict=True):
        spelling = _spelling(shape)
        if spelling and (spelling.has_date if dated else spelling.has_time):
            width = len(shape.encode())
            letters = np.lib.stride_tricks.sliding_window_view(text, width)[starts[rows]]
            fields = {name: _number(letters[:, slice(*span)]) for name, span in spelling.digits.items()}
            time, valid = _time_of_day(fields, spelling)
            if dated:
                days, real = _days(fields, spelling, day_first)
                time, valid = time + days * DAY, valid & real
            stamps.wall[rows], stamps.offset[rows], stamps.valid[rows] = time, _offset(fields, spelling), valid
    return stamps


def _number(letters: NDArray[np.uint8]) -> Ints:
    number = (letters[:, 0] - 48).astype(np.int64)
    for column in letters.T[1:]:
        number *= 10
        number += column - 48
    return number


def _days(fields: dict[str, Ints], spelling: Spelling, day_first: DayFirst) -> tuple[Ints, Mask]:
    year = fields["year"]
    if np.ptp(spelling.digits["year"]) == 2:
        year = year + np.where(year < 70, 2000, 1900)
    if "first" in fields:
        first, second = fields["first"], fields["second"]
        day, month = (first, second) if day_first(first, second, spelling) else (second, first)
    else:
        day, month = fields["day"], fields.get("month", np.full(len(year), spelling.month))
    return calendar_days(year, month, day)


def calendar_days(year: Ints, month: Ints, day: Ints) -> tuple[Ints, Mask]:
    """Days since 1970, and which of the dates exist."""
    months = (year - 1970) * 12 + month - 1
    earliest = months.min()
    starts = np.arange(earliest, months.max() + 2).astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    months -= earliest
    return starts[months] + day - 1, (month >= 1) & (month <= 12) & (day >= 1) & (day <= np.diff(starts)[months])


def _time_of_day(fields: dict[str, Ints], spelling: Spelling) -> tuple[Ints, Mask]:
    hour, minute, seconds = (fields.get(name, np.zeros(1, np.int64)) for name in ("hour", "minute", "seconds"))
    if half := spelling.words.get("half"):
        hour = np.where(hour > 12, hour, hour % 12 + (12 if half == "p" else 0))
    time = hour * HOUR + minute * MINUTE + seconds * SECOND
    if "fraction" in fields:
        time += fields["fraction"] * 10 ** (3 - np.ptp(spelling.digits["fraction"]))
    return time, (time <= DAY) & (minute < 60) & (seconds <= 60)


def _offset(fields: dict[str, Ints], spelling: Spelling) -> Ints | int:
    if sign := spelling.words.get("sign"):
        minutes = np.minimum(fields["zone_hour"] * 60 + fields.get("zone_minute", 0), 14 * 60)
        return -minutes if sign == "-" else minutes
    zone = spelling.words.get("zone")
    return WALL if zone is None else 60 * _ZONES[zone] if zone in _ZONES else UTC


def from_unix(values: Floats) -> Stamps:
    """Seconds, milliseconds, microseconds or nanoseconds: for any time since 1973 the size tells which."""
    valid = np.abs(values) < 1e19
    values = values if valid.all() else np.where(valid, values, 0)
    scales = np.array([1e3, 1, 1e-3, 1e-6])
    sizes = np.searchsorted([1e11, 1e14, 1e17], [values.min(initial=np.inf), values.max(initial=0)])
    scale = scales[sizes[0]] if sizes[0] == sizes[1] else scales[np.searchsorted([1e11, 1e14, 1e17], values)]
    return Stamps(np.rint(np.maximum(values, 0) * scale).astype(np.int64), np.full(len(values), UTC), valid)


def from_spreadsheet(values: Floats) -> Stamps:
    """Days since 30 December 1899, to the nearest second."""
    valid = np.abs(values) < 1e6
    seconds = np.rint((np.where(valid, values, 0) - 25_569) * (DAY / SECOND)).astype(np.int64)
    return Stamps(seconds * SECOND, np.full(len(values), WALL), valid)
