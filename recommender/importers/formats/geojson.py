"""GeoJSON: features that are OpenStreetMap objects, and the others as the rows of a table."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from recommender.catalogue.geography import country_of, zone_at
from recommender.importers.formats import positions
from recommender.importers.formats.json_files import JsonFile
from recommender.importers.formats.osm import located_entries
from recommender.importers.formats.osm_elements import Element
from recommender.importers.formats.osm_kinds import FORMER_KEYS, KEYS
from recommender.importers.formats.osm_tags import Column
from recommender.importers.formats.prices import Prices, currency_of
from recommender.importers.formats.records import BadInput, BadRow, BadValue, Entry, Problem, Record, quoted
from spreadsheets import Grid
from spreadsheets.limits import MAX_COLUMNS

GEOMETRY = "geometry"
# WGS 84, and the datums that are within a few metres of it.
_IN_DEGREES = re.compile(r"CRS:?84h?|\b(?:4326|4979|4258|4269|4283|7844|4612|6668|4674|4171|4167|4490|4617)$")
_OSM_ID = re.compile(r"(node|way|relation)/(\d{1,18})")
_SHORT_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OSM_KEYS = frozenset({*KEYS, *FORMER_KEYS, "@id", "highway", "railway", "public_transport"})


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value.replace("\0", "").strip()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ";".join(map(_cell, value))
    # Four places show that 1.234 is no thousand.
    if isinstance(value, float) and re.fullmatch(r"-?\d+\.\d{3}", repr(value)):
        return f"{value:.4f}"
    return "" if value is None else orjson.dumps(value).decode()


def _properties(feature: Any) -> dict[str, Any]:
    """Its id and properties. A plain object's members count as its properties."""
    if not isinstance(feature, dict):
        return {}
    if "properties" not in feature and feature.get("type") != "Feature":
        return feature
    own = feature.get("properties")
    own = own if isinstance(own, dict) else {}
    if isinstance(own.get("tags"), dict):
        own = {key: value for key, value in own.items() if key != "tags"} | own["tags"]
    return own


def _osm_object(feature: Any, own: dict[str, Any]) -> tuple[str, int] | None:
    """As overpass-turbo, osmium, QuickOSM and OSMnx name one."""
    if _OSM_KEYS.isdisjoint(own):
        return None
    short = str(own.get("full_id") or feature.get("id"))
    for said in (
        own.get("@id"),
        feature.get("id"),
        own.get("id"),
        f"{own.get('@type')}/{own.get('@id')}",
        f"{own.get('osm_type') or own.get('element_type')}/{own.get('osm_id') or own.get('osmid')}",
        f"{_SHORT_TYPES.get(short[:1])}/{short[1:]}" if "full_id" in own else "",
    ):
        if match := _OSM_ID.fullmatch(str(said)):
            return match[1], int(match[2])
    return None


class GeoJsonFile:
    """A FeatureCollection, features one after another, or a list of features or of plain objects."""

    def __init__(self, document: JsonFile, name: str) -> None:
        self._document, self._name, head = document, name, document.head
        self._path = "features.item" if "features" in head else "item" if not head else ""
        if not self._path and head.get("type") != "Feature":
            raise BadInput("it is JSON, but neither GeoJSON features nor a reply from Overpass")
        for crs in document.items("crs.properties") if "crs" in head else ():
            said = " ".join(map(str, crs.values())) if isinstance(crs, dict) else str(crs)
            if not _IN_DEGREES.search(said):
                raise BadInput(
                    f"its coordinates are in {quoted(said)}, not WGS 84. Export it again as EPSG:4326"
                )
        self._keys: dict[str, Any] = {}
        self.has_osm = self.has_rows = self._has_ids = self.has_shapes = False
        for _, feature, own, osm in self._features():
            if osm:
                self.has_osm = True
                continue
            self.has_rows = True
            self._keys |= own
            if isinstance(feature, dict):
                self._has_ids |= "id" in feature
                self.has_shapes |= bool(feature.get(GEOMETRY))
            if len(self._keys) > MAX_COLUMNS:
                raise BadInput(f"its features have more than {MAX_COLUMNS:,} different properties")

    def _features(self) -> Iterator[tuple[int, Any, dict[str, Any], tuple[str, int] | None]]:
        for number, feature in enumerate(self._document.items(self._path), 1):
            own = _properties(feature)
            yield number, feature, own, _osm_object(feature, own)

    def osm_entries(self, columns: Sequence[Column]) -> Iterator[Entry]:
        for number, feature, own, osm in self._features() if self.has_osm else ():
            if not osm:
                continue
            try:
                lat, lon, reach_m = positions.of_geometry(feature.get(GEOMETRY))
            except BadValue as error:
                problem = Problem(self._name, number, str(error), unit="feature")
                yield BadRow(problem, "{}/{}".format(*osm), list(own), [*map(_cell, own.values())])
                continue
            footprint: dict[str, Any] = {"reach_m": reach_m} if reach_m else {}
            if osm[0] != "node" and not reach_m:
                footprint = {"reach_m": 25, "cut": True}
            tags = {key: cell for key, value in own.items() if (cell := _cell(value))}
            for entry in located_entries(Element(*osm, tags), (lat, lon, footprint), columns):
                if isinstance(entry, Record) and (price := tags.get("price")):
                    # Added by whoever edited the export.
                    try:
                        currency = currency_of(country_of(zone_at(lat, lon)))
                        entry.features["price"] = Prices("price", [price]).band(
                            price, entry.kinds[0], currency
                        )
                    except BadValue as error:
                        problem = Problem(
                            self._name, number, f"price is left unknown: {error}", False, "feature"
                        )
                        yield BadRow(problem, "", [], [])
                yield entry

    def grid(self) -> Grid:
        keys = [key for key in self._keys if key != GEOMETRY]
        outer_id = self._has_ids and "id" not in keys

        def rows() -> Iterator[tuple[int, list[str]]]:
            for number, feature, own, osm in self._features():
                if not osm:
                    outer = feature if isinstance(feature, dict) else {}
                    values = [*map(own.get, keys), *[outer.get("id")] * outer_id]
                    yield number, [*map(_cell, values + [outer.get(GEOMETRY)] * self.has_shapes)]

        return Grid([*keys, *["id"] * outer_id, *[GEOMETRY] * self.has_shapes], 0, rows(), [])
