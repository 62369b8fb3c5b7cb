"""Finding where an event with no coordinates is, by its venue's name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from django.db.models import Q

from recommender.catalogue import geography
from recommender.catalogue.landmarks import SAME_SPOT_M, TOWN_REACH_M
from recommender.catalogue.models import Landmark, LandmarkKey, Place, in_spans
from recommender.catalogue.names import KEY_LENGTH, name_key
from recommender.importers import rows
from recommender.importers.formats.events.records import Announced
from recommender.importers.formats.records import BadValue, Point, quoted
from recommender.importers.formats.shapes import metres_between

MOST_PARTS = 8
_PARTS = re.compile(r"[,;|()]| [-–] ")
_POSTCODE = re.compile(r"^\s*\d{4,6}\s+")


def _keys(event: Announced) -> list[str]:
    """The whole name, then each part of a name like "Hall 2, Opera House, 00250 Helsinki"."""
    parts = _PARTS.split(f"{event.venue},{event.address}")[:MOST_PARTS]
    keys = map(name_key, (event.venue, *(_POSTCODE.sub("", part) for part in parts)))
    return [key for key in dict.fromkeys(keys) if len(key) > 1 and not key.isdigit()]


def _together(points: Sequence[Point]) -> bool:
    return all(metres_between(*points[0], *point) <= SAME_SPOT_M for point in points)


class Venues:
    def __init__(self, events: Sequence[Announced], near: Point | None) -> None:
        """near: where the events are thought to be. Nothing beyond the widest search from there counts."""
        self._own: dict[str, list[Point]] = defaultdict(list)
        self._places: dict[str, list[Point]] = defaultdict(list)
        self._landmarks: dict[str, list[Point]] = defaultdict(list)
        self._towns: dict[str, list[Point]] = defaultdict(list)
        self._found: dict[tuple[str, str], Point | str] = {}
        if not (wanted := {key for event in events if not event.point for key in _keys(event)}):
            return
        for venue, point in dict.fromkeys((event.venue, event.point) for event in events):
            if point:
                self._own[name_key(venue)].append(point)
        spans = (
            geography.cell_spans(*near, geography.MAX_RADIUS_M) if near else [(0, geography.SAMPLE_GRID - 1)]
        )
        self._read_places(wanted, in_spans(spans))
        self._read_landmarks(wanted, in_spans(spans, "landmark__cell"))

    def _read_places(self, wanted: Collection[str], around: Q) -> None:
        # Names in other languages have no index, so all are read, once.
        places = Place.objects.listed().venues().filter(around)
        for search, lat, lon in places.values_list("search", "lat", "lon").iterator():
            for name in search.split():
                if name[:KEY_LENGTH] in wanted:
                    self._places[name[:KEY_LENGTH]].append((lat, lon))

    def _read_landmarks(self, wanted: Iterable[str], around: Q) -> None:
        for chunk in rows.chunks(wanted):
            for entry in LandmarkKey.objects.filter(around, key__in=chunk).select_related("landmark"):
                landmark = entry.landmark
                if entry.key in map(name_key, (landmark.name, *landmark.names.values())):
                    kept = self._towns if landmark.type <= Landmark.Type.DISTRICT else self._landmarks
                    kept[entry.key].append((landmark.lat, landmark.lon))

    def _namesakes(self, keys: list[str]) -> Iterator[list[Point]]:
        towns = [town for key in keys[1:] for town in self._towns.get(key, ())]
        for key in keys:
            for known in (self._own, self._places, self._landmarks):
                points = known.get(key, []) if known is self._own or key not in self._towns else []
                if towns:
                    points = [p for p in points if any(metres_between(*p, *t) < TOWN_REACH_M for t in towns)]
                if points:
                    yield points
                    break

    def _search(self, event: Announced) -> Point | str:
        name = quoted(event.venue or event.address)
        if not (keys := _keys(event)):
            return "it has no coordinates and no venue"
        doubt = ""
        for points in self._namesakes(keys):
            if _together(points):
                return min(points)
            doubt = f"{len(points)} places far apart go by the venue's name, {name}"
        return doubt or f"no place in the guide goes by the venue's name, {name}"

    def find(self, event: Announced) -> Point:
        """Raises BadValue rather than guess."""
        if (named := (event.venue, event.address)) not in self._found:
            self._found[named] = self._search(event)
        if isinstance(found := self._found[named], str):
            raise BadValue(found)
        return found
