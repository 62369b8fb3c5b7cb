"""Stored items as records, read and written in bulk. Building model objects would take most of the time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import connection

from recommender.catalogue import names
from recommender.content.models import Item
from recommender.content.records import ItemRecord


class Held(NamedTuple):
    """An item as it is stored, or is to be."""

    record: ItemRecord
    domain_id: str
    sample: bool
    key: int
    origin: str
    via_id: int | None
    first_seen: datetime
    # Zero for a new item, and where the wording has changed.
    text_revision: int = 0
    id: int = 0


_STATE = Held._fields[1:]
_COLUMNS = (*ItemRecord._fields, *_STATE[:-1], "search", "ranked_at", "listed_at", "revision")
_TIMES = [_COLUMNS.index(name) for name in _COLUMNS if name.endswith(("_at", "_seen"))]


def held_by(field: str, values: set[Any], domain: str, sample: bool) -> defaultdict[Any, list[Held]]:
    """Stored items by the value of a field, newest first."""
    rows = Item.objects.filter(**{f"{field}__in": values}).order_by("-id")
    found = defaultdict(list)
    for value, *row in rows.values_list(field, *_STATE, *ItemRecord._fields):
        held = Held(ItemRecord(*row[len(_STATE) :]), *row[: len(_STATE)])
        # Not in the query, since SQLite would take the domain's index over the better one.
        if (held.domain_id, held.sample) == (domain, sample):
            found[value].append(held)
    return found


def write(items: Sequence[Held], revision: int, now: datetime) -> None:
    """Add those that have no id, and rewrite the others. Whether an item is hidden is left alone."""
    adapted = lru_cache(None)(connection.ops.adapt_datetimefield_value)
    new, changed = [], []
    for item in items:
        record, first_seen = item.record, item.first_seen
        search = names.search_text([record.title, record.outlet, record.tags])
        ranked_at = min(record.published_at or first_seen, first_seen)
        row: list[Any] = [
            *record,
            *item[1:-2],
            item.text_revision or revision,
            search,
            ranked_at,
            now,
            revision,
        ]
        for index in _TIMES:
            row[index] = adapted(row[index])
        if item.id:
            changed.append([*row, item.id])
        else:
            new.append([*row, False])
    table, columns = Item._meta.db_table, list(map(connection.ops.quote_name, _COLUMNS))
    with connection.cursor() as cursor:
        marks = ", ".join(["%s"] * (len(columns) + 1))
        cursor.executemany(f"INSERT INTO {table} ({', '.join(columns)}, hidden) VALUES ({marks})", new)
        settings = ", ".join(f"{column} = %s" for column in columns)
        cursor.executemany(f"UPDATE {table} SET {settings} WHERE id = %s", changed)
