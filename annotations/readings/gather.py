"""The first pass: rows go to the spool by channel, in watts or watt-hours and with their true instants."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from zoneinfo import ZoneInfo

import numpy as np

from annotations.errors import BadInput
from annotations.readings import limits
from annotations.readings.arrays import Ints, count_true, groups, run_starts
from annotations.readings.channels import Channel, Channels
from annotations.readings.clock import second_pass, year_of, zone_clock
from annotations.readings.limits import DAY, MINUTE
from annotations.readings.meter_table import MeterTable
from annotations.readings.notes import Notes
from annotations.readings.rows import RowReader, Rows
from annotations.readings.spelling import DateOrders
from annotations.readings.spool import Chunk, Spool
from annotations.readings.times import UTC, WALL

Values = dict[Channel, np.ndarray]


@dataclass(frozen=True)
class _Repeated:
    """Rows in an hour that came twice, in the file's order."""

    later: Ints
    moved: Ints
    values: Values
    backwards: bool


class Gatherer:
    def __init__(
        self, channels: Channels, zone: ZoneInfo, orders: DateOrders, notes: Notes, apart: Mapping[str, str]
    ) -> None:
        """`apart` gives some tables, by name, a household of their own."""
        self.channels, self.zone, self.orders, self.notes, self.apart = channels, zone, orders, notes, apart
        self.spool = Spool()
        self._repeated: dict[tuple[str, tuple[Channel, ...]], list[_Repeated]] = defaultdict(list)
        self._span: list[int] = []

    def add(self, meter: MeterTable, progress: Callable[[float], None]) -> None:
        found: dict[tuple[str, ...], dict[int, tuple[Channel, float]]] = {}
        if meter.layout.name:
            self.notes.add(f"Read in the layout of {meter.layout.name}: {{about}}.", meter.table.name)
        for index in meter.columns.text:
            self.notes.add("Columns of text are passed over: {about}.", meter.header[index] or f"column {index + 1}")
        wanted = meter.columns.values if meter.key_columns else list(found.setdefault((), self._find(meter, ())))
        if not wanted:
            return
        reader = RowReader(meter, wanted, self.orders, self.channels.options, self.notes)
        for rows in reader:
            if rows.key not in found:
                found[rows.key] = self._find(meter, rows.key)
            values: Values = {
                channel: (rows.values[index] if scale == 1 else rows.values[index] * scale).astype(
                    np.float64 if channel.is_energy else np.float32
                )
                for index, (channel, scale) in found[rows.key].items()
            }
            if values:
                self._add_rows(meter, rows, values)
            progress(reader.share_read)

    def _find(self, meter: MeterTable, key: tuple[str, ...]) -> dict[int, tuple[Channel, float]]:
        columns = {index: meter.column(index, key) for index in meter.columns.values}
        if own := self.apart.get(meter.table.name):
            prefix = f"{own} " if meter.columns.households else ""
            columns = {i: replace(c, household=prefix + c.household if prefix else own) for i, c in columns.items()}
        return {index: found for index, column in columns.items() if (found := self.channels.find(column))}

    def _add_rows(self, meter: MeterTable, rows: Rows, values: Values) -> None:
        first, last = int(rows.wall.min()), int(rows.wall.max())
        self._check_span(meter, first, last)
        written, on_wall = rows.offset < WALL, rows.offset == WALL
        times = rows.wall - np.where(written, rows.offset * MINUTE, 0) if written.any() else rows.wall
        if (rows.offset == UTC).any():
            self.notes.add("Times in UTC are cut into days in the time zone {about}.", self.zone.key)
        if not on_wall.any():
            self._write(meter.table.name, times, values, rows.offset)
            return
        self.notes.add("Times without an offset are taken as the wall clock in the time zone {about}.", self.zone.key)
        instants, moved = zone_clock(self.zone, first, last).instants(rows.wall)
        times, moved = np.where(on_wall, instants, times), moved * on_wall
        if not moved.any():
            self._write(meter.table.name, times, values, rows.offset)
            return
        if skipped := count_true(moved > 0):
            self.notes.add(
                "Rows in an hour that the clocks skipped are left out: {count} in {about}. If the meter's clock "
                "ignores summer time, choose a time zone without it, such as UTC.",
                meter.table.name,
                skipped,
            )
        if (twice := moved < 0).any():
            backwards = bool(np.sign(np.diff(rows.wall)).sum() < 0)
            self._repeated[meter.subject, tuple(values)].append(
                _Repeated(times[twice], moved[twice], _some(values, twice), backwards)
            )
        if (plain := moved == 0).any():
            self._write(meter.table.name, times[plain], _some(values, plain), rows.offset[plain])

    def _check_span(self, meter: MeterTable, first: int, last: int) -> None:
        self._span = first, last = [min([first, *self._span]), max([last, *self._span])]
        if last - first > limits.SPAN_YEARS * 365.25 * DAY:
            raise BadInput(
                f"With {meter.table.name} the times run from {year_of(first)} to {year_of(last)}, and the limit is "
                f"{limits.SPAN_YEARS} years. Look for a row with a wrong date."
            )

    def finish(self) -> None:
        """Places the rows of repeated hours, now that both passes are known."""
        for (_, channels), pieces in self._repeated.items():
            order = slice(None, None, -1 if 2 * sum(piece.backwards for piece in pieces) > len(pieces) else 1)
            later = np.concatenate([piece.later for piece in pieces])[order]
            times = later + np.concatenate([piece.moved for piece in pieces])[order]
            values = {
                channel: np.concatenate([piece.values[channel] for piece in pieces])[order] for channel in channels
            }
            clock = zone_clock(self.zone, int(later.min()), int(later.max()))
            for rows in groups(clock.changes.searchsorted(later, "right")):
                second = rows[second_pass(later[rows])]
                times[second] = later[second]
            self.notes.add(
                "The two passes of an hour that the clocks repeated are told apart by the order of the rows."
            )
            self._write("", times, values, np.full(len(times), WALL))

    def _write(self, origin: str, times: Ints, values: Values, offset: Ints) -> None:
        if (times[1:] < times[:-1]).any():
            order = np.argsort(times, kind="stable")
            times, offset, values = times[order], offset[order], _some(values, order)
        starts = run_starts(offset)
        marks = np.r_[starts, starts - 1]
        marks = marks[offset[marks] < WALL]
        columns = {channel.key: column for channel, column in values.items() if channel.count(column)}
        chunk = Chunk.write(self.spool, origin, times, columns, (times[marks], offset[marks] * MINUTE))
        for channel in values:
            channel.chunks.append(chunk)


def _some(values: Values, rows: np.ndarray) -> Values:
    return {channel: column[rows] for channel, column in values.items()}
