"""Which stored list a file is a new version of, told by its rows: file names and ids alike are reused."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson

from recommender.catalogue.models import MergedRecord, Place
from recommender.importers import merging, rows
from recommender.importers.formats import list_ids
from recommender.importers.formats.shapes import metres_between
from recommender.importers.models import KnownList

# By id: the line, the name's key and the position.
Seen = Mapping[str, tuple[int, str, float, float]]

PROBES = 200
SAME_STREET_M = 500
SAME_TOWN_M = 20_000


class _Held(NamedTuple):
    key: str
    lat: float
    lon: float
    edited: list[str]


def _held(scope: str, ids: Iterable[str]) -> dict[str, _Held]:
    prefix = list_ids.prefix(scope)
    return {
        source_id.removeprefix(prefix): _Held(key, lat, lon, edited)
        for source_id, key, lat, lon, edited in rows.outlines([prefix + own for own in ids])
    }


def _spot(key: str, lat: float, lon: float) -> tuple[str, int, int]:
    return key, round(lat * 10_000), round(lon * 10_000)


def _likeness(held: _Held, key: str, lat: float, lon: float) -> str:
    """Whether a row is the same place as its id's holder, a changed one, or another."""
    metres, named = metres_between(lat, lon, held.lat, held.lon), key == held.key
    moved = not {"lat", "lon"}.isdisjoint(held.edited)
    if named and metres <= (SAME_TOWN_M if moved else SAME_STREET_M):
        return "same"
    if metres <= merging.NEAR_M:
        return "same" if "name" in held.edited else "changed"
    return "changed" if metres <= SAME_TOWN_M and (named or (moved and "name" in held.edited)) else "other"


def _ids_in_source(known: KnownList) -> set[str]:
    prefix = list_ids.prefix(known.scope)
    return {
        source_id.removeprefix(prefix)
        for holders in (Place.objects.filter(retired=False), MergedRecord.objects.all())
        for source_id in holders.filter(source_id__startswith=prefix).values_list("source_id", flat=True)
    }


def _ids_hold(known: KnownList, seen: Seen, *, related: bool) -> bool:
    """Whether the file's ids still mean what they meant in that list."""
    held = _held(known.scope, {*seen, *(_ids_in_source(known) if known.source else ())})
    likeness = {own: _likeness(held[own], *seen[own][1:]) for own in held.keys() & seen.keys()}
    counts = Counter(likeness.values())
    if (counts["other"] and not related) or 2 * counts["other"] > counts.total():
        return False
    left = {
        _spot(*one[:3]) for own, one in held.items() if likeness.get(own) != "same" and list_ids.is_own(own)
    }
    return not any(
        _spot(key, lat, lon) in left
        for own, (_, key, lat, lon) in (seen.items() if left else ())
        if likeness.get(own) != "same" and list_ids.is_own(own)
    )


def settle(seen: Seen, file_stem: str, source: str) -> KnownList:
    """The list whose ids the file shares, or a new one, which is not saved yet."""
    mark = list_ids.digest(orjson.dumps([source, seen]).decode())
    probes = list(seen)[:: max(len(seen) // PROBES, 1)]
    lists = KnownList.objects.filter(source__in=("", source)) if source else KnownList.objects.all()
    spots = {_spot(*row[1:]) for row in seen.values()} if lists else set()
    candidates = []
    for known in lists.order_by("scope"):
        related = known.file_stem == file_stem or bool(source and known.source == source)
        held = _held(known.scope, probes)
        counts = Counter(_likeness(one, *seen[own][1:]) for own, one in held.items())
        # Rows that are there under other ids count too.
        listed = sum(_spot(*one[:3]) in spots for one in held.values())
        alike = max(listed, counts["same"] + counts["changed"] * related)
        if alike or (source and known.source == source):
            candidates.append((alike, known.file_stem == file_stem, related, known))
    if not candidates:
        return KnownList(mark, source, file_stem)
    alike, _, related, known = max(candidates, key=lambda candidate: candidate[:3])
    if alike and _ids_hold(known, seen, related=related):
        return KnownList(known.scope, known.source or source, file_stem)
    # Its rows find their places by name and position instead.
    return KnownList(list_ids.next_edition(known.scope, mark), source, file_stem)
