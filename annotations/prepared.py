"""Queries that the ORM turns into SQL once, and that then run with new arguments.

Building and planning a query take many times as long as answering it, and every submit makes two dozen.
A decorated function runs once per connection, on stand-ins for its arguments. So it may use them only as values in
the query, must not branch on them, and must take everything that varies as an argument. Each argument keeps
its type from call to call, and is never None.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from itertools import count
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.signals import connection_created
from django.db.models import Model, QuerySet, Value
from django.db.models.sql import UpdateQuery
from django.dispatch import receiver

Change = tuple[QuerySet, dict[str, Any]]
Runner = Callable[[Any], Any]

_numbers = count()


class _StandIn(Value):
    def __init__(self, value: Any, place: int) -> None:
        super().__init__(value)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return "%s", [self]

    as_sqlite = as_sql


def select[**Arguments, Row](build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """For a function that returns a queryset. It will return the rows."""

    def prepare(rows: Any, connection: Any) -> Runner:
        compiler = rows.query.get_compiler(connection=connection)
        sql, parameters = _planned(connection, *compiler.as_sql())
        # The queryset still makes its own rows, but from a compiler that has finished its work.
        rows.query.get_compiler = lambda using: compiler
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda columns: converters

        def run(arguments: tuple) -> list[Row]:
            if any(isinstance(each, int) and each.bit_length() > 63 for each in arguments):
                return []  # As in the ORM, a number that no column can hold matches nothing.
            compiler.as_sql = lambda: (sql, _fill(parameters, arguments, connection))
            return list(rows._iterable_class(rows))

        return run

    return _on_stand_ins(build, prepare)


def update[**Arguments](build: Callable[Arguments, Change]) -> Callable[Arguments, int]:
    """For a function that returns a queryset without joins, and its new values. It will return how many changed."""

    def prepare(change: Any, connection: Any) -> Runner:
        rows, values = change
        query = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        sql, parameters = _planned(connection, *query.get_compiler(connection=connection).as_sql())

        def run(arguments: tuple) -> int:
            with connection.cursor() as cursor:
                cursor.execute(sql, _fill(parameters, arguments, connection))
                return cursor.rowcount

        return run

    return _on_stand_ins(build, prepare)


def insert[Row: Model](row: Row) -> Row:
    """Saves a new row, and sends no signal."""
    meta = row._meta

    def prepare(connection: Any) -> Runner:
        fields, quote = [each for each in meta.concrete_fields if each != meta.auto_field], connection.ops.quote_name
        columns, gaps = ", ".join(quote(each.column) for each in fields), ", ".join(["%s"] * len(fields))
        text = f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({gaps}) RETURNING {quote(meta.pk.column)}"
        sql, _ = _planned(connection, text, [_StandIn(None, 0)] * len(fields))

        def run(new: Model) -> Any:
            with connection.cursor() as cursor:
                cursor.execute(sql, [each.get_db_prep_save(each.pre_save(new, True), connection) for each in fields])
                return cursor.fetchall()[0][0]

        return run

    row.pk = meta.pk.to_python(_runner(meta.db_table, prepare)(row))
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def _on_stand_ins(build: Callable[..., Any], prepare: Callable[[Any, Any], Runner]) -> Any:
    @wraps(build)
    def call(*arguments: Any) -> Any:
        run = _runner(build, lambda connection: prepare(build(*map(_StandIn, arguments, count())), connection))
        return run(arguments)

    return call


def _runner(key: Hashable, prepare: Callable[[Any], Runner]) -> Runner:
    connection: Any = connections[DEFAULT_DB_ALIAS]
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    runners = vars(connection).setdefault("prepared_queries", {})
    if key not in runners:
        runners[key] = prepare(connection)
    return runners[key]


@receiver(connection_created)
def _forget(connection: Any, **details: Any) -> None:
    vars(connection).pop("prepared_queries", None)


def _planned(connection: Any, sql: str, parameters: Sequence) -> tuple[str, Sequence]:
    """The same query, as one whose plan the database keeps. SQLite does so by itself."""
    if connection.vendor != "postgresql":
        return sql, parameters
    from psycopg2.extensions import AsIs

    name, places = f"query_{next(_numbers)}", count(1)
    fixed = [AsIs(f"${next(places)}") if isinstance(each, _StandIn) else each for each in parameters]
    with connection.cursor() as cursor:
        cursor.execute(f"PREPARE {name} AS {sql}", fixed)
    varying = [each for each in parameters if isinstance(each, _StandIn)]
    return f"EXECUTE {name}({', '.join(['%s'] * len(varying))})", varying


def _fill(parameters: Sequence, arguments: tuple, connection: Any) -> list:
    return [
        each.output_field.get_db_prep_value(arguments[each.place], connection) if isinstance(each, _StandIn) else each
        for each in parameters
    ]
