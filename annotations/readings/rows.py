"""Turns a meter table's cells into times and numbers, a batch at a time."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from annotations.errors import BadInput
from annotations.readings.arrays import Floats, Ints, Mask, count_true, distinct, groups
from annotations.readings.headers import mentions
from annotations.readings.limits import DAY, FIRST_YEAR, HOUR, LAST_YEAR, MINUTE, SECOND
from annotations.readings.meter_table import MeterTable
from annotations.readings.naming import stem
from annotations.readings.notes import Notes
from annotations.readings.numbers import MISSING, parse_numbers
from annotations.readings.spelling import DateOrders, DecimalMark
from annotations.readings.times import (
    UTC,
    WALL,
    Stamps,
    arrow_type,
    calendar_days,
    from_spreadsheet,
    from_unix,
    parse_times,
)
from annotations.readings.types import Options
from annotations.tabular.table import Batch

_EARLIEST, _LATEST = (np.datetime64(str(year), "ms").astype(np.int64) for year in (FIRST_YEAR, LAST_YEAR + 1))
_FILLERS = [-9999, -99999, -999999, -9999.9, -9999.99]


@dataclass(frozen=True)
class Rows:
    key: tuple[str, ...]
    wall: Ints
    offset: Ints
    values: dict[int, Floats]


class RowReader:
    def __init__(
        self, meter: MeterTable, wanted: list[int], orders: DateOrders, options: Options, notes: Notes
    ) -> None:
        self.meter, self.wanted, self.notes, self.name = meter, wanted, notes, meter.table.name
        self.share_read = 0.0
        self._day_first = partial(orders.day_first, meter)
        self._mark = DecimalMark(meter, options, notes)
        self._units = {index: meter.stated_unit(index) or "W" for index in wanted}
        self._rows = self._timeless = 0
        self._example = ""
        self._interval: int | None = None

    def __iter__(self) -> Iterator[Rows]:
        for batch in self.meter.table.batches(self._types(), MISSING, self._mark.presumed or "."):
            self.share_read = batch.share_read
            if not len(batch.columns[self.wanted[0]]):
                continue
            stamps = self._stamps(batch)
            self._rows += len(stamps.wall)
            keep = self._usable(batch, stamps)
            values = {index: self._values(batch, index, stamps.valid) for index in self.wanted}
            for key, rows in self._by_key(batch, keep):
                yield Rows(key, stamps.wall[rows], stamps.offset[rows], {i: v[rows] for i, v in values.items()})
        self._finish()

    def _types(self) -> dict[int, pa.DataType]:
        # While the decimal mark is in doubt, only whole numbers are left to Arrow.
        number = pa.float64() if self._mark.presumed else pa.int64()
        columns = self.meter.columns
        types = dict.fromkeys(self.wanted, number) | dict.fromkeys(columns.time + self.meter.key_columns, pa.string())
        if columns.time_kind == "unix":
            types[columns.time[0]] = pa.float64()
        elif columns.time_kind == "text" and len(columns.time) == 1:
            types[columns.time[0]] = arrow_type(self.meter.table.sample[0][columns.time[0]])
        return types

    def _stamps(self, batch: Batch) -> Stamps:
        columns = self.meter.columns
        cells = [batch.columns[index] for index in columns.time]
        match columns.time_kind:
            case "row":
                return self._row_times(len(batch.columns[self.wanted[0]]))
            case "unix":
                stamps = from_unix(_plain_numbers(cells[0]))
            case "spreadsheet":
                stamps = from_spreadsheet(_plain_numbers(cells[0]) + sum(map(self._share_of_day, cells[1:])))
            case "parts":
                stamps = self._from_parts(cells)
            case "text":
                stamps = parse_times(cells[0], self._day_first)
                if len(cells) > 1:
                    clock = parse_times(cells[1], self._day_first, dated=False)
                    stamps = Stamps(stamps.wall + clock.wall, clock.offset, stamps.valid & clock.valid)
        if self.meter.layout.utc or any(mentions(self.meter.header[index], "utc|gmt") for index in columns.time):
            stamps.offset[stamps.offset == WALL] = UTC
        return self._starts(stamps) if columns.ends else stamps

    def _share_of_day(self, cells: pa.Array) -> Floats:
        clock = parse_times(cells, self._day_first, dated=False)
        return np.where(clock.valid, clock.wall / DAY, _plain_numbers(cells))

    def _row_times(self, count: int) -> Stamps:
        try:
            day = (dt.date.fromisoformat(stem(self.meter.table.source)) - dt.date(1970, 1, 1)).days
        except ValueError as error:
            raise BadInput(f"{self.name} has no time column, and its name is no date.") from error
        return Stamps(day * DAY + (self._rows + np.arange(count)) * SECOND, np.full(count, WALL), np.ones(count, bool))

    def _from_parts(self, cells: list[pa.Array]) -> Stamps:
        """A date, or a year, a month and a day; then the hour, and perhaps the minute and the second."""
        dated = not mentions(self.meter.header[self.meter.columns.time[0]], "year")
        numbers = np.array([_plain_numbers(part) for part in cells[dated:]])
        valid = ((numbers >= 0) & (numbers < 10_000)).all(axis=0)
        numbers = np.where(valid, numbers, 1)
        if dated:
            date = parse_times(cells[0], self._day_first)
            wall, real = date.wall, date.valid
        else:
            days, real = calendar_days(*numbers[:3].astype(np.int64))
            wall, numbers = days * DAY, numbers[3:]
        time = np.rint(np.array([HOUR, MINUTE, SECOND])[: len(numbers)] @ numbers).astype(np.int64)
        if len(numbers) == 1 and time.max() == DAY and time.min() > 0:
            self.notes.add("Hours run from 1 to 24 in {about}, so hour 1 is taken to start at midnight.", self.name)
            time -= HOUR
        return Stamps(wall + time, np.full(len(wall), WALL), valid & real & (time <= DAY))

    def _starts(self, ends: Stamps) -> Stamps:
        if self._interval is None:
            waits = np.diff(np.unique(ends.wall[ends.valid]))
            self._interval = int(np.median(waits.astype(float))) if len(waits) else 0
            self.notes.add("Each time is taken as the end of its interval in {about}, as the header says.", self.name)
        return Stamps(ends.wall - self._interval, ends.offset, ends.valid)

    def _usable(self, batch: Batch, stamps: Stamps) -> Mask:
        if not stamps.valid.all():
            for row in np.flatnonzero(~stamps.valid).tolist():
                time = " ".join(str(batch.columns[index][row].as_py() or "") for index in self.meter.columns.time)
                if any(batch.columns[index][row].as_py() not in ("", None) for index in self.wanted):
                    self._timeless += 1
                    self._example = self._example or time.strip()[:60]
                    if self._timeless > max(20, self._rows / 2):
                        self._finish()
        unset = stamps.valid & ((stamps.wall < _EARLIEST) | (stamps.wall >= _LATEST))
        if count := count_true(unset):
            sentence = f"Rows dated before {FIRST_YEAR} or after {LAST_YEAR}, as by a clock that was not set, "
            self.notes.add(sentence + "are left out: {count} in {about}.", self.name, count)
        return stamps.valid & ~unset

    def _values(self, batch: Batch, index: int, timed: Mask) -> Floats:
        values, unread = parse_numbers(batch.columns[index], self._mark.presumed, self._mark.settle, self._units[index])
        if unread and timed.any():
            about = f"{next(iter(unread))[:30]!r} in {self.name}"
            self.notes.add(
                "Cells that are not numbers count as no reading: {count}, such as {about}.", about, sum(unread.values())
            )
        least, most = np.fmin.reduce(values), np.fmax.reduce(values)
        if least <= max(_FILLERS) or most > 1e15:
            absurd = np.isin(values, _FILLERS) | (np.abs(values) > 1e15)
            if count := count_true(absurd):
                self.notes.add("Fillers such as -9999 count as no reading: {count} in {about}.", self.name, count)
                values = np.where(absurd, np.nan, values)
        missing = self.meter.layout.missing
        return values if missing is None or least > missing else np.where(values == missing, np.nan, values)

    def _by_key(self, batch: Batch, keep: Mask) -> Iterator[tuple[tuple[str, ...], Ints | Mask | slice]]:
        if not keep.any():
            return
        keys = [distinct(batch.columns[index]) for index in self.meter.key_columns]
        if not keys:
            yield (), slice(None) if keep.all() else keep
            return
        combined = keys[0][1]
        for texts, codes in keys[1:]:
            combined = np.unique(combined * len(texts) + codes, return_inverse=True)[1]
        kept = np.flatnonzero(keep)
        for rows in groups(combined[kept]):
            first = int(kept[rows[0]])
            yield tuple(texts[int(codes[first])] for texts, codes in keys), kept[rows]

    def _finish(self) -> None:
        example = f"such as {self._example!r}" if self._example else "as it is empty"
        if self._timeless > max(20, self._rows / 20):
            raise BadInput(f"{self.name} has many rows whose time cannot be read, {example}. Write all times one way.")
        if self._timeless:
            sentence = "Rows whose time cannot be read are left out: {count} in {about}."
            self.notes.add(sentence, f"{self.name} ({example})", self._timeless)
        if self.meter.columns.time_kind == "row" and self._rows != DAY // SECOND:
            if self._rows > (DAY + HOUR) // SECOND:
                raise BadInput(f"{self.name} has no time column, and more rows than a day has seconds.")
            self.notes.add(
                "Rows are taken as seconds from midnight, though there are not 86,400 in {about}.", self.name
            )


def _plain_numbers(cells: pa.Array) -> Floats:
    return parse_numbers(cells, ".", lambda cell: "," if "," in cell else ".")[0]
