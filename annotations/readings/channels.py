"""Which channel a column of a table is, and in what unit."""

from dataclasses import dataclass, field

import numpy as np

from annotations.errors import BadInput
from annotations.readings import limits
from annotations.readings.arrays import Floats, count_true
from annotations.readings.headers import folded, suggests_total
from annotations.readings.numbers import SCALES
from annotations.readings.spool import Chunk
from annotations.readings.types import LeftOut, Options, UnitSource


@dataclass(eq=False)
class Channel:
    key: str
    name: str
    household: str
    unit: str
    unit_source: UnitSource
    on_change: bool | None
    fixed: bool
    """The unit was chosen for this very channel, or is its layout's."""
    chunks: list[Chunk] = field(default_factory=list)
    readings: int = 0
    lonely: int = 0
    """Readings with an empty cell in the next row."""
    rises: int = 0
    falls: int = 0

    @property
    def is_energy(self) -> bool:
        return is_energy(self.unit)

    def count(self, values: Floats) -> bool:
        """Takes note of values in the order of their times, and tells whether there is a reading among them."""
        unknown = np.isnan(values)
        readings = len(values) - count_true(unknown)
        self.readings += readings
        if 0 < readings < len(values):
            self.lonely += count_true(unknown[1:] & ~unknown[:-1])
        if self.is_energy:
            changes = np.diff(values[~unknown])
            self.rises += count_true(changes > 0)
            self.falls += count_true(changes < 0)
        return readings > 0

    def settle_unit(self) -> bool:
        """kWh may be per interval or a running total; a total hardly ever falls. True if this decided."""
        if not self.is_energy or self.fixed or self.unit.endswith("total"):
            return False
        changes = self.rises + self.falls
        if changes >= 10:
            total = self.falls <= 0.15 * changes
        else:
            named = suggests_total(self.name) and self.falls <= (self.rises > 1)
            total = named or (self.falls == 0 and self.rises >= 3)
        self.unit += "-total" if total else ""
        return True


def is_energy(unit: str) -> bool:
    return "Wh" in unit


def scale_of(unit: str) -> float:
    """To watts or watt-hours."""
    return SCALES[unit.removesuffix("-total")]


@dataclass(frozen=True)
class Column:
    """What a table says about one of its columns, or in a long table about the rows of one key."""

    household: str
    name: str
    unit: str | None
    unit_source: UnitSource
    instead: str | None
    """What it holds, if not power."""
    on_change: bool | None


class Channels:
    """All the channels of a reading. Columns with one household and name are one channel, whatever their files."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.by_key: dict[str, Channel] = {}
        self.left_out: dict[str, LeftOut] = {}
        self._first_spelling: dict[str, str] = {}

    def leave_out(self, household: str, name: str, reason: str, can_return: bool = False) -> None:
        key = key_of(household, name)
        self.left_out.setdefault(key, LeftOut(key, f"{household} {name}".strip(), reason, can_return))

    def find(self, column: Column, name: str = "") -> tuple[Channel, float] | None:
        """The column's channel and the factor for its values, unless it is left out."""
        if len(self.by_key) + len(self.left_out) > limits.CHANNELS:
            raise BadInput(f"The files name more than {limits.CHANNELS:,} channels. Take them in several parts.")
        name = name or column.name
        key = key_of(column.household, name)
        key = self._first_spelling.setdefault(folded(key), key)
        source: UnitSource
        if key in self.options.units:
            unit, source = self.options.units[key], "option"
        elif column.instead:
            self.leave_out(column.household, name, f"Not a power reading: {column.instead}.", can_return=True)
            return None
        elif column.unit:
            unit, source = column.unit, column.unit_source
        else:
            unit, source = (self.options.unit, "option") if self.options.unit else ("W", "assumed")
        on_change = self.options.logged == "on-change" if self.options.logged else column.on_change
        fixed = source == "layout" or key in self.options.units
        channel = self.by_key.setdefault(key, Channel(key, name, column.household, unit, source, on_change, fixed))
        if channel.is_energy != is_energy(unit):
            return self.find(column, f"{name} ({unit})")
        if source == "assumed":
            channel.unit_source = source
        return channel, scale_of(unit)


def key_of(household: str, name: str) -> str:
    return f"{household}/{name}" if household else name
