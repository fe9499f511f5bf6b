"""Settles what one cell cannot: whether 04/03 is in March, and whether 1,234 is more than a thousand.

The option decides, or else any other cell of the table that can be read one way only, or else such a cell in another
table with the same columns. That search is made only when a doubtful cell turns up.
"""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from annotations.readings.arrays import Ints, distinct
from annotations.readings.meter_table import MeterTable
from annotations.readings.notes import Notes
from annotations.readings.numbers import proven_mark
from annotations.readings.times import Spelling, parse_times
from annotations.readings.types import CHOICES, Options, Undecided

_MARKS = {"point": ".", "comma": ","}


def _cells(meter: MeterTable, columns: Sequence[int]) -> Iterator[pa.Array]:
    for batch in meter.table.batches(dict.fromkeys(columns, pa.string())):
        yield from (batch.columns[index] for index in columns)


def proven_order(first: Ints, second: Ints) -> str | None:
    days_first, days_second = ((a > 12) & (a <= 31) & (b <= 12) for a, b in [(first, second), (second, first)])
    if days_first.any() or days_second.any():
        return "dmy" if days_first.sum() >= days_second.sum() else "mdy"
    return None


class DateOrders:
    def __init__(self, meters: Sequence[MeterTable], options: Options, notes: Notes) -> None:
        self._meters, self._option, self._notes = meters, options.date_order, notes
        self._own: dict[MeterTable, str | None] = {}
        self._by_header: dict[tuple[str, ...], set[str]] = {}

    def day_first(self, meter: MeterTable, first: Ints, second: Ints, spelling: Spelling) -> bool:
        if spelling.digits["year"][1] - spelling.digits["year"][0] == 2:
            self._notes.add("The last two digits of each date are taken as the year in {about}.", meter.table.name)
        proven = proven_order(first, second)
        order = self._option or self._own.get(meter) or proven or meter.layout.date_order
        if proven and proven != order:
            raise Undecided(
                f"{meter.table.name} has dates that can only be {CHOICES['date_order'][proven]}, against "
                + ("the chosen date order." if self._option else "its earlier dates. Write them all one way."),
                "date_order",
                CHOICES["date_order"],
            )
        if not order and (first == second).all():
            return True
        order = order or self._search(meter) or self._agreed(meter) or self._usual(meter, spelling)
        if proven:
            self._own[meter] = order
        self._notes.add(f"Dates are read {CHOICES['date_order'][order]} in {{about}}.", meter.table.name)
        return order == "dmy"

    def _search(self, meter: MeterTable) -> str | None:
        def look(first: Ints, second: Ints, _: Spelling) -> bool:
            self._own[meter] = self._own[meter] or proven_order(first, second)
            return True

        if meter not in self._own:
            self._own[meter] = None
            for cells in _cells(meter, meter.columns.time[:1]):
                parse_times(cells, look)
                if self._own[meter]:
                    break
        return self._own[meter]

    def _agreed(self, meter: MeterTable) -> str | None:
        header = tuple(meter.header)
        if header not in self._by_header:
            alike = (other for other in self._meters if other.header == meter.header)
            self._by_header[header] = set(filter(None, map(self._search, alike)))
        orders = self._by_header[header]
        return next(iter(orders)) if len(orders) == 1 else None

    def _usual(self, meter: MeterTable, spelling: Spelling) -> str:
        if spelling.words["mark"] == "." and spelling.digits["year"][1] - spelling.digits["year"][0] == 4:
            return "dmy"
        raise Undecided(
            f"Day and month cannot be told apart in {meter.table.name}, whose dates start at "
            f"{meter.table.sample[0][meter.columns.time[0]]!r}. Choose the date order: dmy or mdy.",
            "date_order",
            CHOICES["date_order"],
        )


class DecimalMark:
    def __init__(self, meter: MeterTable, options: Options, notes: Notes) -> None:
        self._meter, self._notes = meter, notes
        sample = (row[index] for row in meter.table.sample for index in meter.columns.values)
        self.known = _MARKS[options.decimal] if options.decimal else proven_mark(sample)

    @property
    def presumed(self) -> str | None:
        """Between commas, a number without quotes has a decimal point."""
        return self.known or ("." if self._meter.table.separator == "," else None)

    def settle(self, cell: str) -> str:
        self.known = self.known or self._search(cell)
        return self.known

    def _search(self, cell: str) -> str:
        small = large = False
        for cells in _cells(self._meter, self._meter.columns.values):
            texts = distinct(cells)[0]
            if mark := proven_mark(texts):
                return mark
            small |= any(text.isdecimal() and len(text) <= 3 and int(text) > 0 for text in texts)
            large |= any(text.isdecimal() and len(text) > 3 for text in texts)
        name, written = self._meter.table.name, "," if "," in cell else "."
        units = {self._meter.column(index).unit or "W" for index in self._meter.columns.values}
        if small and not large and units <= {"W", "Wh"}:
            self._notes.add(f"Among whole numbers, {written!r} is taken to mark thousands in {{about}}.", name)
            return "." if written == "," else ","
        if written == "." and (large or self._meter.table.separator != ";" or not units <= {"W", "Wh"}):
            return "."
        raise Undecided(
            f"{cell!r} in {name} may have a decimal mark or a thousands mark. Choose the decimal mark: point or comma.",
            "decimal",
            CHOICES["decimal"],
        )
