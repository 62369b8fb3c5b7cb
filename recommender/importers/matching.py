"""Finding the place, stored or new, that each incoming record belongs to."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q

from recommender.catalogue import geography
from recommender.catalogue.models import Place
from recommender.importers import merging, rows
from recommender.importers.formats import list_ids
from recommender.importers.formats.records import Record, Signpost
from recommender.importers.formats.shapes import metres_between
from recommender.importers.models import KnownList
from recommender.importers.namesakes import Namesakes, filed_under, loosely, sought_under

_CONTACTS = ("hours", "address", "phone", "website")


@dataclass(slots=True)
class Group:
    """The records that make one place, the one that gives it its id first."""

    parts: list[Record]
    stored: rows.Stored | None = None
    # The records of this batch among the parts, by id.
    arrived: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, stored: rows.Stored) -> "Group":
        return cls(list(stored.parts) or [stored.record], stored)


def cells_around(points: Iterable[Record | Signpost], metres: float) -> set[int]:
    """Cells that hold everything within so many metres of the points."""
    boxes: dict[tuple[float, float], list[Record | Signpost]] = defaultdict(list)
    side = 1 / geography.CELLS_PER_DEGREE
    for point in points:
        boxes[point.lat // side, point.lon // side].append(point)
    cells: set[int] = set()
    for box in boxes.values():
        lats, lons = [point.lat for point in box], [point.lon for point in box]
        lat, lon = (min(lats) + max(lats)) / 2, (min(lons) + max(lons)) / 2
        radius = metres + metres_between(lat, lon, max(lats), max(lons))
        for first, last in geography.cell_spans(lat, lon, radius):
            cells.update(range(first, last + 1))
    return cells


def _refresh(old: Record, new: Record, stated: Collection[str], retired: bool) -> Record:
    """A record's new version, with what the file that it came in cannot speak for."""
    if old == new:
        return new
    scope = list_ids.scope_of(new.source_id)
    kept = {name: value for name, value in old.features.items() if scope + name not in stated}
    if scope:
        unstated: dict[str, Any] = {
            name: getattr(old, name) for name in _CONTACTS if scope + name not in stated
        }
        lacks = {name: words for name, words in old.lacks.items() if scope + name not in stated}
        new = new._replace(**unstated, lacks=lacks | new.lacks)
        if "guessed" in new.footprint and "guessed" not in old.footprint:
            footprint = {
                name: mark for name, mark in new.footprint.items() if name not in ("guessed", "bands")
            }
            new = merging.priced_as(old.kinds, new)._replace(kinds=old.kinds, footprint=footprint)
    # Overlapping sources would otherwise take the place from each other at every import.
    source = (new.source or old.source) if retired else (old.source or new.source)
    new = new._replace(features=kept | new.features, source=source)
    if "cut" in new.footprint and "reach_m" in old.footprint:
        # Each extract cuts an outline differently.
        marks = {name: value for name, value in new.footprint.items() if name != "cut"}
        shape = {name: old.footprint[name] for name in ("reach_m", "cut") if name in old.footprint}
        new = new._replace(lat=old.lat, lon=old.lon, footprint=marks | shape)
    return new


def _names(record: Record) -> list[str]:
    return [record.name, *record.names.values()]


def _within_reach(places: Iterable[tuple[rows.Placed, list[str]]], records: Namesakes[Record]) -> set[int]:
    found = set()
    for place, keys in places:
        # A merged place may be known by any of its records' positions, so it gets the benefit of the doubt.
        slack = merging.NEAR_SIGHT_M + 2 * min(place.footprint.get("reach_m", 0), merging.MAX_REACH_M)
        if any(
            metres_between(place.lat, place.lon, record.lat, record.lon) <= slack + merging.radius_m(record)
            for record in records.near(keys, place.lat, slack)
        ):
            found.add(place.id)
    return found


def _namesakes(records: Sequence[Record], aliases: Sequence[list[str]], cells: set[int]) -> set[int]:
    """Stored places that may be the same as one of the records."""
    if not (places := list(rows.places_named(cells, {own[0] for own in aliases}))):
        return set()
    seeking = Namesakes[Record]()
    for record, own in zip(records, aliases, strict=True):
        seeking.add(sought_under(record.source_id, own), record.lat, merging.radius_m(record), record)
    found = _within_reach(((place, filed_under(place.source_id, place.names)) for place in places), seeking)
    return found | {place.id for place in places if "wikidata" in place.footprint}


def _counterparts(records: Sequence[Record], cells: set[int]) -> set[int]:
    """Places on the map that rows may describe, and places from lists that objects may."""
    sorts = {list_ids.is_row(record.source_id) for record in records}
    if True not in sorts and not KnownList.objects.exists():
        return set()
    if not (places := [place for row in sorts for place in rows.places_in(cells, from_lists=not row)]):
        return set()
    seeking = Namesakes[Record]()
    for record in records:
        keys = loosely(record.source_id, _names(record), sought=True)
        seeking.add(keys, record.lat, merging.radius_m(record), record)
    return _within_reach(((one, loosely(one.source_id, one.names, sought=False)) for one in places), seeking)


def _one_list_alone(records: Sequence[Record], cells: set[int], unwritten: Iterable[Group]) -> bool:
    """Rows of one list with ids of their own never merge, so with nothing else near, none is compared."""
    if not (scope := list_ids.scope_of(records[0].source_id)):
        return False
    prefix = list_ids.prefix(scope)
    ids = [record.source_id for record in (*records, *(group.parts[0] for group in unwritten))]
    others = Place.objects.venues().filter(
        ~Q(source_id__startswith=prefix) | Q(source_id__startswith=prefix + list_ids.MADE_UP)
    )
    return all(one.startswith(prefix) and one[len(prefix)] != list_ids.MADE_UP for one in ids) and not any(
        others.filter(nearby).exists() for nearby in rows.in_cells(cells)
    )


def _apply_known(groups: Iterable[Group], incoming: dict[str, Record], stated: Collection[str]) -> None:
    """Move records from `incoming` to the places that hold their ids, unless they have left those."""
    for group in groups:
        assert group.stored
        fresh, as_before = {}, set()
        for index, old in enumerate(group.parts):
            if new := incoming.pop(old.source_id, None):
                fresh[old.source_id] = new
                group.parts[index] = _refresh(old, new, stated, group.stored.retired)
                if list_ids.is_row(new.source_id) and (new.name, new.lat, new.lon) == (
                    old.name,
                    old.lat,
                    old.lon,
                ):
                    # A new price is no reason to leave a place that has been renamed on the map.
                    as_before.add(new.source_id)
        if len(group.parts) > 1 and group.parts != group.stored.parts:
            for part in group.parts[1:]:
                others = [other for other in group.parts if other is not part]
                if part.source_id in fresh.keys() - as_before and not merging.belongs(part, others):
                    group.parts = others
                    incoming[part.source_id] = fresh.pop(part.source_id)
        group.arrived = list(fresh)


def match(records: Sequence[Record], stated: Collection[str], unwritten: Sequence[Group] = ()) -> list[Group]:
    """Sort records into places, and return those that got or lost any.

    stated: the features that the files speak for; a place keeps its others. A list's own, and its fields,
    have its scope before them.
    unwritten: new places of earlier batches that are not in the database, because this is a dry run.
    """
    incoming = {record.source_id: record for record in records}
    known = set(rows.place_ids(list(incoming)).values())
    groups = [Group.of(stored) for stored in rows.stored_places(known)]
    _apply_known(groups, incoming, stated)
    if not incoming:
        return groups

    # Points before outlines: a point marks the door, and its tags are usually the fresher.
    strangers = sorted(
        incoming.values(),
        key=lambda record: (list_ids.is_row(record.source_id), "reach_m" in record.footprint),
    )
    cells = cells_around(strangers, merging.FARTHEST_M)
    if not groups and _one_list_alone(strangers, cells, unwritten):
        return [Group([record], None, [record.source_id]) for record in strangers]
    aliases = [merging.aliases(record) for record in strangers]
    nearby = _namesakes(strangers, aliases, cells) | _counterparts(strangers, cells)
    neighbours = [Group.of(stored) for stored in rows.stored_places(nearby - known)]
    neighbours += [Group(list(group.parts)) for group in unwritten]
    parts = [(part, group) for group in groups + neighbours for part in group.parts]
    homes = _Homes(
        mixed=len({list_ids.is_row(one.source_id) for one in strangers + [p for p, _ in parts]}) > 1
    )
    for part, group in parts:
        homes.add(part, merging.aliases(part), group)
    waiting = list(zip(strangers, aliases, strict=True))
    if homes.mixed:
        # Of two rows that could each be one place on the map, the nearer is.
        waiting.sort(key=lambda one: homes.nearest(*one)[1] if list_ids.is_row(one[0].source_id) else 0)
    for record, own in waiting:
        if home := homes.nearest(record, own)[0]:
            home.parts = merging.joined(home.parts, record)
            home.arrived.append(record.source_id)
        else:
            groups.append(home := Group([record], None, [record.source_id]))
        homes.add(record, own, home)
    return groups + [group for group in neighbours if group.arrived]


class _Homes:
    """The places that a record might join. mixed: whether there are both rows and objects on the map."""

    def __init__(self, *, mixed: bool) -> None:
        self.mixed, self._parts = mixed, Namesakes[tuple[Record, Group]]()

    def _loosely(self, record: Record, *, sought: bool) -> list[str]:
        return loosely(record.source_id, _names(record), sought=sought) if self.mixed else []

    def add(self, part: Record, aliases: list[str], group: Group) -> None:
        keys = filed_under(part.source_id, aliases) + self._loosely(part, sought=False)
        self._parts.add(keys, part.lat, merging.radius_m(part), (part, group))

    def nearest(self, record: Record, aliases: list[str]) -> tuple[Group | None, float]:
        keys = sought_under(record.source_id, aliases) + self._loosely(record, sought=True)
        home, nearest, radius = None, math.inf, merging.radius_m(record)
        for part, group in self._parts.near(keys, record.lat, radius):
            metres = metres_between(record.lat, record.lon, part.lat, part.lon)
            if metres > radius + merging.radius_m(part):
                continue
            # Among namesakes at one spot, a row stays with the one that had its id.
            metres -= list_ids.own_id(part.source_id) == list_ids.own_id(record.source_id) != ""
            if metres < nearest and merging.belongs(record, group.parts):
                home, nearest = group, metres
        return home, nearest
