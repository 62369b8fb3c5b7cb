"""The one way in which items are written."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from recommender.catalogue import names
from recommender.content import identity
from recommender.content.identity import Listed
from recommender.content.models import ContentRevision, Domain, Item, ItemQuerySet, Source, next_revision
from recommender.content.records import ItemRecord

# One transaction, short enough that a traveller's tap hardly waits for it.
BATCH = 450
# How long something with no stated end is taken to last.
UNSTATED_LENGTH = timedelta(hours=2)

_STATE = ("id", "key", "origin", "via_id", "first_seen", "text_revision")
_REWRITTEN = [*ItemRecord._fields, "key", "origin", "via", "search", "ranked_at", "listed_at"]


@dataclass
class Counts:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    merged: int = 0


class Held(NamedTuple):
    """A stored item."""

    record: ItemRecord
    id: int
    key: int
    origin: str
    via_id: int | None
    first_seen: datetime
    text_revision: int


@dataclass(frozen=True)
class Listing:
    """Where some records come from. Ids mean something within one `origin`."""

    domain: Domain
    origin: str
    via: Source | None = None
    sample: bool = False

    @property
    def items(self) -> ItemQuerySet:
        return Item.objects.filter(domain=self.domain, origin=self.origin, sample=self.sample)


class Store:
    """One import, of one list or several. An item that an earlier list gave counts as merged."""

    def __init__(self, *, dry_run: bool = False, now: datetime | None = None) -> None:
        self.counts = Counts()
        self.dry_run = dry_run
        self.now = now or timezone.now()
        # The ids of the items that the lists have named.
        self.listed: set[int] = set()
        self._earlier: set[tuple[str, int]] = set()

    def add(
        self, records: Iterable[ItemRecord], listing: Listing, progress: Callable[[int], None] | None = None
    ) -> None:
        cleaned = [record.cleaned() for record in records]
        slug = listing.domain.slug
        fresh = [
            one
            for one in identity.distinct(cleaned)
            if self._earlier.isdisjoint([(slug, one.key), (slug, one.exact)])
        ]
        self._earlier.update((slug, key) for one in fresh for key in (one.key, one.exact))
        self.counts.merged += len(cleaned) - len(fresh)
        for start in range(0, len(fresh), BATCH):
            with transaction.atomic():
                # An import of the same list waits here, and then finds these items stored.
                ContentRevision.objects.select_for_update().get()
                self._write(_matched(fresh[start : start + BATCH], listing, self.listed), listing)
            if progress:
                progress(min(start + BATCH, len(fresh)))

    def _write(self, pairs: list[tuple[Listed, Held | None]], listing: Listing) -> None:
        new, changed, relisted = [], [], []
        for one, held in pairs:
            if held is None:
                self.counts.created += 1
                new.append(self._item(one, listing, None))
                continue
            expiry = self._expiry(one.record, listing.domain)
            via_id = listing.via and listing.via.pk
            if held.via_id not in (None, via_id) and held.origin != listing.origin and via_id:
                # Two sources that carry one story would otherwise rewrite it in turns.
                self.counts.merged += 1
                same, owned = True, True
                one = Listed(held.record._replace(expires_at=None), held.key, None, "")
            else:
                same = one.record[:-1] == held.record[:-1]
                owned = (held.key, held.origin, held.via_id) == (
                    one.key,
                    listing.origin,
                    via_id or held.via_id,
                )
                self.counts.unchanged += same
                self.counts.updated += not same
            if same and owned and self._near(held.record.expires_at, expiry, one.record):
                relisted.append(held.id)
            else:
                changed.append((self._item(one, listing, held), held))
        if self.dry_run:
            return
        Item.objects.filter(id__in=relisted).update(listed_at=self.now)
        if not (new or changed):
            return
        revision = next_revision()
        for item in new:
            item.revision = item.text_revision = revision
        for item, held in changed:
            reworded = (item.title, item.text, item.tags) != (
                held.record.title,
                held.record.text,
                held.record.tags,
            )
            item.revision, item.text_revision = revision, revision if reworded else held.text_revision
        self.listed.update(item.pk for item in Item.objects.bulk_create(new))
        Item.objects.bulk_create(
            [item for item, _ in changed],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=[*_REWRITTEN, "revision", "text_revision"],
        )

    def _expiry(self, record: ItemRecord, domain: Domain) -> datetime | None:
        if end := record.expires_at or record.ends_at:
            return end
        if record.starts_at:
            return record.starts_at + UNSTATED_LENGTH
        return self.now + timedelta(days=domain.keep_days) if domain.keep_days else None

    def _near(self, stored: datetime | None, due: datetime | None, record: ItemRecord) -> bool:
        """Whether a stored expiry will do."""
        if stored is None or due is None or record.expires_at or record.ends_at or record.starts_at:
            return stored == due
        return _soonest_expiry(due, self.now) <= stored <= due

    def _item(self, one: Listed, listing: Listing, held: Held | None) -> Item:
        record = one.record._replace(expires_at=self._expiry(one.record, listing.domain))
        first_seen = held.first_seen if held else self.now
        return Item(
            **record._asdict(),
            id=held and held.id,
            domain_id=listing.domain.slug,
            origin=listing.origin,
            via_id=listing.via.pk if listing.via else held and held.via_id,
            sample=listing.sample,
            key=one.key,
            search=names.search_text([record.title, record.outlet, record.tags]),
            first_seen=first_seen,
            ranked_at=min(record.published_at or first_seen, first_seen),
            listed_at=self.now,
        )


def _soonest_expiry(due: datetime, now: datetime) -> datetime:
    """Moving an expiry at every refresh would make workers reload the item, so it may lag by a quarter."""
    return due - (due - now) / 4


def _matched(batch: list[Listed], listing: Listing, taken: set[int]) -> list[tuple[Listed, Held | None]]:
    """Pair records with stored items, the surest evidence first. No item is taken twice."""
    keys = {one.exact for one in batch} | {one.link for one in batch if one.link}
    by_key = _held(listing, "key", keys)
    found: dict[int, Held] = {}

    def pair(candidates: Callable[[Listed], Iterator[Held]]) -> None:
        for number, one in enumerate(batch):
            if number not in found and (
                held := next((c for c in candidates(one) if c.id not in taken), None)
            ):
                found[number] = held
                taken.add(held.id)

    pair(lambda one: (c for c in by_key[one.link] if identity.exact_key(c.record) == one.exact))
    pair(lambda one: iter(by_key[one.exact]))
    pair(lambda one: (c for c in by_key[one.link] if identity.same_by_link(one.record, c.record)))
    ids = {one.source_id for number, one in enumerate(batch) if number not in found} - {""}
    by_id = _held(listing, "source_id", ids)
    pair(
        lambda one: (
            c
            for c in by_id[one.source_id]
            if identity.same_by_id(one.record, c.record, same_origin=c.origin == listing.origin)
        )
    )
    return [(one, found.get(number)) for number, one in enumerate(batch)]


def _held(listing: Listing, field: str, values: set[Any]) -> defaultdict[Any, list[Held]]:
    """Stored items by the value of a field, newest first."""
    # The domain is checked here, since SQLite would take its index over the better one.
    rows = Item.objects.filter(Q((f"{field}__in", values))).order_by("-id")
    found = defaultdict(list)
    for value, domain, sample, *row in rows.values_list(
        field, "domain", "sample", *_STATE, *ItemRecord._fields
    ):
        if (domain, sample) == (listing.domain.slug, listing.sample):
            found[value].append(Held(ItemRecord(*row[len(_STATE) :]), *row[: len(_STATE)]))
    return found


def store(
    records: Iterable[ItemRecord],
    *,
    domain: str,
    origin: str,
    via: Source | None = None,
    sample: bool = False,
) -> Counts:
    """Add and update items. Workers notice the new revision and read their words."""
    run = Store()
    run.add(records, Listing(Domain.objects.get(slug=domain), origin, via, sample))
    return run.counts


def withdraw(items: ItemQuerySet) -> int:
    """Let items expire now. Storing one again brings it back."""
    now = timezone.now()
    live = items.filter(Q(expires_at=None) | Q(expires_at__gt=now))
    return live.publish(expires_at=now) if live.exists() else 0


def relist(items: ItemQuerySet, now: datetime) -> None:
    """Note that a source still lists these items, unchanged."""
    for slug, days in Domain.objects.values_list("slug", "keep_days"):
        if days:
            due = now + timedelta(days=days)
            ageing = items.filter(domain=slug, starts_at=None, expires_at__lt=_soonest_expiry(due, now))
            if ageing.exists():
                ageing.publish(expires_at=due)
    items.update(listed_at=now)
