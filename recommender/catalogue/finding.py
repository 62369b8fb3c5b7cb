"""Looking places up by name, kind and position, whether or not they are open."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Q

from recommender.catalogue import geography, names
from recommender.catalogue.listings import Sighting, Spot, listings_by_id, sight
from recommender.catalogue.models import Place, in_spans
from recommender.catalogue.schema import Schema

LONGEST_SEARCH = 100


def find_places(spot: Spot | None, *, radius_m: int, kind: str = "", text: str = "") -> Sequence[int]:
    """Ids, nearest first, but names that begin with `text` before those that only hold its words.

    With no spot they are all real places, oldest first, read from the database a slice at a time.
    """
    places = Place.objects.listed()
    if kind:
        places = places.of_kind(kind)
    if text:
        words = names.words(text)
        places = places.filter(*(Q(search__contains=word) for word in words)) if words else places.none()
    if spot is None:
        real = places.filter(cell__lt=geography.SAMPLE_GRID)
        return real.order_by("id").values_list("id", flat=True)  # type: ignore[return-value]
    spans = geography.cell_spans(spot.lat, spot.lon, radius_m, sample=spot.sample)
    rows = places.filter(in_spans(spans)).values_list("id", "lat", "lon", *["search"] * bool(text))
    if not rows:
        return []
    ids, lats, lons, *searched = zip(*rows, strict=True)
    distances = geography.distances_m(spot.lat, spot.lon, np.array(lats), np.array(lons))
    start = f" {names.name_key(text)}"
    inexact = [[start not in f" {search}" for search in column] for column in searched]
    order = np.lexsort((ids, distances, *inexact))
    return np.array(ids)[order[distances[order] <= radius_m]].tolist()


def sight_all(ids: Sequence[int], spot: Spot | None, minute: int, schema: Schema) -> list[Sighting]:
    listings = listings_by_id(ids, schema)
    return [sight(listings[place], spot, minute) for place in ids if place in listings]
