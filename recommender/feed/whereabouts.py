"""Where a traveller is and is going, as far as the guide knows. It decides their events and their clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from recommender.catalogue.listings import DAY, Spot, minute_of
from recommender.plans.current import trips_of
from recommender.prepared import Prepared
from recommender.travellers.models import Traveller

# How long a search for places says where someone is.
STAYS = timedelta(hours=12)

_last_search = Prepared(
    lambda traveller: (
        Traveller.objects.filter(pk=traveller, cases__for_bag=False)
        .order_by("-cases__id")
        .values_list("cases__lat", "cases__lon", "cases__sample", "cases__created_at")[:1]
    ),
    int,
)


class Stay(NamedTuple):
    """A trip's destination, from one epoch minute to another."""

    spot: Spot
    starts: int
    ends: int


@dataclass(frozen=True)
class Whereabouts:
    here: Spot | None = None
    # Whether `here` was given with the request, and so is good for a walking time.
    exact: bool = False
    stays: tuple[Stay, ...] = ()

    @property
    def zone(self) -> str:
        """Blank if it is not known."""
        zone = self.here.zone if self.here else ""
        return "" if zone == "UTC" else zone


def whereabouts(
    traveller: Traveller | None, given: Spot | None, now: datetime, *, sample: bool
) -> Whereabouts:
    """The position given, or else that of a recent search, or else the destination of a trip under way."""
    given = given if given and given.sample == sample else None
    if traveller is None:
        return Whereabouts(given, bool(given))
    minute = minute_of(now)
    stays = tuple(
        Stay(trip.spot, _midnight(trip.starts, trip.zone), _midnight(trip.ends, trip.zone) + DAY)
        for trip in trips_of(traveller.pk)
        if trip.sample == sample and trip.date_at(minute) <= trip.ends
    )
    searched = [
        Spot(lat, lon, sample)
        for lat, lon, in_sample, at in ([] if given else _last_search(traveller.pk))
        if in_sample == sample and now - at < STAYS
    ]
    under_way = [stay.spot for stay in stays if stay.starts <= minute]
    return Whereabouts(given or next(iter(searched + under_way), None), bool(given), stays)


def _midnight(day: date, zone: str) -> int:
    return minute_of(datetime.combine(day, time(), ZoneInfo(zone)))
