"""JSON Lines: one flat object on each line."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.json

from annotations.errors import BadInput
from annotations.tabular.sources import Source
from annotations.tabular.table import Batch, NotATable, Table, as_type, check_width
from annotations.tabular.text import HEAD_BYTES, HEAD_ROWS, TextTable


@dataclass
class JsonLines(Table):
    texts: list[str] = field(default_factory=list)
    """The keys whose values are text, which Arrow must not take for times and so lose their offsets."""

    def batches(
        self, types: Mapping[int, pa.DataType], missing: Sequence[str] = ("",), decimal: str = "."
    ) -> Iterator[Batch]:
        options = pyarrow.json.ParseOptions(pa.schema((key, pa.string()) for key in self.texts))
        for block, share in TextTable(self.source, [], [], [], separator="\0").blocks():
            try:
                rows = pyarrow.json.read_json(pa.BufferReader(block), parse_options=options)
            except pa.ArrowInvalid as error:
                raise BadInput(f"{self.name} cannot be read as JSON Lines ({error}).") from error
            found = {name: rows[name].combine_chunks() for name in rows.column_names}
            yield Batch(
                {i: as_type(found.get(self.header[i], pa.nulls(len(rows))), t) for i, t in types.items()}, share
            )


def open_json_lines(source: Source) -> JsonLines:
    start = source.start(HEAD_BYTES)
    lines = start.splitlines()[: -1 if len(start) == HEAD_BYTES else None]
    try:
        rows: list[dict[str, Any]] = [dict(orjson.loads(line)) for line in lines[:HEAD_ROWS] if line.strip()]
    except (ValueError, TypeError) as error:
        raise NotATable(f"{source.name} is not a table: JSON must have one object on each line.") from error
    header = list(dict.fromkeys(key for row in rows for key in row))
    check_width(source.name, len(header))
    sample = [["" if row.get(key) is None else str(row[key]).strip() for key in header] for row in rows]
    texts = [key for key in header if any(isinstance(row.get(key), str) for row in rows)]
    return JsonLines(source, header, sample, [header], texts=texts)
