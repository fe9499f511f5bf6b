"""Queries that the ORM turns into SQL once, and that then run with new arguments.

Building a query takes Django many times as long as the database takes to answer it, and every submit makes two dozen.
A decorated function runs once per connection, on stand-ins for its arguments. So it may use them only as values in
the query, must not branch on them, and must take everything that varies as an argument. Each argument keeps
its type from call to call, and is never None.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet, Value
from django.db.models.sql import UpdateQuery

Change = tuple[QuerySet, dict[str, Any]]
Runner = Callable[[tuple], Any]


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
        sql, parameters = compiler.as_sql()
        # The queryset still makes its own rows, but from a compiler that has finished its work.
        rows.query.get_compiler = lambda using: compiler

        def run(arguments: tuple) -> list[Row]:
            compiler.as_sql = lambda: (sql, _fill(parameters, arguments, connection))
            try:
                return list(rows._iterable_class(rows))
            except OverflowError:  # As in the ORM, a number that no column can hold matches nothing.
                return []

        return run

    return _once_per_connection(build, prepare)


def update[**Arguments](build: Callable[Arguments, Change]) -> Callable[Arguments, int]:
    """For a function that returns a queryset without joins, and its new values. It will return how many changed."""

    def prepare(change: Any, connection: Any) -> Runner:
        rows, values = change
        query = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        sql, parameters = query.get_compiler(connection=connection).as_sql()

        def run(arguments: tuple) -> int:
            with connection.cursor() as cursor:
                cursor.execute(sql, _fill(parameters, arguments, connection))
                return cursor.rowcount

        return run

    return _once_per_connection(build, prepare)


def _once_per_connection(build: Callable[..., Any], prepare: Callable[[Any, Any], Runner]) -> Any:
    @wraps(build)
    def call(*arguments: Any) -> Any:
        connection = connections[DEFAULT_DB_ALIAS]
        runners = vars(connection).setdefault("prepared_queries", {})
        if build not in runners:
            stand_ins = [_StandIn(value, place) for place, value in enumerate(arguments)]
            runners[build] = prepare(build(*stand_ins), connection)
        return runners[build](arguments)

    return call


def _fill(parameters: tuple, arguments: tuple, connection: Any) -> list:
    return [
        each.output_field.get_db_prep_value(arguments[each.place], connection) if isinstance(each, _StandIn) else each
        for each in parameters
    ]
