"""Init 2a: what other travellers chose on trips like this one."""

from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import closing
from threading import Lock
from typing import Any, NamedTuple

from cachetools import TTLCache
from django.db.models import QuerySet

from recommender.cases.models import Case
from recommender.catalogue.listings import listings_by_id
from recommender.catalogue.schema import Schema
from recommender.engine.features import Card
from recommender.engine.plans import Plan, Precedent, similar_choices
from recommender.plans.models import BagItem, Trip
from recommender.prepared import Prepared
from recommender.travellers.voices import Voices

# A plan is compared with those behind the latest so many choices in its area.
POOL = 200
# More of them than this from one address crowd the others out.
CROWDING = 40
# A pool is read for each start until it is this large, and from then on kept for a while.
WORTH_KEEPING = 20
KEPT_S = 300
MOST_PLACES = 3


class Pool(NamedTuple):
    # (traveller, precedent), newest first.
    precedents: list[tuple[int, Precedent]]
    cards: dict[int, Card]


_pools: TTLCache[tuple[str, int], Pool] = TTLCache(50, KEPT_S)
_lock = Lock()


def area_of(trip: Trip) -> int:
    """The square degree that a trip goes to. The sample town's are negative."""
    return (int(trip.lat + 90) * 361 + int(trip.lon + 180) + 1) * (-1 if trip.sample else 1)


def plan_of(trip: Trip, bag: Collection[int]) -> Plan:
    return Plan(
        lat=trip.lat,
        lon=trip.lon,
        day_of_year=trip.starts.timetuple().tm_yday,
        days=trip.days,
        adults=trip.adults,
        children=trip.children,
        budget=trip.budget,
        age_band=trip.age_band,
        interests=frozenset(trip.interests),
        bag=frozenset(bag),
    )


def chosen_on_similar_trips(
    trip: Trip, bag: Collection[int], kind: str, ranker: str, schema: Schema
) -> list[tuple[Card, float]]:
    pool = _pool(kind, area_of(trip), schema)
    others = [precedent for traveller, precedent in pool.precedents if traveller != trip.traveller_id]
    if not others:
        return []
    weights = similar_choices(plan_of(trip, bag), others, ranker)
    return [(pool.cards[place], weight) for place, weight in weights.items()][:MOST_PLACES]


def _pool(kind: str, area: int, schema: Schema) -> Pool:
    with _lock:
        pool = _pools.get((kind, area))
    if pool is None:
        pool = _read(kind, area, schema)
        if len(pool.precedents) >= WORTH_KEEPING:
            with _lock:
                _pools[kind, area] = pool
    return pool


def _on_trips(kind: str, area: int) -> QuerySet[Case, Any]:
    cases = Case.objects.filter(kind=kind, area=area, trip__isnull=False, note__isnull=False).order_by("-id")
    return cases.values_list("traveller__origin", "traveller", "trip", "chosen", "note__rating")


_latest = Prepared(lambda kind, area: _on_trips(kind, area)[:POOL], str, int)


def _choices(kind: str, area: int) -> list[tuple[int, int, int | None]]:
    """(trip, place, rating), newest first. Choosing a place again, under any token, soon adds nothing."""
    rows = _latest(kind, area)
    origins = Counter(origin for origin, *_ in rows if origin is not None)
    if len(rows) == POOL and (crowding := [origin for origin, n in origins.items() if n > CROWDING]):
        # Those whom one address has pushed out of the pool come back.
        rows += _on_trips(kind, area).exclude(traveller__origin__in=crowding)[:POOL]
    latest: dict[tuple[int, int], tuple[int | None, int, int | None]] = {}
    for origin, traveller, trip, place, rating in rows:
        latest.setdefault((traveller, place), (origin, trip, rating))
    if not latest:
        return []
    with closing(Voices()) as voices:
        return [
            (trip, place, rating)
            for (_traveller, place), (origin, trip, rating) in latest.items()
            if voices.hears(origin, place)
        ]


def _read(kind: str, area: int, schema: Schema) -> Pool:
    if not (choices := _choices(kind, area)):
        return Pool([], {})
    trips, bags = Trip.objects.in_bulk({trip for trip, *_ in choices}), defaultdict(list)
    for trip, place in BagItem.objects.filter(trip__in=trips).values_list("trip", "place"):
        bags[trip].append(place)
    plans = {pk: plan_of(trip, bags[pk]) for pk, trip in trips.items()}
    listed = listings_by_id({place for _, place, _ in choices}, schema)
    precedents = [
        (trips[trip].traveller_id, Precedent(plans[trip], place, rating))
        for trip, place, rating in choices
        if trip in trips and place in listed
    ]
    return Pool(precedents, {place: listing.card for place, listing in listed.items()})


def forget() -> None:
    _pools.clear()
