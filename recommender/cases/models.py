from django.db import models
from django.utils import timezone

from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Kind, Place
from recommender.plans.models import Note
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
    ranker = models.CharField(max_length=20)
    created_at = models.DateTimeField(default=timezone.now)

    # The outcome, which the turns imply too; it is here so that the case base can be queried.
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    chosen = models.ForeignKey(Place, models.PROTECT, null=True, blank=True, related_name="+")
    note = models.OneToOneField(Note, models.SET_NULL, null=True, blank=True, related_name="case")

    def __str__(self) -> str:
        return f"Case {self.pk}"

    @property
    def spot(self) -> Spot:
        return Spot(self.lat, self.lon, self.sample)


class Turn(models.Model):
    """A move and the screen that it led to. Turns are only ever appended."""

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
