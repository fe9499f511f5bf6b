"""Writes a table's parts as they come. Each writer returns the number of rows."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import IO, Any

import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from annotations.spreadsheet import inert_text

Parts = Iterable[pa.Table | pd.DataFrame]


def write_parquet(parts: Parts, out: IO[bytes], card: str) -> int:
    schema, tables = _peek(parts)
    times = [field.name for field in schema if pa.types.is_timestamp(field.type)]
    options = {
        "use_dictionary": [name for name in schema.names if name not in [*times, "watts"]],
        "column_encoding": dict.fromkeys(times, "DELTA_BINARY_PACKED"),
        "write_statistics": times,
    }
    with pq.ParquetWriter(out, schema.with_metadata({"data_card": card}), **options) as writer:
        return _each(tables, writer.write_table)


def write_csv(parts: Parts, out: IO[bytes], card: str, quoting: str = "needed") -> int:
    schema, tables = _peek(parts)
    out.write(",".join(schema.names).encode() + b"\n")
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)

    def write(table: pa.Table) -> None:
        cells = [
            _texts(column, inert_text) if _is_text(column) else _with_iso_times(column) for column in _columns(table)
        ]
        pyarrow.csv.write_csv(pa.table(cells, schema.names), out, options)

    return _each(tables, write)


def write_unquoted_csv(parts: Parts, out: IO[bytes], card: str) -> int:
    return write_csv(parts, out, card, quoting="none")


def write_json_lines(parts: Parts, out: IO[bytes], card: str) -> int:
    schema, tables = _peek(parts)
    keys = [("," if index else "{") + _json(name) + ":" for index, name in enumerate(schema.names)]

    def write(table: pa.Table) -> None:
        for rows in table.combine_chunks().to_batches(100_000):
            pieces = chain.from_iterable(zip(keys, map(_as_json, rows.columns), strict=True))
            lines = pc.binary_join_element_wise(*pieces, "}\n", "", null_handling="replace", null_replacement="null")
            out.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py() or 0])

    return _each(tables, write)


def _peek(parts: Parts) -> tuple[pa.Schema, Iterator[pa.Table]]:
    tables = (
        part if isinstance(part, pa.Table) else pa.Table.from_pandas(part, preserve_index=False) for part in parts
    )
    first = next(tables)
    schema = first.schema.remove_metadata()
    return schema, (table if table.schema == schema else table.cast(schema) for table in chain([first], tables))


def _each(tables: Iterable[pa.Table], write: Callable[[pa.Table], Any]) -> int:
    """One part is written while the next is loaded."""
    rows = 0
    with ThreadPoolExecutor(1) as writer:
        pending: deque[Future[Any]] = deque()
        for table in filter(len, tables):
            rows += len(table)
            pending.append(writer.submit(write, table))
            if len(pending) > 1:
                pending.popleft().result()
        for last in pending:
            last.result()
    return rows


def _columns(table: pa.Table) -> list[pa.Array]:
    return [column.combine_chunks() for column in table.columns]


def _is_text(column: pa.Array) -> bool:
    return pa.types.is_dictionary(column.type) or column.type in (pa.string(), pa.large_string())


def _texts(column: pa.Array, change: Callable[[str], str]) -> pa.Array:
    """Changes each different text once."""
    coded = column.dictionary_encode()
    return pa.array([change(str(text)) for text in coded.dictionary.to_pylist()], pa.string()).take(coded.indices)


def _with_iso_times(column: pa.Array) -> pa.Array:
    if not pa.types.is_timestamp(column.type):
        return column
    # Arrow looks a zone up for every cell, so write the time without it. A time with a zone is held in UTC.
    text = pc.binary_replace_slice(column.view(pa.timestamp(column.type.unit)).cast(pa.string()), 10, 11, "T")
    return pc.binary_join_element_wise(text, "Z", "") if column.type.tz else text


def _json(text: str) -> str:
    return orjson.dumps(text).decode()


def _as_json(column: pa.Array) -> pa.Array:
    if _is_text(column):
        return _texts(column, _json)
    if pa.types.is_temporal(column.type):
        return pc.binary_join_element_wise('"', _with_iso_times(column).cast(pa.string()), '"', "")
    return (pc.if_else(pc.is_finite(column), column, None) if pa.types.is_floating(column.type) else column).cast(
        pa.string()
    )
