"""Notes, bags and trips teach too, so a change to any has its traveller's model refitted."""

from typing import Any

from django.db.models import signals

from recommender.plans.models import BagItem, Note, Trip
from recommender.travellers.models import Traveller, relearn


def connect() -> None:
    for model in (Note, BagItem, Trip):
        signals.post_save.connect(_changed, sender=model)
        signals.post_delete.connect(_changed, sender=model)


def _changed(instance: Note | BagItem | Trip, origin: Any = None, **_signal: Any) -> None:
    # What goes with its traveller or its trip need not speak for itself.
    if origin is instance or not isinstance(origin, Traveller | Trip):
        relearn(instance.traveller_id)
