"""A trip, or the travel notes alone, as iCalendar and GPX."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Self

import icalendar
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from gpxpy.gpx import GPX, GPXWaypoint

from recommender.catalogue.listings import DAY, minute_of, moment_of
from recommender.catalogue.wording import PlaceWording
from recommender.plans.bag import in_order
from recommender.plans.entries import Entry, entries
from recommender.plans.models import BagItem, Note, Trip
from recommender.plans.notes import LATEST_FIRST, notes_on

MOST_NOTES = 2000
VISIT = timedelta(hours=1)
OSM, OSM_PAGE = "OpenStreetMap contributors", "https://www.openstreetmap.org/copyright"
ODBL = "https://opendatacommons.org/licenses/odbl/1-0/"
CREDIT = f"© {OSM}, {OSM_PAGE}; Open Database License, {ODBL}"
# Neither format can hold these, escaped or not.
_ILLEGAL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")


def _text(*lines: str) -> str:
    return _ILLEGAL.sub("", "\n".join(filter(None, lines)))


@dataclass(frozen=True)
class Export:
    title: str
    trip: Trip | None
    entries: Sequence[Entry[BagItem] | Entry[Note]]
    wording: PlaceWording

    @classmethod
    def of_trip(cls, trip: Trip, wording: PlaceWording) -> Self:
        bag = entries(in_order(trip.bag.all()), wording.schema)
        notes = entries(notes_on(trip)[:MOST_NOTES], wording.schema)
        return cls(_text(trip.destination), trip, [*bag, *notes], wording)

    @classmethod
    def of_notes(cls, notes: QuerySet[Note], wording: PlaceWording) -> Self:
        latest = notes.order_by(*LATEST_FIRST)[:MOST_NOTES]
        return cls(_("Travel notes"), None, entries(latest, wording.schema), wording)

    def download(self, extension: str) -> HttpResponse:
        if extension not in FORMATS:
            raise Http404
        write, content_type = FORMATS[extension]
        name = f"{slugify(self.title, allow_unicode=True)[:50] or 'trip'}.{extension}"
        headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "no-store"}
        return HttpResponse(write(self), content_type=f"{content_type}; charset=utf-8", headers=headers)

    def name(self, entry: Entry) -> str:
        return _text(self.wording.name(entry.place)[0])

    def about(self, entry: Entry) -> str:
        place, rating = entry.place, entry.kept.rating
        return _text(
            _("No longer in the guide") if entry.gone else "",
            self.wording.summary(place),
            place.address,
            place.hours and _("Hours: %s") % place.hours,
            place.phone,
            place.website,
            _("Your rating: %s of 5") % rating if rating else "",
            entry.kept.remark,
        )

    def calendar(self) -> bytes:
        """An event for each entry with a day, and one of whole days for the trip, which lists the rest."""
        calendar = icalendar.Calendar(prodid="-//ontour//ontour//EN", version="2.0")
        days, loose = [], []
        for entry in self.entries:
            if entry.day is None:
                loose.append(entry)
                continue
            start, length = _span(entry, entry.day)
            days.append(date(start.year, start.month, start.day))
            about = _text(self.about(entry), CREDIT * entry.place.from_osm)
            event = _event(entry.kept, self.name(entry), about, start, length)
            event.add("location", _text(entry.place.address) or self.name(entry))
            event.add("geo", (round(entry.place.lat, 6), round(entry.place.lon, 6)))
            calendar.add_component(event)
        if trip := self.trip:
            about = _text(*map(self.name, loose), CREDIT * (not trip.sample))
            title = _("Trip to %s") % self.title
            calendar.add_component(_event(trip, title, about, trip.starts, timedelta(trip.days)))
        if days:
            calendar.add_missing_timezones(min(days) - timedelta(2), max(days) + timedelta(2))
        return calendar.to_ical()

    def waypoints(self) -> bytes:
        gpx = GPX()
        gpx.creator, gpx.name = "ontour", self.title
        if any(entry.place.from_osm for entry in self.entries):
            gpx.copyright_author, gpx.copyright_license, gpx.description = OSM, ODBL, CREDIT
        gpx.waypoints = [
            GPXWaypoint(
                round(entry.place.lat, 7),
                # GPX has -180 but not 180.
                round(entry.place.lon, 7) if round(entry.place.lon, 7) < 180 else -180,
                time=entry.moment and entry.moment.astimezone(UTC),
                name=self.name(entry),
                description=self.about(entry) or None,
                type="note" if isinstance(entry.kept, Note) else "bag",
            )
            for entry in self.entries
        ]
        return gpx.to_xml("1.1").encode()


def _span(entry: Entry, day: date) -> tuple[date, timedelta]:
    """An event keeps its own times, unless it goes on for days."""
    on = entry.occurrence
    if on and not entry.all_day and on.end - on.start < DAY:
        start = max(minute_of(entry.moment), on.start) if entry.moment else on.start
        return moment_of(start, entry.place.zone), timedelta(minutes=on.end - start)
    untimed = entry.all_day and isinstance(entry.kept, Note)
    return (entry.moment, VISIT) if entry.moment and not untimed else (day, timedelta(1))


def _event(
    row: Trip | BagItem | Note, title: str, about: str, start: date, length: timedelta
) -> icalendar.Event:
    event = icalendar.Event()
    # The same at every export, so that a calendar updates its copy; the time keeps two guides' ids apart.
    event.add("uid", f"{row._meta.model_name}-{row.pk}-{row.created_at:%Y%m%d%H%M%S%f}@ontour")
    event.add("dtstamp", timezone.now())
    event.add("summary", title)
    event.add("description", about)
    event.add("dtstart", start)
    if isinstance(start, datetime):
        # Unlike an end on the local clock, a duration is right when the clocks change.
        event.add("duration", length)
    else:
        event.add("dtend", start + length)
        event.add("transp", "TRANSPARENT")
    return event


FORMATS = {"ics": (Export.calendar, "text/calendar"), "gpx": (Export.waypoints, "application/gpx+xml")}
