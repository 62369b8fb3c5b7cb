"""Writing any number of rows with one statement."""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model


def upsert(rows: Sequence[Model], *, unique: list[str], update: list[str]) -> None:
    """Insert the rows; where one with the same `unique` columns exists, change its `update` columns.

    `bulk_create` would build a statement for every 999 values on SQLite, while holding the write lock.
    """
    if not rows:
        return
    connection, table = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    quote = connection.ops.quote_name
    fields = [field for field in table.concrete_fields if not field.primary_key]
    statement = (
        f"INSERT INTO {quote(table.db_table)} ({', '.join(quote(field.attname) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))}) ON CONFLICT ({', '.join(map(quote, unique))}) "
        f"DO UPDATE SET {', '.join(f'{name} = EXCLUDED.{name}' for name in map(quote, update))}"
    )
    values = [[one.get_db_prep_save(getattr(row, one.attname), connection) for one in fields] for row in rows]
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)
