"""Stored places as records, read and written in bulk. Building model objects would take most of the time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson
from django.db import connection, models, transaction
from django.db.models import Q

from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.models import MergedRecord, Place, Revision, derived_fields
from recommender.catalogue.names import name_key
from recommender.importers.formats import list_ids
from recommender.importers.formats.records import Record

COLUMNS = (*Record._fields, "cell", "zone", "key", "search", "retired")
_JSON = [Record._fields.index(name) for name in ("names", "kinds", "features", "lacks", "footprint")]
# Below SQLite's oldest limit on the parameters of one statement.
_PARAMETERS = 900
# Both databases read these as booleans, and sqlite3 binds text faster than a bool.
_FLAGS = ("0", "1")


@dataclass(slots=True)
class Stored:
    id: int
    record: Record
    cell: int
    retired: bool
    edited: list[str]
    # Empty unless several records were merged into the place.
    parts: list[Record] = field(default_factory=list)


class Placed(NamedTuple):
    id: int
    source_id: str
    names: list[str]
    lat: float
    lon: float
    footprint: dict[str, Any]


def chunks(values: Iterable[Any]) -> Iterator[list[Any]]:
    listed = list(values)
    return (listed[start : start + _PARAMETERS] for start in range(0, len(listed), _PARAMETERS))


def raw_rows(query: models.QuerySet[Any, Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(*query.query.sql_with_params())
        return cursor.fetchall()


def _having(
    model: type[models.Model], columns: Sequence[str], column: str, values: Iterable[Any]
) -> list[Any]:
    names = ", ".join(map(connection.ops.quote_name, columns))
    # Said again so that the partial unique index applies.
    partial = " AND NOT (source_id = '')" * (column == "source_id")
    rows = []
    with connection.cursor() as cursor:
        for chunk in chunks(values):
            marks = ",".join(["%s"] * len(chunk))
            cursor.execute(
                f"SELECT {names} FROM {model._meta.db_table} WHERE {column} IN ({marks}){partial}", chunk
            )
            rows += cursor.fetchall()
    return rows


def stored_places(ids: Iterable[int]) -> list[Stored]:
    found = {}
    for *values, place, cell, retired, edited, dates in _having(
        Place, (*Record._fields, "id", "cell", "retired", "edited", "dates"), "id", ids
    ):
        if cell < SAMPLE_GRID and dates is None:
            for index in _JSON:
                values[index] = orjson.loads(values[index])
            found[place] = Stored(place, Record._make(values), cell, bool(retired), orjson.loads(edited))
    for _, place, record in sorted(_having(MergedRecord, ("id", "place_id", "record"), "place_id", found)):
        found[place].parts.append(Record(**orjson.loads(record)))
    return [found[place] for place in sorted(found)]


def place_ids(source_ids: Sequence[str]) -> dict[str, int]:
    """The places that hold these records, whether alone or merged."""
    return dict(
        _having(Place, ("source_id", "id"), "source_id", source_ids)
        + _having(MergedRecord, ("source_id", "place_id"), "source_id", source_ids)
    )


def outlines(source_ids: Sequence[str]) -> list[tuple[str, str, float, float, list[str]]]:
    """Id, name's key, position and operator's edits of the stored records, each as its source gave it."""
    found = {
        source_id: (source_id, key or name, lat, lon, orjson.loads(edited))
        for source_id, key, name, lat, lon, edited in _having(
            Place, ("source_id", "key", "name", "lat", "lon", "edited"), "source_id", source_ids
        )
    }
    for source_id, body in _having(MergedRecord, ("source_id", "record"), "source_id", source_ids):
        part = Record(**orjson.loads(body))
        found[source_id] = source_id, name_key(part.name) or part.name, part.lat, part.lon, []
    return list(found.values())


def in_cells(cells: Iterable[int]) -> Iterator[Q]:
    return (Q(cell__in=chunk) for chunk in chunks(sorted(cells)))


def places_named(cells: Iterable[int], keys: Collection[str]) -> Iterator[Placed]:
    """The places in the cells that have one of the keys or a wikidata id, with their keys."""
    listed: list[Any]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            named, listed = "key = ANY(%s)", [list(keys)]
        else:
            # The plus keeps SQLite from the index of keys, in which a chain has rows all over the country.
            named, listed = "+key IN (SELECT value FROM json_each(%s))", [orjson.dumps(list(keys)).decode()]
        for chunk in chunks(sorted(cells)):
            cursor.execute(
                f"SELECT id, source_id, key, lat, lon, footprint FROM {Place._meta.db_table}"
                f" WHERE cell IN ({','.join(map(str, chunk))})"
                f" AND ({named} OR CAST(footprint AS text) LIKE '%%wikidata%%')",
                listed,
            )
            for place, source_id, key, lat, lon, footprint in cursor.fetchall():
                yield Placed(place, source_id, [key], lat, lon, orjson.loads(footprint))


def places_in(cells: Iterable[int], *, from_lists: bool) -> Iterator[Placed]:
    """The places in the cells that only lists describe, or else the others, with all of their names."""
    listed = Q(source_id__startswith=list_ids.PREFIX)
    for nearby in in_cells(cells):
        places = Place.objects.venues().filter(nearby, listed if from_lists else ~listed)
        for place, source_id, name, names, lat, lon, footprint in raw_rows(
            places.values_list("id", "source_id", "name", "names", "lat", "lon", "footprint")
        ):
            yield Placed(
                place, source_id, [name, *orjson.loads(names).values()], lat, lon, orjson.loads(footprint)
            )


def row_of(record: Record, *, retired: bool = False) -> list[Any]:
    """The values of `COLUMNS`."""
    derived = derived_fields(record.name, record.names, record.lat, record.lon)
    row: list[Any] = [*record, *derived, _FLAGS[retired]]
    for index in _JSON:
        row[index] = orjson.dumps(row[index]).decode()
    return row


def _plain(value: Any) -> Any:
    if isinstance(value, bool):
        return _FLAGS[value]
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else value


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Add rows. Columns that are not named get the model's defaults."""
    if not rows:
        return
    rest = [one for one in model._meta.concrete_fields if one.column not in columns and not one.primary_key]
    defaults = [_plain(one.get_default()) for one in rest]
    names = [connection.ops.quote_name(str(name)) for name in (*columns, *(one.column for one in rest))]
    table = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *defaults))
        else:
            marks = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", [(*row, *defaults) for row in rows])


def update_places(rows: Sequence[Sequence[Any]], columns: Sequence[str] = COLUMNS) -> None:
    """rows: the values of the columns, then the id."""
    settings = ", ".join(f"{connection.ops.quote_name(name)} = %s" for name in columns)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Place._meta.db_table} SET {settings} WHERE id = %s", rows)


@contextmanager
def catalogue_lock() -> Iterator[int]:
    """A transaction in which nobody else changes the catalogue. Gives its revision."""
    with transaction.atomic():
        yield Revision.objects.select_for_update().get().number
