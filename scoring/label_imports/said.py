"""What the files say, before it is placed on the project's days."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from annotations.errors import BadInput
from annotations.kinds.tags import normalise
from annotations.readings.arrays import Ints, Mask
from annotations.readings.limits import MINUTE
from annotations.readings.numbers import is_missing, meanings, parse_numbers
from annotations.readings.spelling import proven_order
from annotations.readings.times import WALL, Spelling, from_spreadsheet, from_unix, parse_times
from annotations.readings.types import CHOICES, Undecided

IDLE_WORDS = {"", "false", "falsch", "faux", "f", "no", "n", "off", "idle", "inactive", "not active", "standby"}
UNKNOWN_WORDS = {"unanswered", "no reading"}
IDLE, ACTIVE, UNKNOWN = range(3)


def plain(text: str) -> str:
    """The same for spellings that differ in case, spacing, letter forms or a closing full stop."""
    return normalise(text).rstrip(".")


class Speaker(NamedTuple):
    """One worker on one channel, each named as the file has it. Any of the three may be empty."""

    household: str
    channel: str
    worker: str

    @property
    def series(self) -> str:
        return f"{self.household} {self.channel}".strip()


@dataclass
class Said:
    spans: list[Ints] = field(default_factory=list)
    """Each (n, 4): start and end in milliseconds, IDLE or ACTIVE, and 1 if these are wall-clock times."""
    whole_days: bool = False
    """Only what is active is listed, so the rest of each day that has a span is idle."""
    days: dict[dt.date, tuple[int | None, list[list[int]]]] = field(default_factory=dict)
    """Answers given by day: its length, if that is stated, and the active minutes."""

    def absorb(self, other: Said) -> None:
        self.spans += other.spans
        self.whole_days |= other.whole_days
        self.days |= other.days

    def add(self, start: Ints, end: Ints, state: Ints, on_wall: Mask) -> None:
        self.spans.append(np.column_stack([start, end, state, on_wall])[state != UNKNOWN])


class Statements:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self.by_speaker: dict[Speaker, Said] = defaultdict(Said)
        self.labels: Counter[str] = Counter()
        """How often each label occurs."""
        self._active = {plain(label) for label in options["active"]} - {""} if options.get("active") else None
        self._order: str | None = options.get("date_order")

    def state_of(self, label: str, count: int = 1) -> int:
        if plain(label) in UNKNOWN_WORDS:
            return UNKNOWN
        self.labels[label] += count
        return ACTIVE if self.is_active(label) else IDLE

    def is_active(self, label: str) -> bool:
        if self._active is not None:
            return plain(label) in self._active
        # R and databases write an empty label as NA or NULL.
        return not (plain(label) in IDLE_WORDS or is_missing(label) or 0 in meanings(label).values())

    def times(self, file: str, cells: pa.Array, dates: pa.Array | None = None) -> tuple[Ints, Mask]:
        """In milliseconds, and which of them are on the wall clock. With `dates`, the cells are times of day."""
        stamps = parse_times(cells, lambda *fields: self._day_first(file, *fields), dated=dates is None)
        if dates is not None:
            stamps = replace(stamps, wall=stamps.wall + self.times(file, dates)[0])
        elif not stamps.valid.any():
            numbers = parse_numbers(cells, ".", lambda cell: ".")[0]
            days = ((numbers > 30_000) & (numbers < 70_000)).all()
            stamps = from_spreadsheet(numbers) if days else from_unix(np.where(numbers > 6e8, numbers, np.nan))
        if not stamps.valid.all():
            raise BadInput(f"{file}: {cells[int(stamps.valid.argmin())].as_py()!r:.60} is not a date and time.")
        return stamps.wall - np.where(stamps.offset < WALL, stamps.offset * MINUTE, 0), stamps.offset == WALL

    def _day_first(self, file: str, first: Ints, second: Ints, spelling: Spelling) -> bool:
        self._order = self._order or proven_order(first, second)
        if not self._order and spelling.words["mark"] != "." and (first != second).any():
            message = f"Day and month cannot be told apart in {file}. Choose the date order: dmy or mdy."
            raise Undecided(message, "date_order", CHOICES["date_order"])
        return self._order != "mdy"
