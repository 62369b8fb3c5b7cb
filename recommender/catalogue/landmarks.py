"""Turning a typed name into a position, and a position into a name, with no outside service."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from django.db.models import Q

from recommender.catalogue import geography, names
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Cell, Landmark, LandmarkKey, Located, Place, in_spans
from recommender.catalogue.schema import Version

Type = Landmark.Type
# How many names are weighed for one search, and how many are offered.
CONSIDERED = 100
OFFERED = 6
TOWN_REACH_M = 20_000
SAME_SPOT_M = 400
_DEGREES = r"\s*([-+]?\d{1,3}(?:[.,]\d+)?)\s*°?\s*"
_COORDINATES = re.compile(rf"{_DEGREES}([NS]?)\s*[,; ]{_DEGREES}([EW]?)\s*", re.ASCII | re.IGNORECASE)


def typed_coordinates(text: str) -> tuple[float, float] | None:
    """'60.17, 24.94' or '33,9° S 18,4° E'. Whether they lie on the globe is for the caller to check."""
    if not (match := _COORDINATES.fullmatch(text)):
        return None
    lat, lon = (
        float(match[n].replace(",", ".")) * (-1 if match[n + 1].upper() in ("S", "W") else 1) for n in (1, 3)
    )
    return lat, lon


def find_starting_points(text: str, *, sample: bool = False) -> list[Located]:
    """Landmarks and places whose name has a word that begins as typed.

    People add house numbers and the town, so words are given up until the rest is a whole name; a town that
    was given up then decides which of several namesakes comes first.
    """
    words = names.words(text)[:8]
    plain = [word for word in words if not word[0].isdigit()]
    for name, rest in [(words, []), *((plain[:end], plain[end:]) for end in range(len(plain), 0, -1))]:
        key = "".join(name)
        found = [point for point in _beginning(key, sample) if name is words or is_called(point, key)]
        if found:
            towns = [town for town in _beginning("".join(rest), sample) if _rank(town) <= Type.DISTRICT]
            found.sort(key=lambda point: (not _within_any(point, towns, TOWN_REACH_M), *_fit(point, key)))
            return _distinct(found)
    return []


def is_called(point: Located, text: str) -> bool:
    return names.name_key(text) in map(names.name_key, (point.name, *point.names.values()))


def _distinct(points: list[Located]) -> list[Located]:
    """A street, its square and its tram stop are one place to start from."""
    kept: list[Located] = []
    for point in points:
        namesakes = [other for other in kept if other.name == point.name]
        if len(kept) < OFFERED and not _within_any(point, namesakes, SAME_SPOT_M):
            kept.append(point)
    return kept


def _beginning(key: str, sample: bool) -> list[Located]:
    if not (key := key[: names.KEY_LENGTH]):
        return []
    # A range lets both databases use the index; keys hold only a-z and 0-9.
    begins = Q(key__range=(key, key + "z" * names.KEY_LENGTH), key__startswith=key)
    side = "gte" if sample else "lt"
    keys = LandmarkKey.objects.filter(begins, **{f"landmark__cell__{side}": geography.SAMPLE_GRID})
    landmarks = {entry.landmark for entry in keys.select_related("landmark").order_by("key")[:CONSIDERED]}
    places = Place.objects.listed().venues().filter(begins, **{f"cell__{side}": geography.SAMPLE_GRID})
    known = {names.name_key(landmark.name) for landmark in landmarks}
    return [*landmarks, *(place for place in places.order_by("key")[:OFFERED] if place.key not in known)]


def _rank(point: Located) -> int:
    return point.type if isinstance(point, Landmark) else max(Type) + 1


def _fit(point: Located, key: str) -> tuple[bool, bool, int, int, int]:
    keys = [names.name_key(name) for name in (point.name, *point.names.values())]
    return key not in keys, not any(k.startswith(key) for k in keys), _rank(point), len(point.name), point.pk


def _within_any(point: Located, others: Sequence[Located], metres: int) -> bool:
    return any(geography.distances_m(point.lat, point.lon, o.lat, o.lon) <= metres for o in others)


def nearest_landmark(spot: Spot, types: Sequence[int], radius_m: int) -> Landmark | None:
    spans = geography.cell_spans(spot.lat, spot.lon, radius_m, sample=spot.sample)
    landmarks = Landmark.objects.filter(in_spans(spans), type__in=types)
    rows = landmarks.values_list("lat", "lon", "name", "names", "type")
    if not rows:
        return None
    lats, lons, *_rest = zip(*rows, strict=True)
    distances = geography.distances_m(spot.lat, spot.lon, np.array(lats), np.array(lons))
    lat, lon, name, other_names, kind = rows[int(distances.argmin())]
    found = Landmark(name=name, names=other_names, type=kind, lat=lat, lon=lon)
    return found if distances.min() <= radius_m else None


def town_of(spot: Spot) -> Landmark | None:
    return nearest_landmark(spot, [Type.TOWN], TOWN_REACH_M)


def name_of(spot: Spot) -> Landmark | None:
    """What someone standing there would recognise: the next street or square, else the district or town."""
    close = nearest_landmark(spot, [Type.STATION, Type.SQUARE, Type.STREET], 250)
    return close or nearest_landmark(spot, [Type.TOWN, Type.DISTRICT], 3000)


@lru_cache(maxsize=2)
def covered_towns(_version: Version) -> list[Landmark]:
    """The names of the busiest few regions, to start from when nothing is near."""
    cells = Cell.objects.filter(id__lt=geography.SAMPLE_GRID).values_list("id", "counts")
    busiest = sorted(((sum(counts.values()), cell) for cell, counts in cells if counts), reverse=True)
    towns: list[Landmark] = []
    lats, lons = np.array([geography.centre_of(cell) for _places, cell in busiest]).reshape(-1, 2).T
    for _region in range(OFFERED):
        if not len(lats):
            break
        spot = Spot(float(lats[0]), float(lons[0]))
        if town := town_of(spot) or nearest_landmark(spot, Type.values, 3000):
            # The name of the town, but the position of its places.
            town.lat, town.lon = spot.lat, spot.lon
            towns.append(town)
        elsewhere = geography.distances_m(spot.lat, spot.lon, lats, lons) > geography.MAX_RADIUS_M
        lats, lons = lats[elsewhere], lons[elsewhere]
    return towns
