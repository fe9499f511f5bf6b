"""Some exports put one table under another: the same header and times again, under the title of another phase."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from annotations.readings.columns import find_header
from annotations.readings.times import spelling_of
from annotations.tabular import Table
from annotations.tabular.text import TextTable, open_text

LARGEST_BYTES, MOST = 1 << 24, 100


def sections(table: Table) -> list[Table]:
    """Like the sheets of a workbook. Joined files, whose times go on from one to the next, stay one table."""
    if not (isinstance(table, TextTable) and _titled(table)):
        return [table]
    content = table.source.start(LARGEST_BYTES)
    parts = list(_parts(table, content.decode(table.encoding, "replace"))) if len(content) < LARGEST_BYTES else []
    same_times = all(_titled(part) and _start(part) == _start(table) for part in parts)
    return parts if same_times and len({part.sheet for part in parts}) == len(parts) > 1 else [table]


def _titled(table: Table) -> bool:
    return len(table.title) == 2 and sum(map(bool, table.title[0])) == 1 and bool(table.sample)


def _start(table: Table) -> list[str]:
    first, *others = table.sample[0]
    return [first, *filter(spelling_of, others)]


def _parts(table: TextTable, text: str) -> Iterator[Table]:
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    starts = [number - 1 for number, line in enumerate(lines) if number and line == lines[1]]
    for start, end in pairwise([*starts, len(lines)]) if 1 < len(starts) <= MOST else ():
        data = "\n".join(lines[start:end]).encode()
        title = lines[start].strip(f'{table.separator}" \ufeff')
        source = replace(table.source, size=len(data), stored=partial(io.BytesIO, data))
        yield open_text(source, find_header, f"{table.sheet} {title}".strip())
