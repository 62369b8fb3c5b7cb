"""A traveller's time zone, read off the places around them.

The table of zone boundaries takes 35 MB, so a web worker loads it only to save a new or moved place.
"""

from collections.abc import Hashable
from threading import Lock

import numpy as np
from cachetools import LRUCache

from recommender.catalogue import geography
from recommender.catalogue.models import Cell, Place, in_spans

_REACHES_M = (3000, geography.MAX_RADIUS_M)
# By map cell, or near a border by the spot itself, to about ten metres.
_known: LRUCache[Hashable, str] = LRUCache(4096)
_lock = Lock()


def zone_around(lat: float, lon: float, *, sample: bool = False) -> str:
    """The IANA name. With no place within the widest search, no time matters and it is UTC."""
    cell, spot = geography.cell_of(lat, lon, sample=sample), (round(lat, 4), round(lon, 4), sample)
    with _lock:
        if zone := _known.get(cell) or _known.get(spot):
            return zone
    for reach_m in _REACHES_M:
        around = Cell.objects.filter(in_spans(geography.cell_spans(lat, lon, reach_m, sample=sample), "id"))
        if zones := {zone for found in around.values_list("zones", flat=True).distinct() for zone in found}:
            border = len(zones) > 1
            zone = _zone_of_nearest(lat, lon, reach_m, sample) if border else zones.pop()
            with _lock:
                return _known.setdefault(spot if border else cell, zone)
    return "UTC"


def _zone_of_nearest(lat: float, lon: float, reach_m: int, sample: bool) -> str:
    """Near a border. The circle grows until it holds a place, so that few rows are read."""
    radius_m = 200
    while True:
        spans = geography.cell_spans(lat, lon, radius_m, sample=sample)
        places = list(Place.objects.listed().filter(in_spans(spans)).values_list("lat", "lon", "zone"))
        if places or radius_m > reach_m:
            break
        radius_m *= 4
    lats, lons = np.array([place[:2] for place in places]).reshape(-1, 2).T
    return places[geography.distances_m(lat, lon, lats, lons).argmin()][2] if places else "UTC"


def forget() -> None:
    _known.clear()
