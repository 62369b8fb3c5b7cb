from datetime import timedelta

from django.db import models, transaction
from django.utils import timezone

from recommender.catalogue.models import Place
from recommender.travellers.models import Traveller

SAME_VISIT = timedelta(hours=1)


class Note(models.Model):
    """A place that a traveller chose to go to."""

    traveller = models.ForeignKey(Traveller, models.CASCADE, related_name="notes")
    place = models.ForeignKey(Place, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Note {self.pk}"


@transaction.atomic
def save_note(traveller: Traveller, place: Place) -> Note:
    """Note a place that was looked up by name. A double tap or a retry gives the same note."""
    # Locks the traveller, so that two taps in two workers take turns.
    Traveller.objects.select_for_update().get(pk=traveller.pk)
    recent = traveller.notes.filter(place=place, created_at__gte=timezone.now() - SAME_VISIT)
    return recent.last() or traveller.notes.create(place=place)
