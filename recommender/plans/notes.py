"""The travel notes, and the question "How was it?" that follows a choice."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from recommender.catalogue import geography
from recommender.catalogue.events.dates import next_date
from recommender.catalogue.listings import minute_of, moment_of
from recommender.catalogue.models import Place, in_spans
from recommender.plans.current import REACH_M
from recommender.plans.models import BagItem, Note, Trip, take_turn
from recommender.prepared import Prepared
from recommender.travellers.models import Traveller, relearn

SAME_VISIT = timedelta(hours=1)
LATEST_FIRST = ("-visit_at", "-id")
# Sooner than this after the time chosen for, the traveller may not have been, so asking does not count.
TIME_TO_GO = timedelta(minutes=30)
# The start page loads twice as the position arrives, and again on Back: all of that is one asking.
ONE_ASKING = timedelta(minutes=10)
FORGOTTEN = timedelta(days=14)


@transaction.atomic
def save_note(
    traveller: Traveller, place: Place, visit_at: datetime | None = None, *, ask: bool = True
) -> Note:
    """Note a place that was looked up by name. A double tap or a retry gives the same note."""
    take_turn(traveller.pk)
    now = timezone.now()
    when = visit_at or now
    if date := next_date(place.dates or (), minute_of(when)):
        when = max(when, moment_of(date.start))
    same = traveller.notes.filter(place=place, visit_at__range=(when - SAME_VISIT, when + SAME_VISIT))
    return same.last() or traveller.notes.create(place=place, visit_at=when, asked_until=None if ask else now)


def notes_on(trip: Trip) -> QuerySet[Note]:
    """Those within the trip's dates and reach, even if the plan was made afterwards."""
    first, end = moment_of(trip.minutes.start), moment_of(trip.minutes.stop)
    around = in_spans(geography.cell_spans(trip.lat, trip.lon, REACH_M, sample=trip.sample), "place__cell")
    during = Note.objects.filter(traveller=trip.traveller_id, visit_at__gte=first, visit_at__lt=end)
    return during.filter(around).order_by(*LATEST_FIRST)


def amend(kept: BagItem | Note, **changes: Any) -> None:
    """Change some fields of a note or bag item, leaving the others as another tab may have set them."""
    for name, value in changes.items():
        setattr(kept, name, kept._meta.get_field(name).clean(value, kept))  # type: ignore[union-attr]
    type(kept)._default_manager.filter(pk=kept.pk).update(**{name: getattr(kept, name) for name in changes})
    if "rating" in changes:
        relearn(kept.traveller_id)


class Question(NamedTuple):
    note: int
    visit_at: datetime
    rating: int | None
    asked_until: datetime | None
    name: str
    names: dict[str, str]
    zone: str
    cell: int


_OF_PLACE = ("name", "names", "zone", "cell")
_latest = Prepared(
    lambda token_hash: (
        Note.objects.filter(traveller__token_hash=token_hash)
        .order_by("-id")
        .values_list("id", "visit_at", "rating", "asked_until", *(f"place__{name}" for name in _OF_PLACE))[
            :10
        ]
    ),
    str,
)


def ask(token_hash: str, *, sample: bool) -> Question | None:
    """The choice to ask about on this visit: only ever the latest, and on one visit that counts."""
    now = timezone.now()
    latest = map(Question._make, _latest(token_hash))
    past = [
        note for note in latest if note.visit_at <= now and (note.cell >= geography.SAMPLE_GRID) == sample
    ]
    last = max(past, key=lambda note: note.visit_at, default=None)
    if not last or last.rating or now - last.visit_at > FORGOTTEN:
        return None
    if last.asked_until:
        return last if now < last.asked_until else None
    if now - last.visit_at >= TIME_TO_GO:
        Note.objects.filter(pk=last.note, asked_until=None).update(asked_until=now + ONE_ASKING)
    return last


def stop_asking(note: Note) -> None:
    amend(note, asked_until=timezone.now())
