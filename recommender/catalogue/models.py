from collections.abc import Iterable
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.db.models import Count, F, Q
from django.utils.translation import gettext_lazy as _

from recommender.catalogue import geography, names

LATITUDE = [MinValueValidator(-90.0), MaxValueValidator(90.0)]
LONGITUDE = [MinValueValidator(-180.0), MaxValueValidator(180.0)]


class Kind(models.Model):
    """What a traveller asks for: somewhere to eat, see, stay and so on."""

    slug = models.SlugField(_("slug"), primary_key=True, max_length=30)
    label = models.CharField(_("label"), max_length=30)
    position = models.PositiveSmallIntegerField(_("position"), default=100)
    radius_m = models.PositiveIntegerField(
        _("radius in metres"),
        default=2000,
        validators=[MinValueValidator(1), MaxValueValidator(geography.MAX_RADIUS_M)],
    )
    peak_hours = models.JSONField(
        _("peak hours"),
        default=list,
        blank=True,
        help_text=_("Hours of the day, such as [12, 13], in which this kind gets the large tile."),
    )

    class Meta:
        ordering = ["position", "slug"]

    def __str__(self) -> str:
        return self.label


class Feature(models.Model):
    """Something that places differ in and travellers can criticise."""

    class Type(models.TextChoices):
        REAL = "real", _("real number")
        INTEGER = "integer", _("whole number")
        NOMINAL = "nominal", _("one word")
        SET = "set", _("set of words")
        TEXT = "text", _("free text")

    name = models.SlugField(_("name"), primary_key=True, max_length=40)
    label = models.CharField(_("label"), max_length=60)
    type = models.CharField(_("type"), max_length=10, choices=Type)
    kinds = models.ManyToManyField(Kind, related_name="features", verbose_name=_("kinds"))
    position = models.PositiveSmallIntegerField(_("position"), default=100)
    less_label = models.CharField(
        _("“less” button"), max_length=40, blank=True, help_text=_("Numbers: “Cheaper”. Blank for no button.")
    )
    more_label = models.CharField(
        _("“more” button"), max_length=40, blank=True, help_text=_("Numbers: “Nicer”. Blank for no button.")
    )
    with_label = models.CharField(
        _("“with” button"), max_length=40, blank=True, help_text=_("Words: “With {}”. Blank for no button.")
    )
    without_label = models.CharField(
        _("“without” button"), max_length=40, blank=True, help_text=_("Words: “Not {}”. Blank for no button.")
    )
    span = models.FloatField(
        _("span"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1e-9)],
        help_text=_("Numbers: the gap that makes two places wholly unlike. Blank for the range nearby."),
    )
    step = models.FloatField(
        _("step"),
        default=1,
        validators=[MinValueValidator(1e-9)],
        help_text=_("Numbers: one step less or more."),
    )
    partial = models.BooleanField(
        _("lists are partial"),
        default=False,
        help_text=_("Sets: a word that a place does not list is unknown, not absent."),
    )
    implies = models.JSONField(
        _("implied words"),
        default=dict,
        blank=True,
        help_text=_('Sets: {"vegan": ["vegetarian"]} makes every vegan place vegetarian too.'),
    )
    word_labels = models.JSONField(
        _("word labels"),
        default=dict,
        blank=True,
        help_text=_('How words are shown, where not as they are stored: {"wifi": "Wi-Fi"}.'),
    )
    plain_words = models.JSONField(_("words that go without saying"), default=list, blank=True)
    button_words = models.JSONField(
        _("words with buttons"),
        default=list,
        blank=True,
        help_text=_('The only words that get a button, such as ["yes"]. Empty for all.'),
    )

    class Meta:
        ordering = ["position", "name"]

    def __str__(self) -> str:
        return self.label


class Located(models.Model):
    """A named point on the map."""

    name = models.CharField(_("name"), max_length=200)
    names = models.JSONField(
        _("other names"), default=dict, blank=True, help_text=_('By language: {"en": "Tokyo Tower"}.')
    )
    lat = models.FloatField(_("latitude"), validators=LATITUDE)
    lon = models.FloatField(_("longitude"), validators=LONGITUDE)
    cell = models.IntegerField(editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def sample(self) -> bool:
        """Whether it belongs to the fictional sample town."""
        return self.cell is not None and self.cell >= geography.SAMPLE_GRID


def in_spans(spans: Iterable[tuple[int, int]], field: str = "cell") -> Q:
    return Q(*[(f"{field}__range", span) for span in spans], _connector=Q.OR)


class PlaceQuerySet(models.QuerySet["Place"]):
    def listed(self) -> Self:
        return self.filter(hidden=False, retired=False)

    def events(self) -> Self:
        return self.filter(dates__isnull=False)

    def venues(self) -> Self:
        """All but events."""
        return self.filter(dates__isnull=True)

    def of_kind(self, slug: str) -> Self:
        # Matches the JSON as text: SQLite has no lookup for "the array contains".
        return self.filter(kinds__icontains=f'"{slug}"')


class Place(Located):
    kinds = models.JSONField(_("kinds"), default=list)
    features = models.JSONField(_("features"), default=dict, blank=True)
    lacks = models.JSONField(
        _("known to lack"), default=dict, blank=True, help_text=_('Words by feature: {"diet": ["vegan"]}.')
    )
    hours = models.CharField(
        _("opening hours"), max_length=1000, blank=True, help_text=_("Like Mo-Fr 09:00-17:00; PH off")
    )
    # Only events have these: see `events.dates.Dates`.
    dates = models.JSONField(_("dates"), null=True, editable=False)
    zone = models.CharField(_("time zone"), max_length=40, editable=False)
    address = models.CharField(_("address"), max_length=200, blank=True)
    phone = models.CharField(_("phone"), max_length=40, blank=True)
    website = models.URLField(_("website"), max_length=500, blank=True)
    prominence = models.FloatField(
        _("prominence"),
        default=1,
        validators=[MinValueValidator(0.01), MaxValueValidator(100)],
        help_text=_("How likely it is to be wanted, before any critique; an ordinary place has 1."),
    )
    hidden = models.BooleanField(_("hidden"), default=False, help_text=_("Never shown to travellers."))

    source = models.CharField(_("source"), max_length=60, blank=True, editable=False)
    source_id = models.CharField(_("id in the source"), max_length=400, blank=True, editable=False)
    retired = models.BooleanField(_("gone from its source"), default=False, editable=False)
    # Its size, branch and floor, by which imports tell it from a namesake next door. An event's "runs".
    footprint = models.JSONField(default=dict, editable=False)
    # What an operator changed, and imports therefore leave alone: field names, and "features.NAME".
    edited = models.JSONField(default=list, editable=False)

    key = models.CharField(max_length=names.KEY_LENGTH, editable=False)
    search = models.TextField(editable=False)

    objects = PlaceQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["cell"], name="place_by_cell"),
            models.Index(fields=["key"], name="place_by_key"),
            models.Index(fields=["source"], condition=Q(dates__isnull=False), name="event_by_source"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["source_id"], condition=~Q(source_id=""), name="one_place_per_id")
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save one place and show it in every worker. Importers write in bulk and call `publish`."""
        was_in = [] if self.cell is None else [self.cell]
        # Looking a zone up loads a large table, which most edits can spare the web worker.
        unmoved = was_in and Place.objects.filter(pk=self.pk, lat=self.lat, lon=self.lon).exists()
        zone = self.zone if unmoved else ""
        derived = derived_fields(self.name, self.names, self.lat, self.lon, sample=self.sample, zone=zone)
        self.cell, self.zone, self.key, self.search = derived
        with transaction.atomic():
            super().save(*args, **kwargs)
            publish([self.cell, *was_in])


class Event(Place):
    class Meta:
        proxy = True
        verbose_name = _("event")
        verbose_name_plural = _("events")


def derived_fields(
    name: str, other_names: dict[str, str], lat: float, lon: float, *, sample: bool = False, zone: str = ""
) -> tuple[int, str, str, str]:
    """A place's cell, zone, key and search text."""
    search = names.search_text([name, *other_names.values()])
    key = search.partition(" ")[0][: names.KEY_LENGTH]
    return geography.cell_of(lat, lon, sample=sample), zone or geography.zone_at(lat, lon), key, search


class MergedRecord(models.Model):
    """One of several imported records that make one place, kept so that each can be updated alone."""

    place = models.ForeignKey(Place, models.CASCADE, related_name="merged_records")
    source = models.CharField(max_length=60, blank=True)
    source_id = models.CharField(max_length=100, blank=True, db_index=True)
    record = models.JSONField()

    def __str__(self) -> str:
        return self.source_id


class Landmark(Located):
    """A name that a traveller can type to say where they are."""

    class Type(models.IntegerChoices):
        """In the order that equal matches are offered."""

        TOWN = 1, _("Town")
        DISTRICT = 2, _("District")
        STATION = 3, _("Station")
        SIGHT = 4, _("Landmark")
        SQUARE = 5, _("Square")
        STREET = 6, _("Street")
        STOP = 7, _("Stop")

    type = models.PositiveSmallIntegerField(_("type"), choices=Type)

    class Meta:
        indexes = [models.Index(fields=["cell", "type"], name="landmark_by_cell")]


class LandmarkKey(models.Model):
    """One way to begin typing a landmark; see `names.word_keys`."""

    landmark = models.ForeignKey(Landmark, models.CASCADE, related_name="keys")
    key = models.CharField(max_length=names.KEY_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["key"], name="landmark_by_key")]

    def __str__(self) -> str:
        return self.key


class Revision(models.Model):
    """The one row that counts changes to the catalogue. Workers compare it with what they have cached."""

    number = models.BigIntegerField(default=0)
    # The number at which a kind or a feature last changed.
    schema = models.BigIntegerField(default=0)
    # The id of the study that is running, or 0; here so that a tap need not ask for it.
    study = models.BigIntegerField(default=0, db_default=0)

    def __str__(self) -> str:
        return str(self.number)


class Cell(models.Model):
    """A map cell that holds places, or once did."""

    id = models.IntegerField(primary_key=True)
    revision = models.BigIntegerField(db_index=True)
    # Listed places by kind.
    counts = models.JSONField(default=dict)
    zones = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.id)


def _next_revision() -> int:
    # The update locks the row until commit, so revisions become visible in the order of their numbers.
    Revision.objects.update(number=F("number") + 1)
    return Revision.objects.get().number


@transaction.atomic(savepoint=False)
def publish(cells: Iterable[int]) -> None:
    """Recount cells whose places changed, and make every worker reload them; in the same transaction."""
    revision = _next_revision()
    changed = {number: Cell(id=number, revision=revision) for number in cells}
    numbers = sorted(changed)
    for start in range(0, len(numbers), 500):
        places = Place.objects.listed().filter(cell__in=numbers[start : start + 500])
        for number, zone, kinds, count in places.values_list("cell", "zone", "kinds").annotate(Count("id")):
            cell = changed[number]
            cell.zones = sorted({*cell.zones, zone})
            for kind in kinds:
                cell.counts[kind] = cell.counts.get(kind, 0) + count
    Cell.objects.bulk_create(
        changed.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["revision", "counts", "zones"],
    )


@transaction.atomic(savepoint=False)
def publish_schema(**_signal: Any) -> None:
    """Make every worker reload kinds and features. Saving or deleting either calls this."""
    Revision.objects.update(schema=_next_revision())
