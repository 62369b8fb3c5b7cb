"""Looking places up by name, kind and position, whether or not they are open."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.db.models import Q

from recommender.catalogue import geography, names
from recommender.catalogue.cells import series_of
from recommender.catalogue.events.dates import NEVER, next_date
from recommender.catalogue.listings import Sighting, Spot, listings_by_id, read_listings, sight
from recommender.catalogue.models import Place, PlaceQuerySet, in_spans
from recommender.catalogue.schema import Schema
from recommender.catalogue.times import minute_at

LONGEST_SEARCH = 100
MOST_WEIGHED = 300


class Found(NamedTuple):
    """Ids of places, in order. Neither call does more work than it has to."""

    total: Callable[[], int]
    slice: Callable[[int, int], list[int]]


def find_places(
    spot: Spot | None, *, radius_m: int, kind: str = "", text: str = "", left_out: Sequence[int] = ()
) -> Found:
    """Nearest first, but names that begin with `text` before those that only hold its words.

    With no spot, the radius does not apply: they are all real places, oldest first.
    """
    places = Place.objects.listed().exclude(id__in=left_out)
    if kind:
        places = places.of_kind(kind)
    if text:
        words = names.words(text)
        places = places.filter(*(Q(search__contains=word) for word in words)) if words else places.none()
    if spot is None:
        real = places.filter(cell__lt=geography.SAMPLE_GRID).order_by("id").values_list("id", flat=True)
        return Found(real.count, lambda start, end: list(real[start:end]))
    ids = _around(places, spot, radius_m, text)
    return Found(ids.__len__, lambda start, end: ids[start:end])


def without_repeats(found: Found, minute: int, schema: Schema) -> list[int]:
    """For a traveller's search: of an event's repeats only the next, and events that are over come last."""
    ids = found.slice(0, MOST_WEIGHED)
    waits, firsts = {}, dict[int, int]()
    events = read_listings(Place.objects.events().filter(pk__in=ids), schema)
    for event in events:
        waits[event.id] = date.start if (date := next_date(event.dates or (), minute)) else NEVER
    for event in sorted(events, key=lambda event: (waits[event.id], -event.id)):
        firsts.setdefault(series_of(event), event.id)
    repeats = waits.keys() - firsts.values()
    return sorted((one for one in ids if one not in repeats), key=lambda one: waits.get(one) == NEVER)


def is_a_name(text: str, spot: Spot) -> bool:
    """Whether a place around is called exactly that."""
    spans = geography.cell_spans(spot.lat, spot.lon, geography.MAX_RADIUS_M, sample=spot.sample)
    cells = Place.objects.listed().filter(key=names.name_key(text)).values_list("cell", flat=True)
    return any(first <= cell <= last for cell in cells for first, last in spans)


def _around(places: PlaceQuerySet, spot: Spot, radius_m: int, text: str) -> list[int]:
    spans = geography.cell_spans(spot.lat, spot.lon, radius_m, sample=spot.sample)
    rows = places.filter(in_spans(spans)).values_list("id", "lat", "lon", *["search"] * bool(text))
    if not rows:
        return []
    ids, lats, lons, *searched = zip(*rows, strict=True)
    distances = geography.distances_m(spot.lat, spot.lon, np.array(lats), np.array(lons))
    start = f" {names.name_key(text)}"
    inexact = [[start not in f" {search}" for search in column] for column in searched]
    order = np.lexsort(np.array([ids, distances, *inexact]))
    return np.array(ids)[order[distances[order] <= radius_m]].tolist()


def sight_all(ids: Sequence[int], spot: Spot | None, moment: datetime, schema: Schema) -> list[Sighting]:
    """With no spot, a time with no offset is local at each place."""
    listings = listings_by_id(ids, schema)
    places = [listings[place] for place in ids if place in listings]
    return [sight(place, spot, minute_at(moment, spot or Spot(place.lat, place.lon))) for place in places]
