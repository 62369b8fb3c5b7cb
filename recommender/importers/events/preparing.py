"""From what a file announces to what is stored: a position, dates, a price band and topics."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple

import orjson

from ontology.text.reader import Reader
from recommender.catalogue import geography
from recommender.catalogue.builtin import EVENT, FREE, TOPIC
from recommender.catalogue.events.dates import Dates
from recommender.catalogue.events.repeats import MOST_AHEAD, BadTimes, TooOften, dates_of
from recommender.catalogue.names import name_key
from recommender.engine.features import PRICE
from recommender.importers.events.topics import Topics
from recommender.importers.events.venues import Venues
from recommender.importers.formats import positions, prices, text
from recommender.importers.formats.events.records import Announced, Cause, Programme, Rejected
from recommender.importers.formats.records import BadInput, BadValue, Point, Record

ID_LENGTH = 340
MOST_DATES = 2_000_000


class Prepared(NamedTuple):
    uid: str
    instance: str
    # With no id or source yet.
    record: Record
    # `Place.dates` as JSON, which takes a seventh of the memory.
    dates: str
    first_start: int
    last_end: int


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=6).hexdigest()


def extent(dates: Dates) -> tuple[int, int]:
    return (dates[0][0], dates[-1][1]) if dates else (0, 0)


def short_id(uid: str) -> str:
    return uid if len(uid) <= ID_LENGTH else f"{uid[: ID_LENGTH - 12]}{digest(uid)}"


@dataclass
class Preparer:
    """For one file. What cannot be stored joins the programme's rejected."""

    programme: Programme
    at: Point | None
    reader: Reader
    now: datetime
    placed: Counter[str] = field(default_factory=Counter)
    _dates: int = 0

    @cached_property
    def _topics(self) -> Topics:
        return Topics(self.reader, self.programme.announced)

    def prepare(self) -> list[Prepared]:
        announced = self._distinct()
        centre = positions.middle([event.point for event in announced if event.point])
        venues, ready = Venues(announced, self.at or centre), []
        for event in announced:
            cause = Cause.BAD_POSITION if event.point else Cause.UNPLACED
            try:
                point, how = self._position(event, venues, centre or self.at)
                cause = Cause.BAD_DATES
                ready.append(self._prepared(event, point))
                self.placed[how] += 1
            except (BadValue, BadTimes) as error:
                self._dates += MOST_AHEAD * isinstance(error, TooOften)
                self.programme.rejected.append(
                    Rejected(event.line, event.uid, cause, str(error), event.instance)
                )
            if self._dates > MOST_DATES:
                raise BadInput(f"its repeats come to more than {MOST_DATES:,} dates")
        return ready

    def _distinct(self) -> list[Announced]:
        """Rows that share an id and a name are dates of one event, or of one for each venue."""
        events: dict[tuple[str, str], Announced] = {}
        for event in self.programme.announced:
            name, where = name_key(event.name) or event.name, (name_key(event.venue), event.point)
            uid = short_id(event.uid) or digest(name, where[0] or event.point, event.runs[0].start.text)
            first = events.get((uid, event.instance))
            if first and (name_key(first.name) or first.name) != name:
                detail = f"its id is also that of line {first.line}, which has another name"
                self.programme.rejected.append(Rejected(event.line, uid, Cause.REPEATED, detail))
                continue
            if first and (name_key(first.venue), first.point) != where:
                event = event._replace(instance=digest(event.instance, where))
            if known := events.get((uid, event.instance)):
                assert isinstance(known.runs, list)
                known.runs.extend(event.runs)
                self.programme.folded += 1
            else:
                events[uid, event.instance] = event._replace(uid=uid, runs=list(event.runs))
        return list(events.values())

    def _position(self, event: Announced, venues: Venues, centre: Point | None) -> tuple[Point, str]:
        if event.point:
            positions.refuse_if_swapped(*event.point, centre)
            return event.point, "coordinates"
        try:
            return venues.find(event), "venue"
        except BadValue as error:
            if not self.at:
                raise BadValue(f"no position: {error}; give one for such events (--at LAT,LON)") from None
            return self.at, "at"

    def _prepared(self, event: Announced, point: Point) -> Prepared:
        zone = geography.zone_at(*point)
        if not (dates := dates_of(event.runs, zone, self.now)):
            self.programme.doubts.append((event.line, "no date is left after its weekdays and exceptions"))
        self._dates += len(dates)
        description = text.line(event.description)
        features = {TOPIC: self._topics.of(event, description), "description": description}
        features |= self._cost(event, zone)
        repeats = any(run.rule for run in event.runs)
        record = Record(
            source_id="",
            name=event.name,
            names={},
            lat=point[0],
            lon=point[1],
            kinds=[EVENT],
            features={name: value for name, value in features.items() if value},
            lacks={"amenities": [FREE]} if event.free is False and "amenities" not in features else {},
            hours="",
            address=text.line(", ".join(filter(None, (event.venue, event.address))), text.ADDRESS_LENGTH),
            phone=event.phone,
            website=event.website,
            prominence=1.0,
            footprint={"runs": orjson.loads(orjson.dumps(event.runs, default=list))} if repeats else {},
        )
        stored = orjson.dumps(dates).decode()
        return Prepared(event.uid, event.instance, record, stored, *extent(dates))

    def _cost(self, event: Announced, zone: str) -> dict[str, Any]:
        column = self.programme.prices
        if event.free or prices.says_free(event.price):
            return {PRICE: 1, "amenities": [FREE]}
        try:
            currency = prices.currency_of(geography.country_of(zone))
            return {PRICE: column.band(event.price, EVENT, currency)} if event.price else {}
        except BadValue as error:
            self.programme.doubts.append((event.line, f"the price is left unknown: {error}"))
            return {}
