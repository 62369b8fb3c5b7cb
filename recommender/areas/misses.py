"""Where searches found nothing: by square and day, and with no trace of who searched."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import F, Sum
from django.utils import timezone

from ratelimits.counting import HOUR, Limit
from recommender.areas.grid import Square
from recommender.areas.models import Miss
from recommender.catalogue.listings import Spot

KEPT = timedelta(days=90)
# For those that a page notes as it is read, which the limits on writes do not see.
MISSES = Limit("misses", 300, HOUR)


class Missed(NamedTuple):
    square: Square
    searches: int
    by_kind: dict[str, int]


def _first_day() -> date:
    return (timezone.now() - KEPT).date()


def note_miss(spot: Spot, kind: str = "") -> None:
    if spot.sample:
        return
    square = Square.at(spot.lat, spot.lon).number
    miss, first = Miss.objects.get_or_create(square=square, kind=kind, day=timezone.now().date())
    Miss.objects.filter(pk=miss.pk).update(searches=F("searches") + 1)
    if first:
        Miss.objects.filter(day__lt=_first_day()).delete()


def most_missed(limit: int) -> list[Missed]:
    recent = Miss.objects.filter(day__gte=_first_day())
    totals = recent.values_list("square").annotate(total=Sum("searches")).order_by("-total", "square")
    found = {square: Missed(Square.numbered(square), total, {}) for square, total in totals[:limit]}
    by_kind = recent.filter(square__in=found).values_list("square", "kind").annotate(total=Sum("searches"))
    for square, kind, total in by_kind.order_by("-total", "kind"):
        found[square].by_kind[kind] = total
    return list(found.values())
