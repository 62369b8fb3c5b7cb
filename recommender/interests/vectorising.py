"""Giving items their lemmas, once, and their vectors, in each edition."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recommender.content.models import ContentRevision, Item, wording
from recommender.engine.interests.terms import terms_of
from recommender.engine.interests.vectors import Vectors
from recommender.interests.editions import BATCH, Loaded, kept_up
from recommender.interests.models import Edition, ItemVector, Terms

SAMPLE = "sample "


class Texts(NamedTuple):
    ids: list[int]
    terms: list[bytes]
    # What the community prior is fitted within: a domain, with its fictional items apart.
    domains: list[str]


def content_revision() -> int:
    return ContentRevision.objects.get().number


def texts(since: int | None = None) -> Iterator[Texts]:
    """In batches by rising id: every item, or those whose wording changed after a content revision."""
    items = Item.objects.all() if since is None else Item.objects.filter(text_revision__gt=since)
    ids = sorted(items.values_list("id", flat=True))
    for start in range(0, len(ids), BATCH):
        batch = Item.objects.filter(pk__in=ids[start : start + BATCH]).order_by("id")
        rows = batch.values_list(
            "id", "domain", "sample", "text_revision", "terms__text_revision", "terms__counts"
        )
        fresh = _tokenise([pk for pk, _domain, _sample, text, read, _terms in rows if text != read])
        yield Texts(
            [pk for pk, *_ in rows],
            [fresh.get(pk) or bytes(terms or b"") for pk, *_, terms in rows],
            [SAMPLE + domain if sample else domain for _pk, domain, sample, *_ in rows],
        )


def _tokenise(ids: list[int]) -> dict[int, bytes]:
    rows = Item.objects.filter(pk__in=ids).values_list("id", "text_revision", "title", "text", "tags")
    read = [
        Terms(item_id=pk, text_revision=revision, counts=terms_of(title, wording("", text, tags)))
        for pk, revision, title, text, tags in rows
    ]
    Terms.objects.bulk_create(
        read, update_conflicts=True, unique_fields=["item"], update_fields=["counts", "text_revision"]
    )
    return {terms.item_id: bytes(terms.counts) for terms in read}


def store_vectors(edition_id: int, item_ids: Sequence[int], vectors: Vectors) -> None:
    """One batch: on SQLite travellers' writes wait for it."""
    pairs = zip(item_ids, vectors.to_bytes(), strict=True)
    ItemVector.objects.bulk_create(
        [ItemVector(edition_id=edition_id, item_id=item, vector=row) for item, row in pairs],
        update_conflicts=True,
        unique_fields=["edition", "item"],
        update_fields=["vector"],
    )


def catch_up(editions: Sequence[Loaded] = ()) -> int:
    """Give vectors to the items that were added or reworded, and count them. It needs no scikit-learn."""
    # Read before the items: one that changes in between is then read again, and never missed.
    revision, count = content_revision(), 0
    for edition in editions or kept_up():
        if edition.revision < revision:
            for batch in texts(edition.revision):
                store_vectors(
                    edition.id, batch.ids, edition.space.vectors(batch.terms, batch.domains, batch.ids)
                )
                count += len(batch.ids)
            Edition.objects.filter(pk=edition.id, revision__lt=revision).update(revision=revision)
    return count
