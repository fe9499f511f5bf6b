"""CSV and its kin. Arrow parses each block; a block that it refuses is parsed again, more forgivingly."""

import codecs
import csv
import io
import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from annotations.errors import BadInput
from annotations.tabular import limits
from annotations.tabular.sources import Source
from annotations.tabular.table import Batch, FindHeader, NotATable, Rows, Table, check_width

SEPARATORS = "\t;|,"
HEAD_BYTES = 1 << 18
HEAD_ROWS = 200
BLOCK_BYTES = 1 << 21
THREADS = min(os.cpu_count() or 1, 4)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_PADDING = " \t\r\n\ufeff\xa0"

csv.field_size_limit(limits.LINE_BYTES)


def encoding_of(data: bytes) -> str:
    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=np.inf, preemptive_behaviour=False)
    # What can be UTF-8 is, however odd its characters look, unless it has the zeros of UTF-16.
    return min(matches, key=lambda match: match.encoding != "utf_8" or b"\0" in data).encoding if matches else "utf_8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


@dataclass
class TextTable(Table):
    encoding: str = "utf_8"
    lines_above: int = 0

    def sibling(self, source: Source) -> TextTable | None:
        if self.encoding != "utf_8" or self.sheet or not self.title or self.header != self.title[-1]:
            return None
        text = source.start(HEAD_BYTES // 16).decode(errors="replace")
        head = list(islice(_rows(text[: text.rfind("\n") + 1], self.separator), len(self.title) + 10))
        rows, above = [row for row, _ in head], len(self.title)
        if rows[:above] != self.title or {len(row) for row in rows[above:]} != {len(self.header)}:
            return None
        return replace(self, source=source, sample=rows[above:], lines_above=head[above - 1][1])

    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        if self.source.size < BLOCK_BYTES // 16:
            yield from (Batch(self._parse(block, types, missing, decimal), share) for block, share in self.blocks())
            return
        with ThreadPoolExecutor(THREADS) as pool:
            ahead: deque[Future[Batch]] = deque()
            for block, share in self.blocks():
                ahead.append(pool.submit(lambda b, s: Batch(self._parse(b, types, missing, decimal), s), block, share))
                if len(ahead) > THREADS:
                    yield ahead.popleft().result()
            yield from (batch.result() for batch in ahead)

    def blocks(self) -> Iterator[tuple[memoryview, float]]:
        """Whole rows of data, in UTF-8."""
        decoder = codecs.getincrementaldecoder(self.encoding)(errors="replace")
        above = re.compile(rb"(?:[^\r\n]*+(?:\r\n|\r|\n|\Z)){%d}" % self.lines_above)
        rest, first = b"", True
        with self.source.open() as stream:
            while data := stream.read(BLOCK_BYTES):
                last = len(data) < BLOCK_BYTES
                data = rest + (data if self.encoding == "utf_8" else decoder.decode(data).encode())
                if first and (title := above.match(data)):
                    data, first = data[title.end() :], False
                end = len(data) if last else self._end_of_rows(data)
                rest = data[end:]
                if len(rest) > limits.LINE_BYTES:
                    raise BadInput(f"{self.name} has a row of more than {limits.LINE_BYTES / 1e6:g} MB.")
                if end:
                    yield memoryview(data)[:end], stream.share_read
        if rest:
            yield memoryview(rest), 1.0

    def _end_of_rows(self, data: bytes) -> int:
        """Just past the last line break that is not inside a quoted cell."""
        end = (data.rfind(b"\n") + 1) or (data.rfind(b"\r") + 1)
        if b'"' not in data:
            return end
        quoted = rb'(?<![^%b\r\n])"(?:[^"]++|"")*+"' % re.escape(self.separator.encode())
        loose = rb'(?<=[^%b\r\n])"' % re.escape(self.separator.encode())
        rows = re.compile(rb'(?:(?:[^"\r\n]++|%b|%b)*+[\r\n])*+' % (quoted, loose)).match(data, 0, end)
        return rows.end() if rows else 0

    def _parse(
        self, block: memoryview, types: Mapping[int, pa.DataType], missing: Sequence[str], decimal: str
    ) -> dict[int, pa.Array]:
        # Text is asked for together with the first column, by which a repeated header is known.
        as_text = dict.fromkeys([*types, 0], pa.string())
        if any(kind != pa.string() for kind in types.values()):
            with suppress(pa.ArrowInvalid):
                return self._with_arrow(block, types, missing, decimal)
        try:
            columns = self._with_arrow(block, as_text, missing, decimal)
        except pa.ArrowInvalid:
            columns = self._with_arrow(self._evened(block), as_text, missing, decimal)
        return self._without_repeated_headers(columns)

    def _with_arrow(
        self, block: memoryview, types: Mapping[int, pa.DataType], missing: Sequence[str], decimal: str
    ) -> dict[int, pa.Array]:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                column_names=[str(index) for index in range(len(self.header))],
                use_threads=False,
                block_size=len(block) + 1,
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types={str(index): kind for index, kind in types.items()},
                include_columns=[str(index) for index in types],
                null_values=missing,
                decimal_point=decimal,
            ),
        )
        columns = {index: _whole(table[str(index)]) for index in types}
        return {
            i: pc.utf8_trim(cells, _PADDING) if cells.type == pa.string() else cells for i, cells in columns.items()
        }

    def _evened(self, block: memoryview) -> memoryview:
        """The block with every row as long as the header."""
        width, out = len(self.header), io.StringIO()
        writer = csv.writer(out, delimiter=self.separator)
        titles = {tuple(row) for row in self.title}
        for row, _ in _rows(decode(bytes(block)), self.separator):
            if tuple(row) in titles or (len(row) != width and row[0].startswith("#")):
                continue
            if any(row[width:]):
                raise BadInput(
                    f"{self.name} has {width} columns, but this row has more: {self.separator.join(row)[:120]!r}. "
                    f"A cell that contains {self.separator!r} must be in quotes."
                )
            writer.writerow(row[:width] + [""] * (width - len(row)))
        return memoryview(out.getvalue().encode() + b"\n")

    def _without_repeated_headers(self, columns: dict[int, pa.Array]) -> dict[int, pa.Array]:
        names = {name.casefold() for name in self.header if name}
        known = next((index for index in sorted(columns) if self.header[index]), None)
        if known is None:
            return columns
        pattern = "^(" + "|".join(re.sub(r"([ -/:-@\[-`{-~])", r"\\\1", name) for name in names) + ")$"
        suspect = pc.match_substring_regex(columns[known], pattern, ignore_case=True)
        if not suspect.true_count:
            return columns
        header = [self.header[index].casefold() for index in columns]
        keep = np.ones(len(suspect), bool)
        for row in pc.indices_nonzero(suspect).to_pylist():
            cells = [cells[row].as_py().casefold() for cells in columns.values()]
            if cells != header and len(names.intersection(cells)) > max(1, len(cells) / 2):
                raise BadInput(f"{self.name} joins tables whose columns differ. Give them as separate files.")
            keep[row] = cells != header
        # pa.array would import pandas, which takes longer than most files do.
        mask = pa.Array.from_buffers(pa.bool_(), len(keep), [None, pa.py_buffer(np.packbits(keep, bitorder="little"))])
        return {index: cells.filter(mask) for index, cells in columns.items()}


def open_text(source: Source, find_header: FindHeader, sheet: str = "") -> TextTable:
    start = source.start(HEAD_BYTES)
    cut_short = len(start) == HEAD_BYTES
    encoding = encoding_of(start.rstrip(bytes(range(128, 256))) if cut_short else start)
    text = start.decode(encoding, errors="replace")
    if "\0" in text[:2000]:
        raise NotATable(
            f"{source.name} is not a table. Save it as CSV, Excel or Parquet, loose or in a zip or gzip; "
            "a tar, 7z or rar archive must be unpacked first."
        )
    separator = _separator(text)
    head = list(islice(_rows(text, separator), HEAD_ROWS + 1))
    if not head:
        raise NotATable(f"{source.name} is empty.")
    check_width(source.name, max(len(row) for row, _ in head))
    if cut_short and len(head) > 1:
        head.pop()
    rows = [row for row, _ in head]
    header, first = find_header(rows)
    header = _fitted(header, rows[first:])
    sample = [(row + [""] * len(header))[: len(header)] for row in rows[first:] if row not in rows[:first]]
    lines_above = head[first - 1][1] if first else 0
    return TextTable(source, header, sample, rows[:first], sheet, separator, encoding, lines_above)


def _whole(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _rows(text: str, separator: str) -> Iterator[tuple[list[str], int]]:
    """Each row that is not blank, with the number of the line on which it ends."""
    lines = (line[0] for line in _LINE.finditer(text.lstrip("\ufeff")))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [cell.strip(_PADDING) for cell in row]
        if any(cells):
            yield cells, reader.line_num


def _separator(text: str) -> str:
    """The one that splits the most rows into the same number of cells. Spaces count only if no other does."""

    def evenness(separator: str) -> float:
        widths = [len(row) for row, _ in islice(_rows(text, separator), 40)] if separator in text else []
        split = Counter(width for width in widths if width > 1)
        return (max(split.values()) + split.total()) / (2 * len(widths)) if split else 0.0

    scores = {separator: evenness(separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if scores[best] > 0.3:
        return best
    return " " if evenness(" ") > 0.9 else ","


def _fitted(header: list[str], rows: Rows) -> list[str]:
    """The header, lengthened for a separator at the end of each row, or for row numbers that have no name."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    if header and any(any(row[len(header) :]) for row in rows):
        numbered = [row[0] for row in rows] == [str(number + 1) for number in range(len(rows))]
        return ["", *header] if numbered and width == len(header) + 1 else header
    return header + [""] * (width - len(header))
