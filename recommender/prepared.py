"""Queries that every tap runs. Building and compiling a queryset costs ten times what running it does."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet

# Stand-ins that no query holds as a constant, by which parameters are found in the compiled SQL.
_MARKS = {int: 2_000_000_001, str: "\N{OBJECT REPLACEMENT CHARACTER}"}


class Prepared:
    """A `values_list` queryset that is compiled once, with whole numbers and strings as its parameters."""

    def __init__(self, build: Callable[..., QuerySet], *types: type[int] | type[str]) -> None:
        self._build = build
        self._marks = [_MARKS[kind] + kind(position) for position, kind in enumerate(types)]  # type: ignore[operator]

    @cached_property
    def _queryset(self) -> QuerySet:
        return self._build(*self._marks)

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any], dict[int, Any]]:
        compiler = self._queryset.query.get_compiler(connection=connection)
        sql, constants = compiler.as_sql()
        return sql, constants, compiler.get_converters([column for column, *_ in compiler.select])

    def __call__(self, *arguments: int | str) -> list[list[Any]]:
        sql, constants, converters = self._compiled
        if any(isinstance(argument, int) and abs(argument) >= 2**63 for argument in arguments):
            return []
        given = dict(zip(self._marks, arguments, strict=True))
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(constant, constant) for constant in constants])
            rows = list(map(list, cursor.fetchall()))
            for position, (steps, column) in converters.items():
                for row in rows:
                    for step in steps:
                        row[position] = step(row[position], column, cursor.db)
        return rows

    def instances(self, *arguments: int | str) -> Iterator[Any]:
        """Model instances, from a query for all of their fields."""
        return (self._queryset.model.from_db(DEFAULT_DB_ALIAS, None, row) for row in self(*arguments))


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *(str(f.column) for f in fields)])
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(fields))}) RETURNING id",
        fields,
    )


def insert(instance: Model) -> None:
    """`save` for a new row of a model that has no signals and nothing to work out when it is saved."""
    sql, fields = _insertion(type(instance))
    with connection.cursor() as cursor:
        cursor.execute(
            sql, [field.get_db_prep_save(getattr(instance, field.attname), cursor.db) for field in fields]
        )
        [(instance.pk,)] = cursor.fetchall()
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
