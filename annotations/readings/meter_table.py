"""A table with its layout and columns worked out, and what they say about each channel."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from annotations.readings.channels import Column
from annotations.readings.columns import Columns, find_columns
from annotations.readings.headers import folded, is_plain, other_quantity, symbol_of, unit_in, without_unit, words
from annotations.readings.layouts import Companions, Layout, layout_of, lookup
from annotations.readings.naming import subject_of
from annotations.readings.numbers import as_identifier, unit_after
from annotations.readings.times import spelling_of
from annotations.readings.types import UnitSource
from annotations.tabular import NotATable, Source, Table

NAME_LENGTH = 150


class MeterTable:
    def __init__(
        self, table: Table, companions: Companions, layout: Layout | None = None, columns: Columns | None = None
    ) -> None:
        if not table.sample:
            raise NotATable(f"{table.name} has no rows of readings.")
        self.table, self.layout = table, layout or layout_of(table)
        declared = self.layout.header(table, companions) if self.layout.header else []
        self.header = [*declared, *table.header[len(declared) :]][: len(table.header)]
        self.columns = columns or find_columns(table, self.header, self.layout)
        self.household = self.layout.household(table.source)
        self.subject = subject_of(table.source, table.sheet)

    def sibling(self, source: Source, companions: Companions) -> MeterTable | None:
        """In a folder of a thousand files with one header, what the columns are is worked out once."""
        table = None if self.columns.text else self.table.sibling(source)
        if table is None:
            return None
        spelt = [[spelling_of(each.sample[0][index]) for index in self.columns.time] for each in (table, self.table)]
        return MeterTable(table, companions, self.layout, self.columns) if spelt[0] == spelt[1] else None

    @property
    def key_columns(self) -> list[int]:
        unit = [] if self.columns.unit is None else [self.columns.unit]
        return self.columns.households + self.columns.keys + unit

    @cached_property
    def names(self) -> dict[int, str]:
        """Of the columns of values: without the unit, unless that is what tells two apart."""
        full = {index: self.header[index] for index in self.columns.values}
        short = {index: name if self.instead(index) else without_unit(name) for index, name in full.items()}
        shared = Counter(map(folded, short.values()))
        names = {index: name if shared[folded(name)] == 1 else full[index] for index, name in short.items()}
        shared = Counter(map(folded, names.values()))
        return {i: name if shared[folded(name)] == 1 else f"{name} column {i + 1}".strip() for i, name in names.items()}

    def instead(self, index: int) -> str | None:
        """What the column holds, if not power."""
        name = self.header[index]
        if self.layout.header and len(self.header) <= 3:
            return lookup(self.layout.leave_out, name)
        return lookup(self.layout.leave_out, name) or other_quantity(name) or symbol_of(name, self.header)

    def stated_unit(self, index: int) -> str | None:
        """In the column's name, after its numbers, or else in the title."""
        in_cells = next(filter(None, (unit_after(row[index]) for row in self.table.sample[:20])), None)
        return (None if self.layout.header else unit_in(self.header[index])) or in_cells or self._title_unit

    @cached_property
    def _title_unit(self) -> str | None:
        if self.layout.units or any(map(unit_in, self.header)):
            return None
        units = {unit_in(cell) for row in self.table.title for cell in row} - {None}
        return units.pop() if len(units) == 1 else None

    @cached_property
    def _facts(self) -> dict[int, tuple[str | None, str | None]]:
        return {index: (self.stated_unit(index), self.instead(index)) for index in self.columns.values}

    @cached_property
    def _filled(self) -> set[int]:
        """The columns of power that have a plain name, or anything in the first rows."""
        power = (index for index, (_, instead) in self._facts.items() if not instead)
        return {
            index for index in power if is_plain(self.header[index]) or any(row[index] for row in self.table.sample)
        }

    @cached_property
    def _all_plain(self) -> bool:
        return all(is_plain(self.header[index]) for index, (_, instead) in self._facts.items() if not instead)

    def column(self, index: int, key: Sequence[str] = ()) -> Column:
        """`key` has the cells of `key_columns`."""
        cells = dict(zip(self.key_columns, map(as_identifier, key), strict=False))
        household = " ".join(self._label(i, cells) for i in self.columns.households if cells.get(i)) or self.household
        series = " ".join(self._label(i, cells) for i in self.columns.keys if cells.get(i))
        stated, instead = self._facts[index]
        unit_cell = cells.get(self.columns.unit, "") if self.columns.unit is not None else ""
        stated = unit_in(unit_cell) or stated or unit_in(series)
        if unit_cell and not unit_in(unit_cell):
            instead = f"in {unit_cell[:20]}"
        elif series and not instead:
            instead = lookup(self.layout.leave_out, series) or (None if stated else other_quantity(series))
        name = self._name(index, series, unit_cell if instead else "")
        source: UnitSource = "header" if stated else "layout"
        unit = stated or lookup(self.layout.units, name)
        return Column(household[:NAME_LENGTH], name[:NAME_LENGTH], unit, source, instead, self.layout.on_change)

    def _label(self, index: int, cells: dict[int, str]) -> str:
        """`meter 3` says more than `3`."""
        kind = words(self.header[index]).removesuffix("id").strip()
        return f"{kind} {cells[index]}" if cells[index].isdecimal() and kind not in ("", "data") else cells[index]

    def _name(self, index: int, series: str, suffix: str) -> str:
        name = self.names.get(index, "")
        if series:
            name = series if self._filled <= {index} and is_plain(name) else f"{series} {name}"
        elif not self.layout.name and not self.columns.households and self._all_plain:
            # `time,power` is the same in fridge.csv and kettle.csv; only the file's name tells them apart.
            name = self.subject if name.lower() in ("value", self.subject.lower()) else f"{self.subject} {name}"
        return " ".join(f"{name} {suffix}".split()) or "power"
