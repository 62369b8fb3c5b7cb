"""Reading what `learning` made of everyone's cases. Each read is by key, so none slows as they grow."""

from dataclasses import replace
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np
import orjson
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from recommender.cases.models import Lesson, Popularity, StoredTally
from recommender.catalogue.cells import Stock
from recommender.engine.casebase import Tallies, Tally, keys_for
from recommender.engine.query import Query
from recommender.engine.table import Table
from recommender.prepared import Prepared

CACHED_COUNTS = 200_000


class Learnt(NamedTuple):
    # Changes with each refresh; 0 while there has been nothing to learn from.
    edition: int
    weights: dict[str, float]


_lessons = {
    sample: Prepared(
        lambda kind, sample=sample: Lesson.objects.filter(kind=kind, sample=sample).values_list(
            *Learnt._fields
        ),
        str,
    )
    for sample in (False, True)
}


def learnt_about(kind: str, *, sample: bool) -> Learnt:
    return next(map(Learnt._make, _lessons[sample](kind)), Learnt(0, {}))


def with_popularity(table: Table, stock: tuple[Stock, ...], learnt: Learnt) -> Table:
    """The table of a search over these cells, with how many travellers chose each of its places."""
    places, counts = _popularity(tuple(entry.cell for entry in stock), learnt.edition)
    if not len(places):
        return table
    rows = places.searchsorted(table.ids)
    return replace(
        table, chosen=counts.take(rows, mode="clip") * (places.take(rows, mode="clip") == table.ids)
    )


@cached(LRUCache(CACHED_COUNTS, getsizeof=lambda counts: counts.shape[1] + 50), lock=Lock())
def _popularity(cells: tuple[int, ...], _edition: int) -> NDArray[np.int64]:
    """(2, n): places in order, and their counts."""
    rows = Popularity.objects.filter(place__cell__in=cells).values_list("place", "travellers")
    return np.array(sorted(rows), dtype=np.int64).reshape(-1, 2).T.copy()


@cache
def _tallies(count: int) -> Prepared:
    return Prepared(lambda *keys: StoredTally.objects.filter(key__in=keys).values_list(), *[int] * count)


def tallies_for(query: Query) -> Tallies:
    keys = keys_for(query)
    return {key: Tally(*orjson.loads(tally)) for key, tally in _tallies(len(keys))(*keys)} if keys else {}
