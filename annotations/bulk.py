"""Inserts rows that differ in a few columns only. `bulk_create` spends nine tenths of its time on the others."""

from collections.abc import Iterable
from itertools import chain, islice, repeat
from typing import Any

from django.db import connections, models, router


def insert(like: models.Model, **columns: Iterable[Any]) -> None:
    """Copies of an unsaved row, with these values in these fields."""
    connection = connections[router.db_for_write(type(like))]
    fields = [field for field in like._meta.concrete_fields if not field.primary_key]
    values = [
        map(field.get_db_prep_save, columns[field.attname], repeat(connection))
        if field.attname in columns
        else repeat(field.get_db_prep_save(field.pre_save(like, add=True), connection))
        for field in fields
    ]
    quote, rows = connection.ops.quote_name, zip(*values, strict=False)
    start = (
        f"INSERT INTO {quote(like._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)}) VALUES "
    )
    one, most = f"({', '.join(['%s'] * len(fields))})", (connection.features.max_query_params or 20_000) // len(fields)
    with connection.cursor() as cursor:
        while part := list(islice(rows, most)):
            cursor.execute(start + ", ".join([one] * len(part)), list(chain.from_iterable(part)))
