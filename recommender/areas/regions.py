"""How much is known of the places in each region. Only regions whose cells have changed are counted again."""

import math
from collections import Counter, defaultdict

import numpy as np
from django.db.models import BooleanField, Count, ExpressionWrapper, F, Max, Q
from numpy.typing import NDArray

from recommender.areas.models import Region
from recommender.catalogue.geography import COLUMNS, SAMPLE_GRID
from recommender.catalogue.models import Cell, Place, in_spans
from recommender.engine.features import PRICE

JOB = "count_coverage"
# In map cells: 0.2 degrees, which holds most towns whole.
SIDE = 10
EVERY = ""
FACTS = (~Q(hours=""), Q(features__has_key="cuisine"), Q(features__has_key=PRICE))
# What the queries for an all but empty region cost, in places.
REGION_OVERHEAD = 300


def _changed() -> list[tuple[int, int]]:
    """Regions, each numbered as its first cell, with their revisions."""
    first_cell = F("id") / (COLUMNS * SIDE) * (COLUMNS * SIDE) + F("id") % COLUMNS / SIDE * SIDE
    cells = Cell.objects.filter(id__lt=SAMPLE_GRID).annotate(region=first_cell)
    counted = dict(Region.objects.values_list("id", "revision"))
    latest = cells.values_list("region").annotate(Max("revision")).order_by("region")
    return [(region, revision) for region, revision in latest if counted.get(region) != revision]


def _count(region: int, revision: int) -> Region:
    rows = range(region, min(region + SIDE * COLUMNS, SAMPLE_GRID), COLUMNS)
    places = Place.objects.listed().venues().filter(in_spans((first, first + SIDE - 1) for first in rows))
    facts = [ExpressionWrapper(fact, BooleanField()) for fact in FACTS]
    counts: dict[str, NDArray[np.int64]] = defaultdict(lambda: np.zeros(1 + len(FACTS), np.int64))
    cells: Counter[int] = Counter()
    for cell, kinds, *known, count in places.values_list("cell", "kinds", *facts).annotate(Count("id")):
        cells[cell] += count
        for kind in (EVERY, *kinds):
            counts[kind] += [count, *(count * bool(fact) for fact in known)]
    busiest = max(cells, key=cells.__getitem__, default=region)
    return Region(region, revision, cells.total(), busiest, {k: row.tolist() for k, row in counts.items()})


def recount(most_places: float = math.inf) -> int:
    """Bring regions up to date until about so many places are counted. Returns how many regions are left."""
    changed = _changed()
    while changed and most_places > 0:
        region = _count(*changed.pop())
        fields = ["revision", "places", "busiest_cell", "counts"]
        Region.objects.bulk_create(
            [region], update_conflicts=True, unique_fields=["id"], update_fields=fields
        )
        most_places -= region.places + REGION_OVERHEAD
    return len(changed)


def job() -> str:
    recount()
    return f"{Region.objects.filter(places__gt=0).count():,} regions have places."


def totals() -> dict[str, list[int]]:
    """A region's `counts`, for the whole catalogue."""
    by_kind = defaultdict(list)
    for counts in Region.objects.values_list("counts", flat=True):
        for kind, row in counts.items():
            by_kind[kind].append(row)
    return {kind: np.sum(rows, axis=0).tolist() for kind, rows in by_kind.items()}
