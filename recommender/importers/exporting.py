"""The catalogue as a file, in pieces, so that memory does not grow with it."""

from collections.abc import Callable, Iterator
from typing import Any

import orjson

from recommender.catalogue.builtin import SITUATIONAL
from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.listings import OSM_IDS
from recommender.catalogue.models import Feature, Place
from recommender.catalogue.names import public_id
from recommender.importers import rows
from recommender.importers.formats.exported import (
    LAST,
    MARK,
    OWN_PREFIX,
    PLAIN,
    USUAL_TYPES,
    cell_of,
    heading_of,
)
from recommender.importers.formats.records import Record
from spreadsheets.writing import CONTENT_TYPES, csv_chunks

BATCH = 2000
ODBL = "Open Database License (ODbL) 1.0, https://opendatacommons.org/licenses/odbl/1-0/"
OSM_LICENCE = f"© OpenStreetMap contributors, https://www.openstreetmap.org/copyright. {ODBL}"
OTHER_LICENCE = f"The terms of its own source; where combined with OpenStreetMap’s data, the {ODBL}"
_JSON = ("names", "kinds", "features", "lacks", "footprint")


def _batches() -> Iterator[list[tuple[int, Record]]]:
    """What travellers can be shown, less events and the sample town."""
    # Filtering by cell here would tempt SQLite to sort the whole table for each batch.
    places = Place.objects.listed().venues().order_by("id").values_list("id", "cell", *Record._fields)
    encoded, last = [Record._fields.index(name) for name in _JSON], 0
    # A query for each: a cursor held open for a slow download would keep SQLite from emptying its log.
    while found := rows.raw_rows(places.filter(id__gt=last)[:BATCH]):
        batch = []
        for last, cell, *values in found:
            for index in encoded:
                values[index] = orjson.loads(values[index])
            if cell < SAMPLE_GRID:
                batch.append((last, Record._make(values)))
        yield batch


def _features() -> dict[str, str]:
    return dict(Feature.objects.exclude(name__in=SITUATIONAL).values_list("name", "type"))


def _properties(place: int, record: Record, types: dict[str, str]) -> dict[str, Any]:
    source_id = record.source_id or f"{OWN_PREFIX}{place}"
    known = {name: value for name, value in record.features.items() if name in types}
    rest = {
        "id": source_id,
        "types": {name: types[name] for name in known if name not in USUAL_TYPES},
        "names": record.names,
        "lacks": record.lacks,
        "footprint": record.footprint,
    }
    return {
        "id": public_id(source_id),
        **{name: getattr(record, name) for name in PLAIN[1:]},
        **{heading_of(name): value for name, value in known.items()},
        MARK: {name: value for name, value in rest.items() if value},
        "licence": OSM_LICENCE if source_id.startswith(OSM_IDS) else OTHER_LICENCE,
    }


def as_csv() -> Iterator[bytes]:
    types = _features()
    header = [*PLAIN, *map(heading_of, types), *LAST]
    places = (_properties(*place, types) for batch in _batches() for place in batch)
    yield from csv_chunks(header, ([cell_of(place.get(name)) for name in header] for place in places))


def as_geojson() -> Iterator[bytes]:
    features, comma = _features(), b"\n"
    head = {
        "type": "FeatureCollection",
        "generator": MARK,
        "licence": f"OpenStreetMap’s places: {OSM_LICENCE}",
    }
    yield orjson.dumps(head)[:-1] + b',"features":['
    for batch in filter(None, _batches()):
        lines = []
        for place in batch:
            properties = _properties(*place, features)
            point = {"type": "Point", "coordinates": [properties.pop("lon"), properties.pop("lat")]}
            lines.append(orjson.dumps({"type": "Feature", "geometry": point, "properties": properties}))
        yield comma + b",\n".join(lines)
        comma = b",\n"
    yield b"\n]}\n"


# By the ending of the file's name.
FORMATS: dict[str, tuple[str, Callable[[], Iterator[bytes]]]] = {
    "geojson": ("application/geo+json", as_geojson),
    "csv": (CONTENT_TYPES["csv"], as_csv),
}
