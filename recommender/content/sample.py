"""The sample town's fictional news, TV and sites, dated afresh whenever they are looked at."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib.resources import files

from django.db import transaction

from recommender.content.models import NEWS, TV, Domain, Item, next_revision
from recommender.content.records import ItemRecord
from recommender.content.storing import Listing, Store

ORIGIN = "sample"
# Programmes last an hour, and every other channel changes on the half hour.
STEP, SLOT = timedelta(minutes=30), timedelta(hours=1)
BETWEEN_STORIES = timedelta(minutes=25)


def _records(at: datetime) -> Iterator[tuple[str, ItemRecord]]:
    lines = files(__package__).joinpath("sample_items.txt").read_text("utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    programmes = Counter(outlet for domain, outlet, *_ in rows if domain == TV)
    before: Counter[str] = Counter()
    for number, (domain, outlet, title, text) in enumerate(rows, 1):
        record = ItemRecord(f"sample/{number}", title, text, outlet=outlet)
        if domain == TV:
            # Each channel shows its programmes round and round, and each is listed at its next showing.
            shift = STEP * (list(programmes).index(outlet) % 2)
            slot, into = divmod(timedelta(seconds=at.timestamp()) - shift, SLOT)
            start = at - into + SLOT * ((before[outlet] - slot) % programmes[outlet])
            record = record._replace(starts_at=start, ends_at=start + SLOT)
            before[outlet] += 1
        elif domain == NEWS:
            record = record._replace(published_at=at - BETWEEN_STORIES * before[NEWS])
            before[NEWS] += 1
        yield domain, record


def ensure(now: datetime) -> None:
    """Make the items, or bring their times up to the present. Most calls cost one small query."""
    at = now - timedelta(seconds=now.timestamp()) % STEP
    items = Item.objects.filter(sample=True, origin=ORIGIN)
    if items.filter(listed_at=at).exists():
        return
    with transaction.atomic():
        revision = next_revision()
        records = list(_records(at))
        if not items.exists():
            for domain in Domain.objects.all():
                listed = [record for slug, record in records if slug == domain.slug]
                Store(now=at).add(listed, Listing(domain, ORIGIN, sample=True))
            revision = next_revision()
        stored = {item.source_id: item for item in items}
        for _, record in records:
            if item := stored.get(record.source_id):
                item.published_at, item.ranked_at = record.published_at, record.published_at or at
                item.starts_at, item.ends_at = record.starts_at, record.ends_at
                item.expires_at, item.listed_at, item.revision = record.ends_at, at, revision
        times = ["published_at", "ranked_at", "starts_at", "ends_at", "expires_at", "listed_at", "revision"]
        Item.objects.bulk_create(
            stored.values(), update_conflicts=True, unique_fields=["id"], update_fields=times
        )
