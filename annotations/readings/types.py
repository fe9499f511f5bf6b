"""What goes into the meter reader and what comes out."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from annotations.errors import BadInput
from annotations.readings.notes import listed

UNITS = {
    "W": "watts",
    "kW": "kilowatts",
    "Wh": "Wh per interval",
    "kWh": "kWh per interval",
    "Wh-total": "running total in Wh",
    "kWh-total": "running total in kWh",
    "mW": "milliwatts",
    "MW": "megawatts",
    "MWh": "MWh per interval",
    "MWh-total": "running total in MWh",
}
CHOICES = {
    "date_order": {"dmy": "day first (31/12/2021)", "mdy": "month first (12/31/2021)"},
    "decimal": {"point": "decimal point (1,234.5)", "comma": "decimal comma (1.234,5)"},
    "logged": {"in-steps": "in steps: a long wait is a gap", "on-change": "on change: a reading holds until the next"},
}
"""The values that each of these options takes, and what they mean."""
UnitSource = Literal["option", "layout", "header", "assumed"]


@dataclass(frozen=True)
class Options:
    timezone: str | None = None
    unit: str | None = None
    """One of UNITS, for every channel whose file names none."""
    date_order: Literal["dmy", "mdy"] | None = None
    units: Mapping[str, str] = field(default_factory=dict)
    """One of UNITS by column key. It overrules the file, and brings back a column that was left out."""
    decimal: Literal["point", "comma"] | None = None
    """Settles whether 1,234 and 1.234 are about one or about a thousand."""
    logged: Literal["on-change", "in-steps"] | None = None
    """Whether a reading holds until the next row however far off that is. Unless set, the rows decide."""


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
    unit_source: UnitSource
    step_seconds: float
    days: Iterable[Day]
    """In date order; can be gone through more than once."""


@dataclass(frozen=True)
class LeftOut:
    key: str
    name: str
    reason: str
    can_return: bool = True
    """Whether choosing a unit for it would bring it back."""


@dataclass(frozen=True)
class Reading:
    series: Sequence[Series]
    left_out: Sequence[LeftOut]
    notes: Sequence[str]
    """Every assumption made, as a sentence."""

    @property
    def left_out_notes(self) -> list[str]:
        """`left_out` in a sentence for each reason."""
        names: dict[str, list[str]] = {}
        for column in self.left_out:
            names.setdefault(column.reason, []).append(column.name)
        return [f"Left out: {listed(found)}. {reason}" for reason, found in names.items()]
