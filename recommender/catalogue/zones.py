"""A traveller's time zone, read off the places around them.

The table of zone boundaries takes 35 MB, so a web worker loads it only near a border, or to save a place.
"""

from threading import Lock

from cachetools import LRUCache

from recommender.catalogue import geography
from recommender.catalogue.models import Cell, in_spans

_REACHES_M = (3000, geography.MAX_RADIUS_M)
_by_cell: LRUCache[int, str] = LRUCache(4096)
_lock = Lock()


def zone_around(lat: float, lon: float, *, sample: bool = False) -> str:
    """The IANA name. With no place within the widest search, no time matters and it is UTC."""
    cell = geography.cell_of(lat, lon, sample=sample)
    with _lock:
        if cell in _by_cell:
            return _by_cell[cell]
    for reach_m in _REACHES_M:
        around = Cell.objects.filter(in_spans(geography.cell_spans(lat, lon, reach_m, sample=sample), "id"))
        zones = {zone for found in around.values_list("zones", flat=True).distinct() for zone in found}
        if len(zones) > 1:
            return geography.zone_at(lat, lon)
        if zones:
            with _lock:
                return _by_cell.setdefault(cell, zones.pop())
    return "UTC"


def forget() -> None:
    _by_cell.clear()
