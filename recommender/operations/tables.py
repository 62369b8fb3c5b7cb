"""Whole tables in and out of either database, found by asking it, so that a new model needs nothing here.

Values are as Django stores them in SQLite: None, numbers, bytes, and text for times, UUIDs and JSON.
"""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.db import OperationalError, connection

Row = Sequence[Any]
ROWS_AT_ONCE = 200


class InUse(Exception):
    """Another process has the database open."""


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    # The highest id ever given out, which may be that of a deleted row.
    last_id: int

    def __str__(self) -> str:
        return f"{_quoted(self.name)} ({', '.join(map(_quoted, self.columns))})"


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _run(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters or None)
        return cursor.fetchall() if cursor.description else []


def _converted(rows: Iterable[Row], types: Iterable[str], ways: dict[str, Callable]) -> Iterator[Row]:
    steps = [(position, ways[kind]) for position, kind in enumerate(types) if kind in ways]
    for row in map(list, rows):
        for position, convert in steps:
            if row[position] is not None:
                row[position] = convert(row[position])
        yield row


def _fetched(select: str) -> Generator[Row]:
    with connection.chunked_cursor() as cursor:
        cursor.execute(select)
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            yield from rows


def names() -> list[str]:
    """ontour's tables, of whichever version. The database may hold others."""
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models_module))
    named = connection.introspection.django_table_names()
    return [name for name in connection.introspection.table_names() if name.startswith(ours) or name in named]


class SQLite:
    # Django's own transactions take the lock for writing.
    begin_reading = "BEGIN DEFERRED"

    def describe(self, name: str) -> Table:
        columns = [column for (column,) in _run("SELECT name FROM pragma_table_info(%s)", name)]
        [(last_id,)] = _run("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", name)
        return Table(name, columns, last_id or 0)

    def read(self, table: Table) -> Generator[Row]:
        # The plus hides a column's type from the driver, which would parse times.
        columns = ", ".join(f"+{_quoted(column)}" for column in table.columns)
        return _fetched(f"SELECT {columns} FROM {_quoted(table.name)}")

    def write(self, table: Table, rows: Iterable[Row]) -> None:
        with connection.wrap_database_errors:
            marks = ", ".join("?" * len(table.columns))
            connection.connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def continue_ids(self, table: Table) -> None:
        if table.last_id > self.describe(table.name).last_id:
            _run("DELETE FROM sqlite_sequence WHERE name = %s", table.name)
            _run("INSERT INTO sqlite_sequence VALUES (%s, %s)", table.name, table.last_id)

    def keep_others_out(self) -> None:
        """Until the connection closes. The next one turns the write-ahead log on again."""
        for pragma in (
            "busy_timeout=2000",
            "locking_mode=EXCLUSIVE",
            "synchronous=FULL",
            "cache_size=-32000",
        ):
            _run(f"PRAGMA {pragma}")
        try:
            _run("PRAGMA journal_mode=DELETE")
        except OperationalError as error:
            if "locked" in str(error):
                raise InUse from error
            raise

    def drop_all(self) -> None:
        for name in names():
            _run(f"DROP TABLE {_quoted(name)}")

    def drop_indexes(self) -> list[str]:
        """Gives the statements that put them back."""
        found = _run("SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index' AND sql NOT NULL")
        ours = names()
        indexes = {index: sql for table, index, sql in found if table in ours}
        for index in indexes:
            _run(f"DROP INDEX {_quoted(index)}")
        return list(indexes.values())


class PostgreSQL:
    begin_reading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    FROM_COLUMN: dict[str, Callable] = {
        "timestamp with time zone": lambda moment: str(moment.replace(tzinfo=None)),
        "date": str,
        "time without time zone": str,
        "interval": lambda length: length // timedelta(microseconds=1),
        "numeric": str,
        "inet": str,
        "uuid": lambda uuid: uuid.hex,
        # SQLite compares JSON as text, in which Django escapes all but ASCII.
        "jsonb": lambda text: text if text.isascii() else json.dumps(json.loads(text)),
    }
    TO_COLUMN: dict[str, Callable] = {"interval": lambda length: f"{length} microseconds"}

    def _types(self, name: str) -> dict[str, str]:
        return dict(
            _run(
                "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = %s::regclass"
                " AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
                _quoted(name),
            )
        )

    def _sequences(self, name: str) -> list[tuple[str, str]]:
        with connection.cursor() as cursor:
            found = connection.introspection.get_sequences(cursor, name)
        return [(_quoted(one["name"]), _quoted(one["column"])) for one in found]

    def describe(self, name: str) -> Table:
        ids = [
            _run(f"SELECT last_value - 1 + is_called::int FROM {one}")[0][0]
            for one, _ in self._sequences(name)
        ]
        return Table(name, list(self._types(name)), max(ids, default=0))

    def read(self, table: Table) -> Generator[Row]:
        select = f"SELECT {', '.join(map(_quoted, table.columns))} FROM {_quoted(table.name)}"
        with closing(_fetched(select)) as rows:
            yield from _converted(rows, self._types(table.name).values(), self.FROM_COLUMN)

    def write(self, table: Table, rows: Iterable[Row]) -> None:
        types = self._types(table.name)
        rows = _converted(rows, [types.get(column, "") for column in table.columns], self.TO_COLUMN)
        with (
            connection.wrap_database_errors,
            connection.cursor() as cursor,
            cursor.copy(f"COPY {table} FROM STDIN") as copy,
        ):
            for row in rows:
                copy.write_row(row)

    def continue_ids(self, table: Table) -> None:
        for sequence, column in self._sequences(table.name):
            following = f"greatest(max({column}), %s) + 1"
            _run(f"SELECT setval(%s, {following}, false) FROM {_quoted(table.name)}", sequence, table.last_id)

    def keep_others_out(self) -> None:
        if _run(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND application_name = current_setting('application_name')"
        ):
            raise InUse

    def drop_all(self) -> None:
        if tables := ", ".join(map(_quoted, names())):
            _run(f"DROP TABLE {tables}")
        # From here on, whoever connects waits for the tables.
        _run("SELECT pg_stat_clear_snapshot()")
        self.keep_others_out()

    def drop_indexes(self) -> list[str]:
        """And foreign keys, which would be checked row by row. Gives the statements that put them back."""
        ours = list(map(_quoted, names()))
        keys = _run(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)"
            " FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            ours,
        )
        indexes = _run(
            "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index"
            " WHERE NOT indisunique AND indrelid = ANY(%s::regclass[])",
            ours,
        )
        for table, key, _sql in keys:
            _run(f"ALTER TABLE {table} DROP CONSTRAINT {key}")
        for index, _sql in indexes:
            _run(f"DROP INDEX {index}")
        return [sql for _index, sql in indexes] + [
            *(f"ALTER TABLE {table} ADD CONSTRAINT {key} {sql}" for table, key, sql in keys)
        ]


def database() -> SQLite | PostgreSQL:
    return SQLite() if connection.vendor == "sqlite" else PostgreSQL()


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read within sees the same moment, and holds up no writer."""
    _run(database().begin_reading)
    with closing(connection):
        yield


@contextmanager
def loading() -> Iterator[None]:
    """Building an index from a full table is much quicker than keeping it up row by row."""
    statements = database().drop_indexes()
    yield
    for statement in [*statements, *(["ANALYZE"] if connection.vendor == "postgresql" else [])]:
        _run(statement)
