"""The one way in which items are written."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from recommender.content import identity, rows
from recommender.content.identity import Listed
from recommender.content.models import (
    ContentRevision,
    Domain,
    Item,
    ItemQuerySet,
    Source,
    next_revision,
    wording,
)
from recommender.content.records import ItemRecord
from recommender.content.rows import Held

# One transaction, short enough that a traveller's tap hardly waits for it.
BATCH = 450
# How long something with no stated end is taken to last.
UNSTATED_LENGTH = timedelta(hours=2)


@dataclass
class Counts:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    merged: int = 0


@dataclass(frozen=True)
class Listing:
    """Where some records come from. Ids mean something within one `origin`."""

    domain: Domain
    origin: str
    via: Source | None = None
    sample: bool = False


@dataclass
class _Plan:
    """For one batch. It holds for as long as the content revision stays."""

    revision: int
    outcomes: Counter[str] = field(default_factory=Counter)
    found: list[int] = field(default_factory=list)
    written: list[Held] = field(default_factory=list)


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
            self._add(fresh[start : start + BATCH], listing)
            if progress:
                progress(min(start + BATCH, len(fresh)))

    def _add(self, batch: list[Listed], listing: Listing) -> None:
        # Planned with no lock held, which is when travellers' writes get their turn on SQLite.
        plan = self._plan(batch, listing)
        if not self.dry_run:
            with transaction.atomic():
                if ContentRevision.objects.select_for_update().get().number != plan.revision:
                    plan = self._plan(batch, listing)
                Item.objects.filter(id__in=plan.found).update(listed_at=self.now)
                if plan.written:
                    rows.write(plan.written, revision := next_revision(), self.now)
                    self.listed.update(Item.objects.filter(revision=revision).values_list("id", flat=True))
        self.listed.update(plan.found)
        for outcome, count in plan.outcomes.items():
            setattr(self.counts, outcome, getattr(self.counts, outcome) + count)

    def _plan(self, batch: list[Listed], listing: Listing) -> _Plan:
        plan = _Plan(ContentRevision.objects.get().number)
        via_id = listing.via.pk if listing.via else None
        for one, held in zip(batch, _matched(batch, listing, self.listed), strict=True):
            record = one.record._replace(expires_at=self._expiry(one.record, listing.domain, held))
            item = Held(
                record, listing.domain.slug, listing.sample, one.key, listing.origin, via_id, self.now
            )
            if held is None:
                outcome = "created"
            elif via_id and held.via_id not in (None, via_id) and held.origin != listing.origin:
                # Two sources that carry one story would otherwise rewrite it in turns.
                outcome = "merged"
                item = held._replace(record=held.record._replace(expires_at=record.expires_at))
            else:
                outcome = "unchanged" if record[:-1] == held.record[:-1] else "updated"
                item = item._replace(
                    id=held.id,
                    via_id=via_id or held.via_id,
                    first_seen=held.first_seen,
                    text_revision=held.text_revision if _words(record) == _words(held.record) else 0,
                )
            plan.outcomes[outcome] += 1
            plan.found += [held.id] if held else []
            plan.written += [item] if item != held else []
        return plan

    def _expiry(self, record: ItemRecord, domain: Domain, held: Held | None) -> datetime | None:
        if end := record.expires_at or record.ends_at:
            return end
        if record.starts_at:
            return record.starts_at + UNSTATED_LENGTH
        if not domain.keep_days:
            return None
        due, stored = self.now + timedelta(days=domain.keep_days), held.record.expires_at if held else None
        return stored if stored and _soonest_expiry(due, self.now) <= stored <= due else due


def _words(record: ItemRecord) -> str:
    return wording(record.title, record.text, record.tags)


def _soonest_expiry(due: datetime, now: datetime) -> datetime:
    """Moving an expiry at every refresh would make workers reload the item, so it may lag by a quarter."""
    return due - (due - now) / 4


def _matched(batch: list[Listed], listing: Listing, listed: set[int]) -> list[Held | None]:
    """The stored item of each record, by the surest evidence first. No item is taken twice."""
    found: list[Held | None] = [None] * len(batch)
    taken: set[int] = set()

    def pair(index: Mapping[Any, list[Held]], by: str, same: Callable[[Listed, Held], bool]) -> None:
        for number, one in enumerate(batch):
            for held in () if found[number] else index.get(getattr(one, by), ()):
                if held.id not in taken and held.id not in listed and same(one, held):
                    found[number] = held
                    taken.add(held.id)
                    break

    keys = {one.exact for one in batch} | {one.link for one in batch if one.link}
    by_key = rows.held_by("key", keys, listing.domain.slug, listing.sample)
    pair(by_key, "link", lambda one, held: identity.exact_key(held.record) == one.exact)
    pair(by_key, "exact", lambda _one, _held: True)
    pair(by_key, "link", lambda one, held: identity.same_by_link(one.record, held.record))
    ids = {one.source_id for one, held in zip(batch, found, strict=True) if not held} - {""}
    pair(
        rows.held_by("source_id", ids, listing.domain.slug, listing.sample),
        "source_id",
        lambda one, held: identity.same_by_id(
            one.record, held.record, same_origin=held.origin == listing.origin
        ),
    )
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
