"""What goes into the meter reader and what comes out."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from annotations.errors import BadInput

UNITS = {
    "W": "watts",
    "kW": "kilowatts",
    "Wh": "Wh per interval",
    "kWh": "kWh per interval",
    "Wh-total": "running total in Wh",
    "kWh-total": "running total in kWh",
}


@dataclass(frozen=True)
class Options:
    timezone: str | None = None
    unit: str | None = None
    """One of UNITS, for every channel whose file names none."""
    date_order: Literal["dmy", "mdy"] | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    """One of UNITS by column key. It overrules the file, and brings back a column that was left out."""


class Undecided(BadInput):
    """The file can be read in more than one way; setting `option` to one of `choices` settles it."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option, self.choices = option, choices


@dataclass(frozen=True)
class Day:
    date: dt.date
    start: dt.datetime
    """The instant of its first minute, in UTC."""
    clock: Sequence[tuple[int, int]]
    """(minute of the day, UTC offset in minutes from then on): one entry, or two when the clocks change."""
    watts: NDArray[np.float32]
    """One mean per minute, NaN where there is no reading."""


@dataclass(frozen=True)
class Series:
    """One channel's readings."""

    key: str
    """Names the column in Options.units. The same whenever these files are read."""
    name: str
    household: str
    """Empty unless the files name one."""
    appliance: str
    """The appliance type that the name suggests, or empty."""
    unit: str
    unit_source: Literal["option", "layout", "header", "assumed"]
    step_seconds: float
    days: Iterable[Day]
    """In date order; can be gone through more than once."""


@dataclass(frozen=True)
class LeftOut:
    key: str
    name: str
    reason: str


@dataclass(frozen=True)
class Reading:
    series: Sequence[Series]
    left_out: Sequence[LeftOut]
    notes: Sequence[str]
    """Every assumption made, as a sentence."""
