"""How much a label weighs now: more if it is recent, and from the same hours, destination and party."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from recommender.catalogue.listings import minute_of
from recommender.interests.labels import Label
from recommender.plans.current import REACH_M, by_relevance, distance_m
from recommender.plans.models import Trip

HALF_LIFE = timedelta(days=90)
# The share of its weight that a label never loses.
LASTING = 0.3
SIMILAR_HOURS = 3
SAME_HOURS, SAME_DESTINATION, SAME_PARTY = 1.25, 1.5, 1.25


def similar_hours(one: int, other: int) -> bool:
    return min((one - other) % 24, (other - one) % 24) <= SIMILAR_HOURS


def trip_at(trips: Sequence[Trip], moment: datetime) -> Trip | None:
    if not trips:
        return None
    minute = minute_of(moment)
    return next(
        iter(by_relevance([t for t in trips if t.starts <= t.date_at(minute) <= t.ends], minute)), None
    )


def weigh(labels: Sequence[Label], trips: Sequence[Trip], now: datetime, hour: int) -> list[float]:
    """For a visit at this hour, in UTC. A fresh, explicit label from the same context weighs 1."""
    current, by_id, weights = trip_at(trips, now), {trip.pk: trip for trip in trips}, []
    for label in labels:
        trip = by_id.get(label.trip) if label.trip else trip_at(trips, label.at)
        weight = abs(label.strength) * (LASTING + (1 - LASTING) * 0.5 ** max((now - label.at) / HALF_LIFE, 0))
        # Clocks can be compared across time zones only where trips say which they were.
        shift = _offset(trip, label.at) - _offset(current, now) if trip and current else 0
        if not similar_hours(label.at.hour + shift, hour):
            weight /= SAME_HOURS
        if current and not (trip and distance_m(trip, current.spot) <= REACH_M):
            weight /= SAME_DESTINATION
        if current and not (trip and _party(trip) == _party(current)):
            weight /= SAME_PARTY
        weights.append(weight)
    return weights


def _offset(trip: Trip, moment: datetime) -> int:
    return round(ZoneInfo(trip.zone).utcoffset(moment.replace(tzinfo=None)) / timedelta(hours=1))  # type: ignore[operator]


def _party(trip: Trip) -> tuple[int, bool]:
    """Alone, a pair or a group, with or without children."""
    return min(trip.adults, 3), trip.children > 0
