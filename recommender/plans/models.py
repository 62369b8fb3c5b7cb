"""The paper's pre-travel case (eq. 4): a Trip, and its bag with ratings. Also the travel notes."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recommender.catalogue.listings import Spot, minute_of, moment_of
from recommender.catalogue.models import LATITUDE, LONGITUDE, Place
from recommender.travellers.models import Traveller

LARGEST_PARTY = 50
LONGEST_REMARK = 1000
RATINGS = range(1, 6)


class Budget(models.IntegerChoices):
    """On the scale of places' price bands."""

    LOW = 1, _("Low")
    MODERATE = 2, _("Moderate")
    HIGH = 3, _("High")
    LUXURY = 4, _("Luxury")


class AgeBand(models.IntegerChoices):
    UNDER_25 = 1, _("Under 25")
    TO_39 = 2, _("25 to 39")
    TO_59 = 3, _("40 to 59")
    FROM_60 = 4, _("60 or over")


class Trip(models.Model):
    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="trips")
    destination = models.CharField(_("Destination"), max_length=200)
    lat = models.FloatField(_("Latitude"), validators=LATITUDE)
    lon = models.FloatField(_("Longitude"), validators=LONGITUDE)
    sample = models.BooleanField(default=False)
    zone = models.CharField(max_length=40, default="UTC", editable=False)
    # Both days belong to the trip, by the calendar at the destination.
    starts = models.DateField(_("First day"))
    ends = models.DateField(_("Last day"))
    adults = models.PositiveSmallIntegerField(
        _("Adults"), default=1, validators=[MinValueValidator(1), MaxValueValidator(LARGEST_PARTY)]
    )
    children = models.PositiveSmallIntegerField(
        _("Children"), default=0, validators=[MinValueValidator(0), MaxValueValidator(LARGEST_PARTY)]
    )
    budget = models.PositiveSmallIntegerField(_("Budget"), choices=Budget, null=True, blank=True)
    # Slugs of segments, which may since have been retired or merged: see `interests.segments_of`.
    interests = models.JSONField(_("Interests"), default=list, blank=True)
    age_band = models.PositiveSmallIntegerField(_("Your age"), choices=AgeBand, null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(ends__gte=F("starts")), name="trip_runs_forwards")]

    def __str__(self) -> str:
        return f"Trip {self.pk}"

    @property
    def spot(self) -> Spot:
        return Spot(self.lat, self.lon, self.sample)

    @property
    def days(self) -> int:
        return (self.ends - self.starts).days + 1

    @property
    def minutes(self) -> range:
        """The epoch minutes of its days."""
        days = self.starts, self.ends + timedelta(1)
        return range(*(minute_of(datetime.combine(day, time(), ZoneInfo(self.zone))) for day in days))

    def date_at(self, minute: int) -> date:
        return moment_of(minute, self.zone).date()


class Kept(models.Model):
    """A place, and what the traveller thinks of it."""

    place = models.ForeignKey(Place, models.PROTECT, related_name="+")
    rating = models.PositiveSmallIntegerField(
        _("Rating"),
        null=True,
        blank=True,
        validators=[MinValueValidator(RATINGS[0]), MaxValueValidator(RATINGS[-1])],
    )
    remark = models.CharField(_("Your remark"), max_length=LONGEST_REMARK, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class BagItem(Kept):
    """A place that a traveller means to go to on a trip."""

    # The unique constraint below is the index.
    trip = models.ForeignKey(Trip, models.CASCADE, related_name="bag", db_index=False)
    # On the clocks at the place.
    day = models.DateField(_("Day"), null=True, blank=True)
    time = models.TimeField(_("Time"), null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trip", "place"], name="once_in_a_bag")]

    def __str__(self) -> str:
        return f"Bag item {self.pk}"

    @property
    def traveller_id(self) -> int:
        return self.trip.traveller_id


class Note(Kept):
    """A place that a traveller chose to go to. It belongs to whichever trip it falls in."""

    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="notes")
    # The time that it was chosen for, where that was not the time of choosing.
    visit_at = models.DateTimeField(default=timezone.now)
    # When "How was it?" stops being asked; None until it has been.
    asked_until = models.DateTimeField(null=True, blank=True, editable=False)

    def __str__(self) -> str:
        return f"Note {self.pk}"


def take_turn(traveller_id: int) -> None:
    """Lock a traveller until the transaction ends, so that two taps in two workers take turns."""
    Traveller.objects.select_for_update().get(pk=traveller_id)
