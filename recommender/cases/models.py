from django.db import models
from django.db.models import Q
from django.utils import timezone

from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Kind, Place
from recommender.engine.starts import FULL
from recommender.plans.models import BagItem, Note, Trip
from recommender.studies.models import Arm
from recommender.travellers.models import Traveller


class Status(models.TextChoices):
    OPEN = "open"
    SELECTED = "selected"
    QUIT = "quit"


class Case(models.Model):
    """One conversation (the paper's eq. 3). Its first query and its critiques are in its turns."""

    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="cases")
    kind = models.ForeignKey(Kind, models.PROTECT, related_name="+")
    lat = models.FloatField()
    lon = models.FloatField()
    sample = models.BooleanField(default=False)
    # What the traveller calls the position.
    label = models.CharField(max_length=200, blank=True)
    # The trip that it was held on or for, and where that goes (`precedents.area_of`).
    trip = models.ForeignKey(Trip, models.SET_NULL, null=True, blank=True, related_name="cases")
    area = models.IntegerField(null=True, blank=True)
    # Its choice goes to the trip's bag, not to the notes.
    for_bag = models.BooleanField(default=False)
    # The places that the traveller has reported closed; here so that a tap need not ask for them.
    left_out = models.JSONField(default=list, blank=True)
    ranker = models.CharField(max_length=20)
    # A name in the engine's STARTS. In a study, this and the ranker are the arm's.
    initialisation = models.CharField(max_length=20, default=FULL, db_default=FULL)
    arm = models.ForeignKey(Arm, models.SET_NULL, null=True, blank=True, related_name="cases", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    # The outcome, which the turns imply too; it is here so that the case base can be queried.
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    chosen = models.ForeignKey(Place, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.OneToOneField(Note, models.SET_NULL, null=True, blank=True, related_name="case")
    # Only if this case is what put it in the bag.
    bag_item = models.OneToOneField(BagItem, models.SET_NULL, null=True, blank=True, related_name="case")
    # Its last query's `criticised` and `casebase.steps_of`; null while it is open, or with no critique.
    criticised = models.JSONField(null=True, blank=True)
    steps = models.JSONField(null=True, blank=True)
    # It can no longer be undone, and its position is blurred: see `closing`.
    closed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(closed=False), name="cases_to_close"),
            models.Index(fields=["arm", "id"], condition=Q(arm__isnull=False), name="cases_in_studies"),
            models.Index(
                fields=["traveller", "kind", "id"],
                condition=Q(criticised__isnull=False),
                name="own_critiques",
            ),
            models.Index(
                fields=["kind", "area", "id"],
                condition=Q(trip__isnull=False, note__isnull=False),
                name="choices_on_trips",
            ),
        ]

    def __str__(self) -> str:
        return f"Case {self.pk}"

    @property
    def spot(self) -> Spot:
        return Spot(self.lat, self.lon, self.sample)


class Turn(models.Model):
    """A move and the screen that it led to. Only `closing` and `standing` change one that is written."""

    # The unique constraint below is the index.
    case = models.ForeignKey(Case, models.CASCADE, related_name="turns", db_index=False)
    cycle = models.PositiveIntegerField()
    # The cycle whose screen the move was made on: the one before, unless the traveller had gone Back.
    answers = models.PositiveIntegerField()
    # See `moves`.
    move = models.JSONField()
    # How many cards the screen had room for, and the ids of those that it showed.
    k = models.PositiveSmallIntegerField()
    shown = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["case", "cycle"], name="one_turn_per_cycle"),
            models.CheckConstraint(
                condition=models.Q(answers__lt=models.F("cycle")), name="answers_the_past"
            ),
        ]

    def __str__(self) -> str:
        return f"Cycle {self.cycle} of case {self.case_id}"


class Lesson(models.Model):
    """The population's weights for a kind (eq. 10). Only `learning` writes this and the two below."""

    kind = models.ForeignKey(Kind, models.CASCADE, related_name="+", db_index=False)
    sample = models.BooleanField()
    weights = models.JSONField()
    edition = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "sample"], name="one_lesson_per_kind")]

    def __str__(self) -> str:
        return f"Weights for {self.kind_id}"


class Popularity(models.Model):
    place = models.OneToOneField(Place, models.CASCADE, primary_key=True, related_name="+")
    travellers = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Popularity of place {self.pk}"


class StoredTally(models.Model):
    """A `casebase.Tally`, as JSON text."""

    key = models.BigIntegerField(primary_key=True)
    tally = models.TextField()

    def __str__(self) -> str:
        return f"Tally {self.key}"
