"""Inserts rows that differ in a few columns only. `bulk_create` spends nine tenths of its time on the others."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, repeat
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

MOST_VALUES = 20_000


def insert(like: models.Model, **columns: Iterable[Any]) -> None:
    """Copies of an unsaved row, with these values in these fields."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in like._meta.concrete_fields if not field.primary_key]
    values = [
        map(field.get_db_prep_save, columns[field.attname], repeat(connection))
        if field.attname in columns
        else repeat(field.get_db_prep_save(field.pre_save(like, add=True), connection))
        for field in fields
    ]
    insert_rows(like._meta.db_table, [str(field.column) for field in fields], zip(*values, strict=False))


def insert_rows(table: str, columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    """Values as the database's driver takes them."""
    connection = connections[DEFAULT_DB_ALIAS]
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES "
    one = f"({', '.join(['%s'] * len(columns))})"
    most = min(connection.features.max_query_params or MOST_VALUES, MOST_VALUES) // len(columns)
    with connection.cursor() as cursor:
        for part in batched(rows, most, strict=False):
            cursor.execute(start + ", ".join([one] * len(part)), list(chain.from_iterable(part)))
