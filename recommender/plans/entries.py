"""Notes and bag items beside their places, for pages, the API and exports alike."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar
from zoneinfo import ZoneInfo

from recommender.catalogue.listings import Listing, listings_by_id
from recommender.catalogue.models import Place
from recommender.catalogue.schema import Schema
from recommender.plans.models import BagItem, Note

K = TypeVar("K", BagItem, Note)


@dataclass(frozen=True)
class Entry(Generic[K]):
    kept: K
    place: Listing
    # Hidden or retired since, so that its hours mean nothing.
    gone: bool

    @property
    def moment(self) -> datetime | None:
        """On the clocks at the place. None for a bag item with no time."""
        kept, zone = self.kept, ZoneInfo(self.place.zone)
        if isinstance(kept, Note):
            return kept.visit_at.astimezone(zone).replace(second=0, microsecond=0)
        return datetime.combine(kept.day, kept.time, zone) if kept.day and kept.time else None


def entries(kept: Iterable[K], schema: Schema) -> list[Entry[K]]:
    """In two queries, however many there are."""
    rows = list(kept)
    listings = listings_by_id({row.place_id for row in rows}, schema, unlisted=True)
    listed = set(Place.objects.listed().filter(pk__in=listings).values_list("id", flat=True))
    return [Entry(row, listings[row.place_id], row.place_id not in listed) for row in rows]
