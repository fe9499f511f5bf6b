"""A table's rows as an Arrow stream, whose types are the same whichever database they came from."""

from collections.abc import Callable, Iterable
from itertools import batched
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
from django.db import connection, models
from django.db.models.functions import Cast

from annotations.bulk import insert_rows

TYPES = {
    models.BinaryField: pa.large_binary(),
    models.BooleanField: pa.bool_(),
    models.DateTimeField: pa.timestamp("us", "UTC"),
    models.DateField: pa.date32(),
    models.FloatField: pa.float64(),
    models.IntegerField: pa.int64(),
}
"""All other fields are kept as the text that the database gives for them."""
ROWS, ROWS_WITH_BLOBS = 20_000, 50


def write(model: type[models.Model], out: IO[bytes]) -> int:
    """Returns the number of rows."""
    fields = _fields(model)
    schema = pa.schema((column, _type(field)) for column, field in fields.items())
    selected = [
        Cast(column, models.TextField()) if kind == pa.large_string() else column
        for column, kind in zip((each.attname for each in model._meta.concrete_fields), schema.types, strict=True)
    ]
    size, count = ROWS_WITH_BLOBS if pa.large_binary() in schema.types else ROWS, 0
    rows = model._base_manager.order_by().values_list(*selected).iterator(size)
    with pa.ipc.new_stream(out, schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as stream:
        for batch in batched(rows, size, strict=False):
            columns = map(_column, zip(*batch, strict=True), fields.values(), strict=False)
            stream.write_batch(pa.record_batch(list(columns), schema))
            count += len(batch)
    return count


def read(model: type[models.Model], source: IO[bytes]) -> int:
    """Inserts the rows, and returns their number."""
    fields, count = _fields(model), 0
    for batch in pa.ipc.open_stream(source):
        values = [_adapted(batch[column].to_pylist(), field) for column, field in fields.items()]
        insert_rows(model._meta.db_table, list(fields), zip(*values, strict=True))
        count += len(batch)
    return count


def _fields(model: type[models.Model]) -> dict[str, models.Field]:
    """By column. A key counts as the field that it points to."""
    fields = {}
    for own in model._meta.concrete_fields:
        field: Any = own
        while field.is_relation:
            field = field.target_field
        fields[str(own.column)] = field
    return fields


def _type(field: models.Field) -> pa.DataType:
    return next((kind for base, kind in TYPES.items() if isinstance(field, base)), pa.large_string())


def _column(values: tuple[Any, ...], field: models.Field) -> pa.Array:
    array = pa.array(values, _type(field))
    # PostgreSQL writes dashes in a UUID and reads it without them too. SQLite has none.
    return pc.replace_substring(array, "-", "") if isinstance(field, models.UUIDField) else array


def _adapted(values: list[Any], field: models.Field) -> Iterable[Any]:
    adapt: Callable[[Any], Any]
    if isinstance(field, models.DateTimeField):
        adapt = connection.ops.adapt_datetimefield_value
    elif isinstance(field, models.DateField):
        adapt = connection.ops.adapt_datefield_value
    else:
        return values
    return map(adapt, values)
