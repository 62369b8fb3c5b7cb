"""Finding the place, stored or new, that each incoming record belongs to."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from recommender.catalogue import geography
from recommender.catalogue.models import Place
from recommender.catalogue.names import name_key
from recommender.importers import merging, rows
from recommender.importers.formats.records import Record, Signpost
from recommender.importers.formats.shapes import metres_between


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
    boxes: dict[int, list[Record | Signpost]] = defaultdict(list)
    for point in points:
        boxes[geography.cell_of(point.lat, point.lon)].append(point)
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


def _namesakes(records: Sequence[Record], keys: Sequence[str]) -> set[int]:
    """Stored places that are near enough to one of the records, and have its name."""
    by_key = defaultdict(list)
    for record, key in zip(records, keys, strict=True):
        by_key[key].append(record)
    found = set()
    for nearby in rows.in_cells(cells_around(records, merging.FARTHEST_M)):
        for place, key, lat, lon in rows.raw_rows(
            Place.objects.filter(nearby).values_list("id", "key", "lat", "lon")
        ):
            if key in by_key and any(
                metres_between(lat, lon, record.lat, record.lon) <= merging.FARTHEST_M
                for record in by_key[key]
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
    keys = [name_key(record.name) for record in strangers]
    neighbours = [Group.of(stored) for stored in rows.stored_places(_namesakes(strangers, keys) - known)]
    neighbours += [Group(list(group.parts)) for group in unwritten]
    by_key = defaultdict(list)
    for group in groups + neighbours:
        by_key[name_key(group.parts[0].name)].append(group)
    for record, key in zip(strangers, keys, strict=True):
        namesakes = by_key[key]
        if home := namesakes and _nearest_home(record, namesakes):
            home.parts.append(record)
            home.arrived.append(record.source_id)
        else:
            groups.append(Group([record], None, [record.source_id]))
            namesakes.append(groups[-1])
    return groups + [group for group in neighbours if group.arrived]


def _nearest_home(record: Record, namesakes: Iterable[Group]) -> Group | None:
    home, nearest = None, math.inf
    for group in namesakes:
        first = group.parts[0]
        metres = metres_between(record.lat, record.lon, first.lat, first.lon)
        if metres < min(nearest, merging.FARTHEST_M) and merging.belongs(record, group.parts):
            home, nearest = group, metres
    return home
