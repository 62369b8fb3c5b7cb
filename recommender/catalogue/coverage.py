"""Which kinds of place the catalogue has anything for."""

from functools import lru_cache

from recommender.catalogue.cells import stock_around
from recommender.catalogue.geography import MAX_RADIUS_M, SAMPLE_GRID
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Cell, Kind
from recommender.catalogue.schema import Version, load_schema

_CLOSE_BY_M = 3000


@lru_cache(maxsize=2)
def kinds_anywhere(version: Version) -> list[Kind]:
    """The kinds with a real place."""
    cells = Cell.objects.filter(id__lt=SAMPLE_GRID)
    kinds = load_schema(version.schema).kinds
    return [kind for slug, kind in kinds.items() if cells.filter(counts__has_key=slug).exists()]


def kinds_around(spot: Spot, version: Version) -> list[Kind]:
    """The kinds with a place that the widest search from a spot would reach."""
    kinds = load_schema(version.schema).kinds
    stock = stock_around(spot, _CLOSE_BY_M, version)
    if any(kind.slug not in stock for kind in (kinds.values() if spot.sample else kinds_anywhere(version))):
        stock = stock_around(spot, MAX_RADIUS_M, version)
    return [kind for slug, kind in kinds.items() if slug in stock]
