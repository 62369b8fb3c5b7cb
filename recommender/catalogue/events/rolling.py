"""Keeping repeats worked out ahead as time passes."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from recommender.catalogue import sample
from recommender.catalogue.events.repeats import BadTimes, Run, dates_of
from recommender.catalogue.models import Place, Revision, publish

BATCH = 100


def roll_forward() -> str:
    """The nightly job. Dates that an operator has edited stay as they are."""
    if sample.exists():
        sample.build()
    now, count = timezone.now(), 0
    repeating = Place.objects.events().filter(retired=False, footprint__has_key="runs")
    ids = list(repeating.order_by("cell").values_list("id", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = repeating.filter(id__in=ids[start : start + BATCH])
        rolled = {}
        for place, footprint, zone in batch.values_list("id", "footprint", "zone"):
            with suppress(BadTimes):
                rolled[place] = footprint, dates_of(map(Run.restore, footprint["runs"]), zone, now)
        with transaction.atomic():
            # Read again under the lock, since an import or an operator may have been quicker.
            Revision.objects.select_for_update().get()
            cells = set()
            for event in batch.filter(id__in=rolled).only("footprint", "dates", "edited", "cell"):
                footprint, dates = rolled[event.pk]
                if footprint == event.footprint and dates != event.dates and "dates" not in event.edited:
                    count += Place.objects.filter(pk=event.pk).update(dates=dates)
                    cells.add(event.cell)
            if cells:
                publish(cells)
    return f"Events with new dates: {count}"
