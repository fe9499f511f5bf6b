"""Some exports put one table under another: the same header and times again, under the title of another phase."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from annotations.readings.columns import find_header
from annotations.tabular import Table
from annotations.tabular.text import TextTable, decode, open_text

LARGEST_BYTES = 1 << 26


def sections(table: Table) -> list[Table]:
    """Like the sheets of a workbook. Joined files, whose times go on from one to the next, stay one table."""
    titled = len(table.title) == 2 and sum(map(bool, table.title[0])) == 1
    if not (isinstance(table, TextTable) and titled and table.sample):
        return [table]
    content = table.source.start(LARGEST_BYTES)
    parts = list(_parts(table, decode(content))) if len(content) < LARGEST_BYTES else []
    same_times = all(part.sample and part.sample[0][0] == table.sample[0][0] for part in parts)
    return parts if same_times and len({part.sheet for part in parts}) == len(parts) > 1 else [table]


def _parts(table: TextTable, text: str) -> Iterator[Table]:
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    starts = [number - 1 for number, line in enumerate(lines) if number and line == lines[1]]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True) if len(starts) > 1 else ():
        data = "\n".join(lines[start:end]).encode()
        title = lines[start].strip(f'{table.separator}" \ufeff')
        source = replace(table.source, size=len(data), stored=partial(io.BytesIO, data))
        yield open_text(source, find_header, f"{table.sheet} {title}".strip())
