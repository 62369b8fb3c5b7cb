"""Telling which stored event a file means by an id, and which it no longer lists.

An event is stored as "event/SCOPE/ID", since two lists may both number their events from 1. A file takes
over the ids of a scope if it is under the same source or file name, or is plainly a new edition of it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from recommender.catalogue import geography
from recommender.catalogue.models import Place
from recommender.catalogue.names import name_key
from recommender.importers.events.preparing import Prepared, digest, extent
from recommender.importers.formats.shapes import metres_between
from recommender.importers.retiring import SweepingRetirement


class Held(NamedTuple):
    id: int
    source_id: str
    source: str
    key: str
    lat: float
    lon: float
    retired: bool
    first_start: int
    last_end: int

    @property
    def scope(self) -> str:
        return self.source_id.split("/")[1].partition("@")[0]


def _source_id(scope: str, uid: str, instance: str) -> str:
    return f"event/{scope}{instance and '@' + digest(instance)}/{uid}"


class Catalogue:
    """The imported events that are stored, in brief."""

    def __init__(self) -> None:
        self.events: dict[str, Held] = {}
        self._by_uid: dict[str, list[Held]] = defaultdict(list)
        real = Place.objects.events().filter(cell__lt=geography.SAMPLE_GRID).exclude(source_id="")
        for *fields, stored in real.values_list(*Held._fields[:-2], Cast("dates", TextField())).iterator():
            self.add(Held(*fields, *extent(orjson.loads(stored))))  # type: ignore[call-arg]

    def add(self, held: Held) -> None:
        if held.source_id not in self.events:
            self.events[held.source_id] = held
            self._by_uid[held.source_id.split("/", 2)[2]].append(held)

    def scopes(
        self, events: Sequence[Prepared], source: str, file: str, part: int, *, is_calendar: bool
    ) -> "Scopes":
        """part: the file's position among those of the source."""
        region = events and (round(events[0].record.lat), round(events[0].record.lon))
        own = digest(source, part) if source else digest(file, region)
        shared: Counter[str] = Counter()
        agreeing: Counter[str] = Counter()
        for event in events:
            for held in self._by_uid.get(event.uid, ()):
                shared[held.scope] += 1
                agreeing[held.scope] += _agree(event, held, source, is_calendar=is_calendar)
        editions = [scope for scope, count in agreeing.most_common() if 2 * count >= shared[scope]]
        if is_calendar and not events:
            # Nothing but cancellations, to which a calendar's ids are the only key.
            editions = sorted(
                {one.scope for uid, all_ in self._by_uid.items() if not uid.isdecimal() for one in all_}
            )
        return Scopes(own, editions, self._by_uid)


def _agree(event: Prepared, held: Held, source: str, *, is_calendar: bool) -> bool:
    record = event.record
    if metres_between(record.lat, record.lon, held.lat, held.lon) > geography.MAX_RADIUS_M:
        return name_key(record.name) == held.key and event.first_start == held.first_start
    if is_calendar and not event.uid.isdecimal():
        return True
    return name_key(record.name) == held.key or (
        source == held.source
        and (event.first_start, record.lat, record.lon) == (held.first_start, held.lat, held.lon)
    )


class Scopes(NamedTuple):
    own: str
    editions: list[str]
    by_uid: dict[str, list[Held]]

    def source_id(self, uid: str, instance: str) -> str:
        stored = {held.source_id for held in self.by_uid.get(uid, ())}
        known = (_source_id(scope, uid, instance) for scope in (self.own, *self.editions) if stored)
        return next((one for one in known if one in stored), None) or _source_id(self.own, uid, instance)

    def whole_series(self, uid: str) -> list[Held]:
        """With the dates that have a name or a venue of their own."""
        return [held for held in self.by_uid.get(uid, ()) if held.scope in (self.own, *self.editions)]


def refuse_if_sweeping(
    source: str, held: Sequence[Held], gone: Sequence[Held], events: Sequence[Prepared], now: int
) -> None:
    """A live calendar sheds its past, so what ended before all that it now lists is not counted."""
    ends = [event.last_end for event in events]
    shed_by = min([*ends, now]) if not ends or max(ends) > now else 0
    lost = sum(event.last_end > shed_by for event in gone)
    if 2 * lost > (counted := len(held) - len(gone) + lost):
        raise SweepingRetirement(
            f"This would retire {lost:,} of the {counted:,} events of {source}. A file may be cut short or"
            " left out. If they really have gone, run import_events with --force-retire."
        )
