"""Retiring what a named source no longer lists."""

from collections.abc import Callable, Iterator
from functools import partial

from recommender.catalogue.models import MergedRecord, Place
from recommender.importers import rows
from recommender.importers.changes import carry_out
from recommender.importers.formats.records import Record
from recommender.importers.matching import Group


def retire(source: str, kind: str | None, listed: Callable[[str], bool], *, dry_run: bool) -> int:
    """Take unlisted records from their places, and retire the places left with none. Returns how many."""

    def stays(part: Record) -> bool:
        return part.source != source or bool(kind and kind not in part.kinds) or listed(part.source_id)

    def plan(ids: list[int]) -> Iterator[Group]:
        for stored in rows.stored_places(ids):
            parts = Group.of(stored).parts
            if not stored.retired and (left := list(filter(stays, parts))) != parts:
                yield Group(left, stored)

    holders = (
        Place.objects.filter(source=source, retired=False).values_list("id", "source_id"),
        MergedRecord.objects.filter(source=source, place__retired=False).values_list("place_id", "source_id"),
    )
    doubtful = {place for query in holders for place, source_id in query.iterator() if not listed(source_id)}
    return sum(
        carry_out(partial(plan, ids), dry_run=dry_run).outcomes["retired"]
        for ids in rows.chunks(sorted(doubtful))
    )
