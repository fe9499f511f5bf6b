"""Utilities often give a row for each day and a column for each half hour. This shows one with a row for each time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from annotations.tabular import Table
from annotations.tabular.table import Batch

_TIME_OF_DAY = re.compile(r"(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)(?: ?[-–] ?\d\d?:\d\d.*)?", re.I)


@dataclass(kw_only=True)
class DayRows(Table):
    wide: Table
    others: list[int]
    times: dict[int, str]

    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        for batch in self.wide.batches(dict.fromkeys([*self.others, *self.times], pa.string())):
            days = len(batch.columns[self.others[0]])
            day, time = np.divmod(np.arange(days * len(self.times)), len(self.times))
            values = pa.concat_arrays([batch.columns[index] for index in self.times]).take(time * days + day)
            columns = [batch.columns[index].take(day) for index in self.others]
            columns += [pa.array(list(self.times.values())).take(time), values]
            yield Batch({index: columns[index] for index in types}, batch.share_read)


def with_a_row_for_each_time(table: Table) -> Table:
    times = {index: match[1] for index, name in enumerate(table.header) if (match := _TIME_OF_DAY.fullmatch(name))}
    others = [index for index, name in enumerate(table.header) if index not in times and "total" not in name.lower()]
    if len(times) < 24 or not others:
        return table
    midnight = re.compile(r"(0?0|24):00(:00)?|12:00(:00)? ?am", re.I)
    ends = not midnight.fullmatch(times[min(times)]) and bool(midnight.fullmatch(times[max(times)]))
    if ends:
        times[max(times)] = "24:00"
    header = [*(table.header[index] for index in others), "interval end" if ends else "time", "value"]
    sample = [
        [*(row[i] for i in others), time, row[index]] for row in table.sample[:4] for index, time in times.items()
    ]
    facts = table.source, header, sample, table.title, table.sheet, table.separator
    return DayRows(*facts, wide=table, others=others, times=times)
