"""Finds a meter table's header and the part that each column plays: time, key or value."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from annotations.errors import BadInput
from annotations.readings.headers import appliance_of, is_plain, mentions, other_quantity, unit_in, without_unit, words
from annotations.readings.layouts import Layout
from annotations.readings.numbers import MISSING, as_identifier, meanings
from annotations.readings.times import spelling_of
from annotations.tabular import NotATable, Table
from annotations.tabular.table import Rows

_TIME = r"time\w*|date\w*|unix\w*|epoch|ts|^t$|utc|local\w*|zeit\w*|datum"
_END = r"end|ending|to|until|stop|bis"
_BOOKKEEPING = r"created|updated|modified|inserted|exported|received"
_HOUSEHOLD = r"(data|house|household|home|building|dwelling|site|customer|lcl) ?(id|no|number|name)?"
_KEY = (
    r"(meter|channel|circuit|appliance|device|sensor|series|entity|plug|socket|outlet|port|relay|node|item|phase"
    r"|gerät|kanal) ?(id|no|number|name|type)?"
)
_KEY += r"|id|name|key|variable|metric|field|mpan|\w+ id"
_REMARK = r"comments?|notes?|remarks?|description|source|zone|timezone|tz|weekday|day|mode|state|rate|std"
_INDEX = r"|unnamed \d+|index|idx|row|table|id|no|nr|n|x"
_UNIT_CELL = r"|m?[avs]|k?va?r?h?|hz|°?[cf]|%|n/?a|utc|text|units?|[ymdhs:/. -]+"
_MISSING = frozenset(MISSING)
_PARTS = ["year", "month", "day", "hour", "minute", "second"]

TimeKind = Literal["text", "unix", "spreadsheet", "parts", "row"]


@dataclass(frozen=True)
class Columns:
    time_kind: TimeKind
    time: list[int]
    """The column of dates and times, or one of each. For parts: the year, the month and so on."""
    households: list[int]
    keys: list[int]
    unit: int | None
    values: list[int]
    text: list[int]
    """Columns of words that play no part."""
    ends: bool
    """The times are the ends of intervals."""


def find_header(rows: Rows) -> tuple[list[str], int]:
    """The data starts where rows begin to have a time in the same column; the header is the fullest row just above."""
    # Most titles are short, and with a thousand files it pays not to look further.
    rows = rows[:24] if all(any(map(_is_instant, row[:100])) for row in rows[12:24]) else rows
    timed = [[index for index, cell in enumerate(row[:100]) if _is_instant(cell)] for row in rows]
    counts = Counter(index for found in timed for index in found)
    column = max(counts, key=counts.__getitem__, default=None)
    if column is not None and counts[column] >= min(len(rows) / 4, 20):
        is_data = [column in found for found in timed]
    else:
        is_data = [2 * sum(bool(meanings(cell)) for cell in row) > sum(map(bool, row)) for row in rows]
    # A title may hold dates too ("From, 2021-05-14"), so look for a header below the first of them.
    first = is_data.index(True) if any(is_data) else min(1, len(rows))
    for index in range(first + 1, min(first + 12, len(rows) - 1)):
        worded = not is_data[index] and sum(map(bool, rows[index])) > 1 and not any(map(meanings, rows[index]))
        if worded and is_data[index + 1] and rows[index] not in rows[:first] and _names_time(rows[index]):
            first = index + 1
    # The first rows of data may have no usable time.
    header = next((i for i in range(first - 1, max(first - 8, -1), -1) if mentions(" ".join(rows[i]), _TIME)), first)
    while first > header + 1 and any(map(meanings, rows[first - 1])) and len(rows[first - 1]) == len(rows[header]):
        first -= 1
    return _names(rows[max(first - 3, 0) : first]), first


def _names_time(row: list[str]) -> bool:
    return not row[0] or any(mentions(cell, _TIME) for cell in row)


def _names(above: Rows) -> list[str]:
    """One name for each column, from a header that may run over two rows, such as names and then units."""
    above = [[re.sub(r"^#+ ?", "", row[0]), *row[1:]] for row in above if any(row[1:])]
    if len(above) < 2:
        return above[0] if above else []
    upper, lower = above[-2:]
    if len(upper) < len(lower) or not all(upper[1:]):
        return lower
    below = [cell.strip("()[]- ") for cell in lower] + [""] * (len(upper) - len(lower))
    if _names_time(upper) and all(re.fullmatch(_UNIT_CELL, without_unit(cell), re.I) for cell in below[1:]):
        return [f"{a} ({b})" if a and b and not unit_in(a) else a or b for a, b in zip(upper, below, strict=True)]
    if len(set(below[1:])) < len(below[1:]):
        return [f"{a} {b}".strip() for a, b in zip(upper, below, strict=True)]
    return lower


def _is_instant(cell: str) -> bool:
    if len(cell) < 6:
        return False
    spelling = spelling_of(cell)
    return _is_unix(cell) or bool(spelling and spelling.has_date and (not cell.isdigit() or _is_compact(cell)))


def _is_unix(cell: str) -> bool:
    return bool(re.fullmatch(r"([6-9]\d{8}|[12]\d{9})(\d{3}){0,3}([.,]\d+)?", cell))


def _is_compact(cell: str) -> bool:
    return bool(re.match(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d", cell))


def find_columns(table: Table, header: list[str], layout: Layout) -> Columns:
    cells = [[cell for cell in column if cell not in _MISSING] for column in zip(*table.sample, strict=True)]
    kind, time, spare = ("row", [], []) if layout.row_a_second else _time_columns(table, header, cells)
    rest = [index for index in range(len(header)) if index not in time + spare]
    rest = [index for index in rest if not _is_index(header, cells, index) or _takes_turns(table, index, time)]
    names = {index: words(header[index]) for index in rest}
    unit = next((index for index in rest if re.fullmatch(r"units?( of measure\w*)?|uom|einheit", names[index])), None)
    rest = [index for index in rest if index != unit and names[index] not in layout.ignore]
    worded = [index for index in rest if not _mostly(cells[index], meanings, 0.3) and cells[index]]
    if layout.keys is not None:
        keys = [index for index in rest if names[index].replace(" ", "") in layout.keys]
    else:
        keys = [index for index in rest if _is_key(table, header, cells[index], index, time, index in worded)]
    values = [i for i in rest if i not in keys and (i not in worded or names[i] == "state" or unit_in(header[i]))]
    if len(values) > 1:
        values = [index for index in values if index not in worded or names[index] != "state"]
    if not values:
        raise NotATable(f"{table.name} has times, but no column of numbers to go with them.")
    _check_one_clock(table, header, time, spare, values)
    households = [index for index in keys if re.fullmatch(_HOUSEHOLD, names[index])]
    text = [index for index in rest if index not in keys + values]
    ends = bool(time) and mentions(header[time[-1]], _END)
    return Columns(kind, time, households, [i for i in keys if i not in households], unit, values, text, ends)


def _check_one_clock(table: Table, header: list[str], time: list[int], spare: list[int], values: list[int]) -> None:
    """In `time,oven,time,tv` each column has times of its own."""
    for other in spare if len(time) == 1 else ():
        first, second = sorted([time[0], other])
        beside = any(first < index < second for index in values) and values[-1] > second
        alike = first != second and set(words(header[first]).split()) & set(words(header[second]).split())
        spelt = [spelling_of(table.sample[0][index]) for index in (first, second)]
        if beside and alike and spelt[0] == spelt[1] and any(row[first] != row[second] for row in table.sample):
            raise BadInput(
                f"{table.name} has tables side by side, with different times in columns {first + 1} and {second + 1}. "
                "Give them as separate files or sheets."
            )


def _mostly(cells: list[str], test: Callable[[str], object], share: float = 0.6) -> bool:
    probe = cells[:: len(cells) // 11 + 1]
    return sum(bool(test(cell)) for cell in probe) > share * len(probe)


def _time_columns(table: Table, header: list[str], cells: Rows) -> tuple[TimeKind, list[int], list[int]]:
    """How the time is given, in which columns, and which other columns only repeat it."""

    long_enough = [index for index, column in enumerate(cells) if _mostly(column, lambda c: len(c) > 4 or ":" in c)]

    def having(test: Callable[[str], object]) -> list[int]:
        found = [index for index in long_enough if _mostly(cells[index], test)]
        return sorted(
            found, key=lambda i: (mentions(header[i], _BOOKKEEPING), len(set(cells[i])) == 1, mentions(header[i], _END))
        )

    def may_be_time(index: int) -> bool:
        return mentions(header[index], _TIME) or (index == 0 and not unit_in(header[0]) and len(set(cells[0])) > 1)

    def zoned(index: int) -> bool:
        return _mostly(cells[index], lambda cell: (found := spelling_of(cell)) and "sign" in found.words)

    dates = having(lambda cell: _is_instant(cell) and not _is_unix(cell))
    dates = [index for index in dates if may_be_time(index) or not cells[index][0].isdigit()]
    clocks = having(lambda cell: (found := spelling_of(cell)) and not found.has_date)
    unix = [index for index in having(_is_unix) if may_be_time(index)]
    # Excel may have rounded Unix times to 1.62E+09, which is no use but no channel either.
    named = [index for index, name in enumerate(header) if re.fullmatch(r"unix.*|epoch|time ?(stamp)?", words(name))]
    spare = dates + clocks + unix + named
    whole = [index for index in dates if any(_has_clock(cell) for cell in cells[index])]
    offsets = [index for index in whole if zoned(index)]
    serial = having(lambda cell: re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", cell))
    serial = [index for index in serial if mentions(header[index], r"date\w*|datum|time ?stamp|time$")][:1]
    names = [words(name) for name in header]
    fractions = [i for i, name in enumerate(names) if name in ("time", "zeit") and _mostly(cells[i], _is_fraction)]
    whole_days = all(as_identifier(cell).isdecimal() for index in serial for cell in cells[index])
    calendar, clock = ([names.index(part) for part in parts if part in names] for parts in (_PARTS[:3], _PARTS[3:]))
    in_order_of_trust: list[tuple[TimeKind, list[int]]] = [
        ("text", offsets[:1]),
        ("unix", unix[:1]),
        ("text", whole[:1]),
        ("text", [dates[0], clocks[0]] if dates and clocks else []),
        ("parts", dates[:1] + clock if dates and "hour" in names else []),
        ("parts", calendar + clock if len(calendar) == 3 and "hour" in names else []),
        ("text", [index for index in dates if (found := spelling_of(cells[index][0])) and found.has_time][:1]),
        ("spreadsheet", serial + (clocks or fractions)[:1] if serial and (clocks or fractions) and whole_days else []),
        ("spreadsheet", [] if whole_days else serial),
    ]
    for kind, columns in in_order_of_trust:
        if columns:
            return kind, columns, spare
    if dates or serial:
        raise NotATable(f"{table.name} has dates but no times of day. The longest step is an hour.")
    raise _no_time(table, header, cells)


def _is_fraction(cell: str) -> bool:
    return any(0 <= value <= 1 for value in meanings(cell).values())


def _has_clock(cell: str) -> bool:
    """Spreadsheets add 00:00:00 to a plain date."""
    spelling = spelling_of(cell)
    return bool(spelling and any(cell[slice(*spelling.digits.get(f, (0, 0)))].strip("0") for f in _CLOCK_FIELDS))


_CLOCK_FIELDS = ("hour", "minute", "seconds")


def _no_time(table: Table, header: list[str], cells: Rows) -> BadInput:
    named = next((i for i, name in enumerate(header) if mentions(name, _TIME) and cells[i]), None)
    advice = "Times can be written like 2021-05-14 08:30, 14/05/2021 8:30 AM or as Unix time."
    if named is None:
        return NotATable(f"{table.name} has no column of dates and times. {advice}")
    return BadInput(f"{table.name}: {cells[named][0][:60]!r} in column {header[named]!r} is no date and time. {advice}")


def _is_index(header: list[str], cells: Rows, index: int) -> bool:
    """Row numbers, or the empty column that a separator at the end of each row makes."""
    column, name = cells[index], words(header[index])
    if not column:
        return not header[index]
    if not re.fullmatch(_INDEX, name) or not all(cell.isdecimal() and len(cell) < 19 for cell in column):
        return False
    counts = len(column) > 2 and all(int(b) - int(a) == 1 for a, b in pairwise(column))
    return (counts and index == 0) or (any(header) and (name != "id" or len(set(column)) == len(column) > 2))


def _takes_turns(table: Table, index: int, time: list[int]) -> bool:
    """Whether every time has one row for each of a few whole numbers, as when meters are numbered."""
    by_time = defaultdict(list)
    for row in table.sample if time else ():
        by_time[tuple(row[column] for column in time)].append(row[index])
    turns = {tuple(sorted(cells)) for cells in list(by_time.values())[:-1]}
    if len(by_time) < 4 or len(turns) > 1:
        return False
    (turn,) = turns
    return len(set(turn)) == len(turn) > 1 and all(as_identifier(cell).isdecimal() for cell in turn)


def _is_key(table: Table, header: list[str], cells: list[str], index: int, time: list[int], worded: bool) -> bool:
    """Whether the column says which channel a row belongs to."""
    name = words(header[index])
    if not worded and not re.fullmatch(f"{_HOUSEHOLD}|{_KEY}", name):
        may_number = not (unit_in(header[index]) or is_plain(name) or other_quantity(name) or appliance_of(name))
        return may_number and index < len(header) - 1 and _takes_turns(table, index, time)
    if worded and name == "measurement":
        return True
    moments = {tuple(row[column] for column in time) for row in table.sample}
    pairs = {tuple(row[column] for column in [*time, index]) for row in table.sample}
    separates, constant = len(pairs) > 1.2 * len(moments), len(set(cells)) == 1 and len(cells) == len(table.sample)
    # The first rows of a long table may all be of one channel; its values then go by a name such as "power".
    long = any(other and is_plain(other) for other in header)
    if re.fullmatch(f"{_HOUSEHOLD}|{_KEY}", name):
        # "house" or "plug" may just as well head a column of watts.
        long |= bool(re.fullmatch(_HOUSEHOLD, name))
        numbered = all(as_identifier(cell).isdecimal() for cell in cells) and separates
        numbered |= constant and long and cells[0].isdecimal()
        numbered &= len(header) > len(time) + 1
        return bool(cells) and (worded or name.endswith(("id", "no", "number")) or (numbered and name != "data"))
    if mentions(name, _REMARK) or other_quantity(name) or (name and is_plain(name)):
        return False
    switch = {cell.lower() for cell in cells} <= {"on", "off", "true", "false", "yes", "no", "ok"}
    return not switch and (separates or (constant and (long or not name or len(header) <= len(time) + 2)))
