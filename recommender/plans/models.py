from django.db import models
from django.utils import timezone

from recommender.catalogue.models import Place
from recommender.travellers.models import Traveller


class Note(models.Model):
    """A place that a traveller chose to go to."""

    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="notes")
    place = models.ForeignKey(Place, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Note {self.pk}"
