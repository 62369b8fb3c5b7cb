"""Events as feed items: one for each event or series that is not over, standing for its next date."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q
from django.utils import timezone

from recommender.catalogue import names
from recommender.catalogue.builtin import TOPIC
from recommender.catalogue.cells import series_of
from recommender.catalogue.events.dates import Date, Shape, next_date
from recommender.catalogue.listings import Listing, minute_of, moment_of, read_listings
from recommender.catalogue.models import Place
from recommender.catalogue.schema import current_version, load_schema
from recommender.content import storing
from recommender.content.models import EVENT, GRACE, Domain, Item
from recommender.content.records import ItemRecord

ORIGIN = "events/"
# For more changed cells than this, all are gone through.
MOST_CELLS = 500


def _record(event: Listing, date: Date) -> ItemRecord:
    return ItemRecord(
        source_id=names.public_id(event.source_id) or str(event.id),
        title=event.name,
        text=event.features.get("description", ""),
        url=event.website,
        outlet=event.address.partition(",")[0],
        tags=", ".join(event.features.get(TOPIC, ())).replace("_", " "),
        starts_at=moment_of(date.start),
        ends_at=None if date.shape == Shape.OPEN_ENDED else moment_of(date.end),
        place_id=event.id,
        expires_at=moment_of(date.end),
    )


def _origin(event: Listing) -> str:
    """Ids mean something within one list."""
    return ORIGIN + "".join(event.source_id.split("/")[1:2]).partition("@")[0]


def show_in_feed(cells: Collection[int] | None = None) -> str:
    """Bring the items in line with the events of some map cells, or of all. Also the hourly job."""
    now = timezone.now()
    events, items = (
        Place.objects.events().filter(hidden=False),
        Item.objects.filter(origin__startswith=ORIGIN),
    )
    if cells is not None and len(cells) <= MOST_CELLS:
        events, items = events.filter(cell__in=cells), items.filter(place__cell__in=cells)
    listings = read_listings(events.order_by("id"), load_schema(current_version().schema))
    series = {event.id: series_of(event) for event in listings}
    retired = set(events.filter(retired=True).values_list("id", flat=True))
    soonest: dict[int, tuple[Date, Listing]] = {}
    for event in listings:
        date = None if event.id in retired else next_date(event.dates or (), minute_of(now))
        if date and date < soonest.setdefault(series[event.id], (date, event))[0]:
            soonest[series[event.id]] = date, event

    # A series keeps its item, and with it what travellers have said of it, when its next repeat is up.
    items = items.filter(domain=EVENT)
    for item, place in list(items.values_list("id", "place")):
        if (following := soonest.get(series.get(place, 0))) and following[1].id != place:
            date, event = following
            Item.objects.filter(id=item).update(
                source_id=_record(event, date).source_id, origin=_origin(event)
            )
    lists = defaultdict(list)
    for date, event in soonest.values():
        lists[_origin(event), event.sample].append(_record(event, date))
    run, domain = storing.Store(now=now), Domain.objects.get(slug=EVENT)
    for (origin, sample), records in lists.items():
        run.add(records, storing.Listing(domain, origin, sample=sample))
    current = {event.id for _date, event in soonest.values()}
    live = items.filter(Q(expires_at__gt=now) | Q(listed_at__gte=now - GRACE))
    stale = [
        item
        for item, place, listed_at in live.values_list("id", "place", "listed_at")
        if place not in current or listed_at < now
    ]
    for start in range(0, len(stale), storing.BATCH):
        # They were never news, so they need no days of grace against coming back as new.
        Item.objects.filter(id__in=stale[start : start + storing.BATCH]).publish(
            expires_at=now, listed_at=now - 2 * GRACE
        )
    return f"Events in the feed: {len(soonest)}"
