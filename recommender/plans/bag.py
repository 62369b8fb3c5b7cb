"""Filling and emptying a trip's travel bag. Refusals are ValidationErrors that name a field."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.catalogue.events.dates import Dates, Shape, next_date
from recommender.catalogue.listings import DAY, minute_of, moment_of
from recommender.catalogue.models import Place
from recommender.plans.models import BagItem, Trip, take_turn
from recommender.plans.notes import amend

LARGEST_BAG = 100


@transaction.atomic
def add_to_bag(trip: Trip, place_id: int, minute: int | None = None) -> tuple[BagItem, bool]:
    """The item, and whether it is new. One that is in the bag already stays as it is.

    `minute` is the epoch minute that it is planned for; one outside the trip's dates is left out.
    An event is planned for its next date on the trip.
    """
    take_turn(trip.traveller_id)
    place = Place.objects.listed().filter(pk=place_id).only("zone", "cell", "dates").first()
    if place is None or place.sample != trip.sample:
        raise ValidationError({"place": _("There is no such place on this trip’s map.")})
    if item := trip.bag.filter(place=place).first():
        return item, False
    if trip.bag.count() >= LARGEST_BAG:
        raise ValidationError(
            {"place": _("A travel bag holds at most %s places. Remove one first.") % LARGEST_BAG}
        )
    item = BagItem(trip=trip, place=place)
    timed = True
    if place.dates is not None:
        minute, timed = _visit(place.dates, trip, minute)
    if minute is not None and trip.starts <= (moment := moment_of(minute, place.zone)).date() <= trip.ends:
        item.day, item.time = moment.date(), moment.time() if timed else None
    item.save()
    return item, True


def _visit(dates: Dates, trip: Trip, minute: int | None) -> tuple[int | None, bool]:
    """When to go to an event, and whether the time of day matters."""
    during = trip.minutes
    earliest = next((m for m in (minute, minute_of(timezone.now())) if m and m in during), during.start)
    if not (date := next_date(dates, earliest)):
        return None, False
    if date.shape != Shape.ALL_DAY and date.start >= during.start and earliest - date.start < DAY:
        return date.start, True
    return max(date.start, earliest), False


def remove_from_bag(trip_id: int, place_id: int) -> None:
    BagItem.objects.filter(trip=trip_id, place=place_id).delete()


def change_item(item: BagItem, **changes: Any) -> None:
    """Set any of its day, time, rating and remark. A day that the trip's dates have since left may stay."""
    trip, day = item.trip, changes.get("day", item.day)
    if day and day != item.day and not trip.starts <= day <= trip.ends:
        dates = {"first": trip.starts, "last": trip.ends}
        raise ValidationError({"day": _("Pick a day of the trip, from %(first)s to %(last)s.") % dates})
    if not day and changes.get("time"):
        raise ValidationError({"day": _("A time needs a day.")})
    if time := changes.get("time"):
        changes["time"] = time.replace(second=0, microsecond=0, tzinfo=None)
    elif "day" in changes and not day:
        changes["time"] = None
    amend(item, **changes)


def in_order(items: QuerySet[BagItem]) -> QuerySet[BagItem]:
    """As an itinerary, and then those with no day."""
    return items.order_by(F("day").asc(nulls_last=True), F("time").asc(nulls_last=True), "id")
