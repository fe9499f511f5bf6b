"""Keeps arrays in a temporary file, so that memory does not grow with the input."""

import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike, NDArray

from annotations.readings.arrays import Floats, Ints, run_starts
from annotations.readings.limits import DAY

WINDOW_ROWS = 400_000
WINDOW_DAYS = 128


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile(prefix="cafed-readings-")  # noqa: SIM115  (it lives as long as this does)
        self._lock = threading.Lock()
        self._size = 0
        self.close = weakref.finalize(self, self._file.close)

    def put(self, array: NDArray[np.generic]) -> int:
        """Returns where it went."""
        with self._lock:
            place = self._file.seek(self._size)
            self._size += self._file.write(np.ascontiguousarray(array).data)
        return place

    def fill(self, array: NDArray[np.generic], place: int) -> None:
        with self._lock:
            self._file.seek(place)
            self._file.readinto(array.data)  # type: ignore[attr-defined, unused-ignore]


@dataclass(frozen=True, eq=False)
class Chunk:
    """Rows that were read together, in the order of their times."""

    spool: Spool
    origin: str
    """The name of the table that they came from."""
    times: int
    columns: Mapping[str, tuple[int, DTypeLike]]
    """Where each channel's values are, by its key. A channel with no value in these rows is absent."""
    days: Ints
    """The UTC days that have rows."""
    bounds: Ints
    """The first of each day's rows, and then the number of rows."""
    offsets: tuple[Ints, Ints]
    """Some instants and the local offsets written with them: the first and last of each run."""

    def first_row(self, day: int) -> int:
        return int(self.bounds[self.days.searchsorted(day)])

    @classmethod
    def write(
        cls, spool: Spool, origin: str, times: Ints, columns: Mapping[str, Floats], offsets: tuple[Ints, Ints]
    ) -> Chunk:
        days = times // DAY
        starts = run_starts(days)
        places = {key: (spool.put(values), values.dtype) for key, values in columns.items()}
        return cls(spool, origin, spool.put(times), places, days[starts], np.r_[starts, len(times)], offsets)


class Window:
    """The rows of some UTC days in the order of their times, with repeats of one time averaged."""

    def __init__(self, chunks: Sequence[Chunk], first_day: int, last_day: int) -> None:
        near = (chunk for chunk in chunks if chunk.days[0] <= last_day and chunk.days[-1] >= first_day)
        self._pieces = [(chunk, chunk.first_row(first_day), chunk.first_row(last_day + 1)) for chunk in near]
        self._pieces.sort(key=lambda piece: piece[0].days[0])
        self._rows = sum(end - start for _, start, end in self._pieces)
        times = np.empty(self._rows, np.int64)
        for chunk, start, part in self._parts(times):
            chunk.spool.fill(part, chunk.times + start * part.itemsize)
        self._order = np.argsort(times, kind="stable") if (times[1:] < times[:-1]).any() else None
        times = times if self._order is None else times[self._order]
        repeats = times[1:] == times[:-1]
        self.repeated = times[1:][repeats]
        self._starts = run_starts(times) if len(self.repeated) else None
        self.times = times if self._starts is None else times[self._starts]

    def _parts(self, whole: NDArray[np.generic]) -> Iterator[tuple[Chunk, int, NDArray[np.generic]]]:
        filled = 0
        for chunk, start, end in self._pieces:
            yield chunk, start, whole[filled : filled + end - start]
            filled += end - start

    def values(self, key: str) -> Floats:
        kind = next((chunk.columns[key][1] for chunk, _, _ in self._pieces if key in chunk.columns), np.float32)
        values = np.empty(self._rows, kind)
        for chunk, start, part in self._parts(values):
            if key in chunk.columns:
                chunk.spool.fill(part, chunk.columns[key][0] + start * part.itemsize)
            else:
                part.fill(np.nan)
        values = values if self._order is None else values[self._order]
        if self._starts is None:
            return values
        known = ~np.isnan(values)
        sums = np.add.reduceat(np.where(known, values, 0), self._starts, dtype=np.float64)
        with np.errstate(invalid="ignore"):
            return sums / np.add.reduceat(known, self._starts, dtype=np.int64)


@dataclass(frozen=True)
class Stretch:
    """The UTC days from `start` up to `end`, and the days with rows just outside them, which give context."""

    start: int
    end: int
    before: int
    after: int
    rows: int


def stretches(chunks: Sequence[Chunk]) -> list[Stretch]:
    """Cuts the time that the chunks cover into stretches that each fit in memory."""
    found, position = np.unique(np.concatenate([chunk.days for chunk in chunks]), return_inverse=True)
    rows = np.bincount(position, np.concatenate([np.diff(chunk.bounds) for chunk in chunks])).astype(np.int64)
    part = (np.cumsum(rows) - rows) // WINDOW_ROWS + (found - found[0]) // WINDOW_DAYS
    starts = run_starts(part).tolist()
    # The last reading may hold into the next day.
    days = [*found.tolist(), int(found[-1]) + 2]
    return [
        Stretch(days[first], days[last], days[max(first - 1, 0)], days[last], int(rows[first:last].sum()))
        for first, last in zip(starts, [*starts[1:], len(found)], strict=True)
    ]
