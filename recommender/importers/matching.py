"""Finding the place, stored or new, that each incoming record belongs to."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from recommender.catalogue import geography
from recommender.importers import merging, rows
from recommender.importers.formats.records import Record, Signpost
from recommender.importers.formats.shapes import metres_between

_FARTHEST_DEGREES = 2 * merging.FARTHEST_M / geography.METRES_PER_DEGREE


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
    kept = {name: value for name, value in old.features.items() if name not in stated}
    # Overlapping sources would otherwise take the place from each other at every import.
    source = (new.source or old.source) if retired else (old.source or new.source)
    new = new._replace(features=kept | new.features, source=source)
    if "cut" in new.footprint and "reach_m" in old.footprint:
        # Each extract cuts an outline differently.
        marks = {name: value for name, value in new.footprint.items() if name != "cut"}
        shape = {name: old.footprint[name] for name in ("reach_m", "cut") if name in old.footprint}
        new = new._replace(lat=old.lat, lon=old.lon, footprint=marks | shape)
    return new


def _namesakes(by_alias: dict[str, list[Record]]) -> set[int]:
    """Stored places that may be the same as one of the records."""
    found = set()
    records = [record for namesakes in by_alias.values() for record in namesakes]
    for place, key, lat, lon, footprint in rows.places_named(
        cells_around(records, merging.FARTHEST_M), by_alias
    ):
        # A merged place may be known by any of its records' positions, so it gets the benefit of the doubt.
        slack = merging.NEAR_SIGHT_M + 2 * min(footprint.get("reach_m", 0), merging.MAX_REACH_M)
        if "wikidata" in footprint or any(
            abs(lat - record.lat) < _FARTHEST_DEGREES
            and metres_between(lat, lon, record.lat, record.lon) <= slack + merging.radius_m(record)
            for record in by_alias.get(key, ())
        ):
            found.add(place)
    return found


def _apply_known(groups: Iterable[Group], incoming: dict[str, Record], stated: Collection[str]) -> None:
    """Move records from `incoming` to the places that hold their ids, unless they have left those."""
    for group in groups:
        assert group.stored
        fresh = {}
        for index, old in enumerate(group.parts):
            if new := incoming.pop(old.source_id, None):
                fresh[old.source_id] = new
                group.parts[index] = _refresh(old, new, stated, group.stored.retired)
        if len(group.parts) > 1 and group.parts != group.stored.parts:
            for part in group.parts[1:]:
                others = [other for other in group.parts if other is not part]
                if part.source_id in fresh and not merging.belongs(part, others):
                    group.parts = others
                    incoming[part.source_id] = fresh.pop(part.source_id)
        group.arrived = list(fresh)


def match(records: Sequence[Record], stated: Collection[str], unwritten: Iterable[Group] = ()) -> list[Group]:
    """Sort records into places, and return those that got or lost any.

    stated: the features that the files speak for; a place keeps its others.
    unwritten: new places of earlier batches that are not in the database, because this is a dry run.
    """
    incoming = {record.source_id: record for record in records}
    known = set(rows.place_ids(list(incoming)).values())
    groups = [Group.of(stored) for stored in rows.stored_places(known)]
    _apply_known(groups, incoming, stated)
    if not incoming:
        return groups

    # Points before outlines: a point marks the door, and its tags are usually the fresher.
    strangers = sorted(incoming.values(), key=lambda record: "reach_m" in record.footprint)
    aliases = [merging.aliases(record) for record in strangers]
    by_alias = defaultdict(list)
    for record, own in zip(strangers, aliases, strict=True):
        for alias in own:
            by_alias[alias].append(record)
    neighbours = [Group.of(stored) for stored in rows.stored_places(_namesakes(by_alias) - known)]
    neighbours += [Group(list(group.parts)) for group in unwritten]
    homes = defaultdict(list)
    for group in groups + neighbours:
        for alias in {alias for part in group.parts for alias in merging.aliases(part)}:
            homes[alias].append(group)
    for record, own in zip(strangers, aliases, strict=True):
        candidates = [group for alias in own if alias in homes for group in homes[alias]]
        if not (home := _nearest_home(record, candidates) if candidates else None):
            groups.append(home := Group([], None, []))
        home.parts.append(record)
        home.arrived.append(record.source_id)
        for alias in own:
            homes[alias].append(home)
    return groups + [group for group in neighbours if group.arrived]


def _nearest_home(record: Record, candidates: Iterable[Group]) -> Group | None:
    home, nearest = None, math.inf
    radius = merging.radius_m(record)
    for group in candidates:
        for part in group.parts:
            if abs(part.lat - record.lat) * geography.METRES_PER_DEGREE > radius + merging.radius_m(part):
                continue
            metres = metres_between(record.lat, record.lon, part.lat, part.lon)
            if metres < nearest and merging.belongs(record, group.parts):
                home, nearest = group, metres
    return home
