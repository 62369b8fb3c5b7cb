from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from recommender.areas.grid import Square
from recommender.travellers.models import Traveller

# For this long after a load, only an operator can have an area fetched again.
FRESH = timedelta(weeks=4)


class Step(models.TextChoices):
    WAITING = "waiting", _("Waiting for its turn")
    FETCHING = "fetching", _("Asking OpenStreetMap")
    SAVING = "saving", _("Saving the places")
    LOADED = "loaded", _("Loaded")
    FAILED = "failed", _("Failed")


UNDER_WAY = (Step.WAITING, Step.FETCHING, Step.SAVING)


class Trouble(models.TextChoices):
    """What travellers are told. The details may name the operator's server, so they stay in the admin."""

    BUSY = "busy", _("OpenStreetMap’s server is too busy just now.")
    UNREACHABLE = "unreachable", _("OpenStreetMap’s server could not be reached, or refused to answer.")
    UNUSABLE = "unusable", _("OpenStreetMap’s server ran out of time, or sent an answer that is not whole.")
    SWEEPING = "sweeping", _("The answer lacks most of the places that are stored, so it was not trusted.")
    CAPPED = "capped", _("This guide has loaded as many areas as it may today. Try again tomorrow.")
    OFF = "off", _("Loading areas is turned off in this guide.")
    FAULT = "fault", _("The guide could not save the places.")


class Area(models.Model):
    """A square that somebody asked for. Who did is not kept."""

    # The number of its `Square`.
    id = models.IntegerField(primary_key=True)
    name = models.CharField(_("name"), max_length=200, blank=True)
    step = models.CharField(_("state"), max_length=10, choices=Step, default=Step.WAITING, db_index=True)
    asked_at = models.DateTimeField(_("asked for"), default=timezone.now)
    tries = models.PositiveSmallIntegerField(_("tries"), default=0)
    force_retire = models.BooleanField(default=False)
    trouble = models.CharField(_("trouble"), max_length=12, choices=Trouble, blank=True)
    detail = models.TextField(_("outcome"), blank=True)
    # Of the last load that worked.
    loaded_at = models.DateTimeField(_("loaded"), null=True, blank=True)
    places = models.PositiveIntegerField(_("places"), default=0)
    report = models.JSONField(default=dict)

    class Meta:
        verbose_name = _("area")
        verbose_name_plural = _("areas")

    def __str__(self) -> str:
        return f"{self.name} ({self.square.label})" if self.name else self.square.label

    @property
    def square(self) -> Square:
        return Square.numbered(self.pk)

    @property
    def source(self) -> str:
        return f"area:{self.square.label}"

    @property
    def under_way(self) -> bool:
        return self.step in UNDER_WAY

    @property
    def fresh(self) -> bool:
        return bool(self.loaded_at and timezone.now() - self.loaded_at < FRESH)

    @property
    def message(self) -> str:
        if self.trouble:
            return self.get_trouble_display()
        if self.step == Step.LOADED and not self.places:
            return gettext("OpenStreetMap lists nowhere to eat, stay, shop or visit around here.")
        return self.get_step_display()


class OverpassDay(models.Model):
    """How often Overpass was asked on one day (UTC), and how long it then wanted to be left alone."""

    day = models.DateField(primary_key=True)
    requests = models.PositiveIntegerField(default=0)
    quiet_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.day)


class AreaAsk(models.Model):
    """Counts towards a traveller's daily share. Which area it was for is not kept."""

    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="area_asks")
    day = models.DateField()

    def __str__(self) -> str:
        return str(self.day)


class Miss(models.Model):
    """How many searches in a square found nothing on one day, by whomever."""

    square = models.IntegerField()
    # Blank where there was no place of any kind to ask for.
    kind = models.CharField(max_length=30, blank=True)
    day = models.DateField()
    searches = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["day", "square", "kind"], name="one_miss_row")]

    def __str__(self) -> str:
        return f"{Square.numbered(self.square).label} {self.kind}"


class Region(models.Model):
    """What is known of the places in ten by ten map cells, as counted at one revision of them."""

    id = models.IntegerField(primary_key=True)
    revision = models.BigIntegerField()
    places = models.PositiveIntegerField()
    busiest_cell = models.IntegerField()
    # By kind, and under "" for all: [places, with hours, with a cuisine, with a price].
    counts = models.JSONField()

    def __str__(self) -> str:
        return str(self.id)
