"""Making and changing a plan. Refusals are ValidationErrors that name a field."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from recommender.catalogue.times import YEARS
from recommender.plans.interests import Interests
from recommender.plans.models import Trip, take_turn

MOST_TRIPS = 30
LONGEST_TRIP_DAYS = 366
PLAN = (
    "destination",
    "lat",
    "lon",
    "starts",
    "ends",
    "adults",
    "children",
    "budget",
    "interests",
    "age_band",
)


@transaction.atomic
def save_trip(trip: Trip) -> Trip:
    """Save a new or changed plan. The same new plan twice, as after a double tap, is one trip."""
    trip.clean_fields(exclude=["traveller"])
    _check_dates(trip)
    trip.interests, trip.zone = sorted(set(trip.interests)), trip.spot.zone
    take_turn(trip.traveller_id)
    own = Trip.objects.filter(traveller=trip.traveller_id).in_bulk()
    # Interests that were live when they were picked may stay.
    kept = own[trip.pk].interests if trip.pk in own else []
    if unknown := set(trip.interests) - {*kept, *(segment.slug for segment in Interests().live)}:
        raise ValidationError({"interests": _("There is no interest “%s”.") % min(unknown)})
    if trip.pk is None:
        for twin in own.values():
            if all(getattr(twin, name) == getattr(trip, name) for name in (*PLAN, "sample")):
                return twin
        if len(own) >= MOST_TRIPS:
            message = _("You can keep at most %s trips. Delete one first.") % MOST_TRIPS
            raise ValidationError({"destination": message})
    trip.save()
    return trip


def _check_dates(trip: Trip) -> None:
    for name in ("starts", "ends"):
        if getattr(trip, name).year not in YEARS:
            message = _("Give a year from %(first)s to %(last)s.") % {"first": YEARS[0], "last": YEARS[-1]}
            raise ValidationError({name: message})
    if trip.ends < trip.starts:
        raise ValidationError({"ends": _("The last day cannot come before the first.")})
    if trip.days > LONGEST_TRIP_DAYS:
        raise ValidationError({"ends": _("A trip can last at most %s days.") % LONGEST_TRIP_DAYS})
