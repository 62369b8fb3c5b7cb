"""Which trip a traveller is on."""

from collections.abc import Iterable, Iterator

from recommender.catalogue import geography
from recommender.catalogue.listings import Spot
from recommender.plans.models import Trip
from recommender.prepared import Prepared

# How far from its destination a trip goes.
REACH_M = geography.MAX_RADIUS_M

_trips = Prepared(lambda traveller: Trip.objects.filter(traveller=traveller).values_list(), int)


def trips_of(traveller_id: int) -> Iterator[Trip]:
    return _trips.instances(traveller_id)


def distance_m(trip: Trip, spot: Spot) -> float:
    if trip.sample != spot.sample:
        return float("inf")
    return float(geography.distances_m(trip.lat, trip.lon, spot.lat, spot.lon))


def current_trip(traveller_id: int, spot: Spot, minute: int) -> Trip | None:
    """The trip whose dates hold this epoch minute and whose destination is within reach, in one query.

    Of several: the nearest, then the shortest, then the newest.
    """
    running = [trip for trip in trips_of(traveller_id) if trip.starts <= trip.date_at(minute) <= trip.ends]
    near = [trip for trip in running if distance_m(trip, spot) <= REACH_M]
    return min(near, key=lambda trip: (distance_m(trip, spot), trip.days, -trip.pk), default=None)


def by_relevance(trips: Iterable[Trip], minute: int, spot: Spot | None = None) -> list[Trip]:
    """Those under way, nearest first; those to come, soonest first; then the past ones, latest first."""

    def order(trip: Trip) -> tuple[float, ...]:
        today = trip.date_at(minute)
        if today > trip.ends:
            return 2, (today - trip.ends).days, -trip.pk
        if today < trip.starts:
            return 1, (trip.starts - today).days, -trip.pk
        return 0, distance_m(trip, spot) if spot else 0, trip.days, -trip.pk

    return sorted(trips, key=order)


def trips_for(token_hash: str, place: Spot, minute: int) -> list[Trip]:
    """The trips, under way or to come, in whose bag a place would belong."""
    own = Trip.objects.filter(traveller__token_hash=token_hash)
    near = [trip for trip in own if trip.date_at(minute) <= trip.ends and distance_m(trip, place) <= REACH_M]
    return by_relevance(near, minute, place)
