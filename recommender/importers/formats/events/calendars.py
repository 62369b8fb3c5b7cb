"""iCalendar (RFC 5545): one record for each UID, and one for each date that has its own name or venue."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from icalendar.parser import split_on_unescaped_comma
from icalendar.prop import vDuration

from recommender.catalogue.events.repeats import BadTimes, Moment, Run
from recommender.catalogue.names import name_key
from recommender.content.records import html_text, plain_text
from recommender.importers.formats import positions, text
from recommender.importers.formats.events.components import Calendar, Component, Property
from recommender.importers.formats.events.records import Announced, Cause, Programme, Rejected, says_cancelled
from recommender.importers.formats.records import BadValue, Point, quoted

# Each copies the series' rule, which is then worked out again.
MOST_SPLITS = 20
_PAIR = re.compile(r"(?:geo:)?([-+]?\d+\.\d+) ?[,;] ?([-+]?\d+\.\d+)(?:[,;?].*)?")
_TIMES = {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "STATUS"}


class _Refusal(Exception):
    def __init__(self, cause: Cause, detail: str) -> None:
        self.cause, self.detail = cause, detail


def read_calendar(content: bytes) -> Programme:
    reader = _Reader(Calendar(content))
    by_uid: dict[str | int, list[Component]] = defaultdict(list)
    for event in reader.calendar.events:
        by_uid[_uid(event) or event.line].append(event)
    for uid, events in by_uid.items():
        reader.read_series(uid if isinstance(uid, str) else "", events)
    return reader.programme


def _uid(event: Component) -> str:
    with suppress(BadValue):
        return text.line(event.text("UID"))
    return ""


def _sequence(event: Component) -> int:
    digits = "".join(event.lines.get("SEQUENCE", ())).partition(":")[2].strip()
    return int(digits[:9]) if digits.isdecimal() else 0


class _Reader:
    def __init__(self, calendar: Calendar) -> None:
        self.calendar, self.programme = calendar, Programme(is_calendar=True)
        self.cancels = "CANCEL" in "".join(calendar.head.lines.get("METHOD", ())).upper()

    def read_series(self, uid: str, events: list[Component]) -> None:
        """Of several versions of one event or date, the highest SEQUENCE counts."""
        versions: dict[str, list[Component]] = defaultdict(list)
        for event in events:
            versions["".join(event.lines.get("RECURRENCE-ID", ())).rpartition(":")[2]].append(event)
        latest = {}
        for instance, all_ in versions.items():
            highest = max(map(_sequence, all_))
            latest[instance] = [event for event in all_ if _sequence(event) == highest]
            self.programme.folded += len(all_) - len(latest[instance])
        masters = latest.pop("", [])
        wholes = [whole for master in masters if (whole := self._announce(uid, master))]
        if masters and not wholes:
            self.programme.folded += sum(map(len, latest.values()))
            return
        series = _Series(wholes[0]) if wholes else None
        for instance, (*older, change) in sorted(latest.items()):
            self.programme.folded += len(older)
            if series:
                self._amend(series, masters[0], change, instance)
            elif alone := self._announce(uid, change, instance):
                self.programme.announced.append(alone)
        self.programme.announced += [series.amended(), *wholes[1:]] if series else []

    def _amend(self, series: "_Series", master: Component, change: Component, instance: str) -> None:
        whole = series.whole
        try:
            [which] = change.all("RECURRENCE-ID")[:1]
            replaced = self._moment(which.raw, which)
            onwards = str(which.parameters.get("RANGE", "")).upper() == "THISANDFUTURE"
            cancelled = says_cancelled(change.text("STATUS"), change.text("SUMMARY")[: text.NAME_LENGTH])
            if onwards and len(series.splits) >= MOST_SPLITS:
                raise BadValue(f"the series is changed from some date on more than {MOST_SPLITS} times")
        except ValueError as error:
            self.programme.rejected.append(
                Rejected(change.line, whole.uid, Cause.BAD_DATES, str(error), instance)
            )
            return
        moved = None
        if cancelled:
            self.programme.folded += 1
        else:
            # Some programs write only what has changed.
            unchanged = {name: lines for name, lines in master.lines.items() if name not in _TIMES}
            if "LOCATION" in change.lines and change.lines["LOCATION"] != master.lines.get("LOCATION"):
                unchanged.pop("GEO", None)
            change.lines = defaultdict(list, unchanged | change.lines)
            moved = self._announce(whole.uid, change, instance)
        if moved and _setting(moved) != _setting(whole) and not onwards:
            self.programme.announced.append(moved)
            moved = None
        self.programme.folded += bool(moved)
        if onwards:
            series.splits.append((replaced, moved and moved.runs[0]))
        else:
            series.replaced.append(replaced)
            series.extra += moved.runs[:1] if moved else []

    def _announce(self, uid: str, event: Component, instance: str = "") -> Announced | None:
        cause = Cause.BAD_ROW
        try:
            name = text.line(plain_text(event.text("SUMMARY")), text.NAME_LENGTH)
            if self.cancels or says_cancelled(event.text("STATUS"), name):
                raise _Refusal(Cause.CANCELLED, f"{quoted(name)} is cancelled")
            if event.text("CLASS").upper() in ("PRIVATE", "CONFIDENTIAL"):
                raise _Refusal(Cause.PRIVATE, "it is marked private")
            if not name:
                raise _Refusal(Cause.UNNAMED, "it has no SUMMARY")
            cause = Cause.BAD_POSITION
            point = _point(event)
            cause = Cause.BAD_DATES
            runs = list(self._runs(event))
            cause = Cause.BAD_ROW
            return _described(Announced(event.line, uid, name, runs, point, instance=instance), event)
        except _Refusal as refusal:
            cause, detail = refusal.cause, refusal.detail
        except (BadValue, BadTimes) as error:
            detail = str(error)
        self.programme.rejected.append(Rejected(event.line, uid, cause, detail, instance))
        return None

    def _moment(self, raw: str, of: Property) -> Moment:
        raw, zone = raw.strip().upper(), ""
        try:
            value = datetime.fromisoformat(raw) if "T" in raw else date.fromisoformat(raw.removesuffix("Z"))
        except ValueError:
            raise BadValue(f"{quoted(raw)} is not a date like 20270515 or 20270515T193000") from None
        if isinstance(value, datetime) and str(of.parameters.get("VALUE", "")).upper() == "DATE":
            value = value.date() if value.hour == value.minute == 0 else value
        if (tzid := str(of.parameters.get("TZID", "")).strip()) and isinstance(value, datetime):
            zone = self.calendar.zone(tzid) or ""
            note = f"The time zone {quoted(tzid)} is unknown, so its times were taken as local at the venue."
            if not zone and len(self.programme.notes) < 10 and note not in self.programme.notes:
                self.programme.notes.append(note)
        return Moment.of(value, zone)

    def _moments(self, event: Component, name: str) -> Iterator[tuple[Moment, str, Property]]:
        """Each with what follows its slash, if it is a period."""
        for listed in event.all(name):
            for raw, _slash, rest in (item.partition("/") for item in listed.raw.split(",") if item.strip()):
                yield self._moment(raw, listed), rest, listed

    def _runs(self, event: Component) -> Iterator[Run]:
        if not (starts := event.first("DTSTART")):
            raise BadValue("it has no DTSTART")
        if event.first("EXRULE"):
            raise BadValue("it has an EXRULE, which RFC 5545 withdrew; list the dates in EXDATE")
        start, end = self._moment(starts.raw, starts), None
        if ends := event.first("DTEND"):
            end = self._moment(ends.raw, ends)
        elif lasts := event.text("DURATION"):
            end = _after(start, _duration(lasts))
        if event.text("X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE" and not event.first("RRULE"):
            start, end = _nearest_day(start), end and _nearest_day(end)
        without = [moment for moment, *_ in self._moments(event, "EXDATE")]
        for rule in [listed.text for listed in event.all("RRULE")] or [""]:
            yield Run(start, end, rule, without)
        for other, period, listed in self._moments(event, "RDATE"):
            if period:
                lasting = period.strip().upper().startswith(("P", "+"))
                own_end = _after(other, _duration(period)) if lasting else self._moment(period, listed)
                yield Run(other, own_end, "", without)
            else:
                if start.timed and not other.timed:
                    other = Moment(other.text + start.text[10:], start.zone)
                yield Run(other, end and _after(other, _length(start, end)), "", without)


class _Series:
    """An event, with the changes to some of its dates."""

    def __init__(self, whole: Announced) -> None:
        self.whole = whole
        self.replaced: list[Moment] = []
        self.extra: list[Run] = []
        # From each date on, the series is moved like the run, or cancelled.
        self.splits: list[tuple[Moment, Run | None]] = []

    def amended(self) -> Announced:
        runs: list[Run] = []
        without = [*self.whole.runs[0].without, *self.replaced]
        for run in self.whole.runs:
            pieces: list[Run | None] = [run._replace(without=without)]
            for since, like in self.splits:
                pieces[-1] = pieces[-1] and pieces[-1]._replace(before=since)
                moved = like and run._replace(without=without, since=since, moved_to=like.start, end=like.end)
                pieces.append(moved)
            runs += filter(None, pieces)
        return self.whole._replace(runs=[*runs, *self.extra])


def _setting(event: Announced) -> tuple[str, str, Point | None]:
    return name_key(event.name), name_key(event.venue), event.point


def _duration(raw: str) -> timedelta:
    try:
        return vDuration.from_ical(raw.strip().upper())
    except (ValueError, OverflowError):
        raise BadValue(f"{quoted(raw)} is not a duration like PT2H") from None


def _nearest_day(moment: Moment) -> Moment:
    """Outlook writes a whole day from its author's midnight, and may give that in UTC."""
    written = datetime.fromisoformat(moment.text)
    return Moment.of(written.date() + timedelta(written.hour >= 11 and written.date() < date.max))


def _length(start: Moment, end: Moment) -> timedelta:
    first = start.at(UTC)
    return end.at(first.tzinfo) - first


def _after(start: Moment, length: timedelta) -> Moment:
    """Days are counted on the calendar and hours on a stopwatch, which differ when the clocks change."""
    try:
        if not start.timed:
            return Moment.of(date.fromisoformat(start.text) + timedelta(-(-length // timedelta(1))))
        later = start.at(None) + timedelta(length.days)
        return Moment.of((later.astimezone(UTC) if later.tzinfo else later) + timedelta(0, length.seconds))
    except OverflowError:
        raise BadValue("it lasts too long") from None


def _point(event: Component) -> Point | None:
    geo = event.text("GEO")
    if geo and not re.fullmatch(r"[0.;, ]*", geo):
        return positions.position(geo)[:2]
    for name in ("X-APPLE-STRUCTURED-LOCATION", "LOCATION"):
        with suppress(BadValue):
            if pair := _PAIR.fullmatch(event.text(name)[:100]):
                return positions.point(*pair.groups())
    return None


def _described(event: Announced, component: Component) -> Announced:
    parts = (text.line(part) for part in re.split("[,\n]", plain_text(component.text("LOCATION"))[:1000]))
    location = ", ".join(dict.fromkeys(filter(None, parts)))
    categories = (part for one in component.all("CATEGORIES") for part in split_on_unescaped_comma(one.raw))
    return event._replace(
        venue=location,
        description=plain_text(component.text("DESCRIPTION")) or html_text(component.text("X-ALT-DESC")),
        website=text.website(component.text("URL")),
        topics=[topic for category in categories for topic in text.parts(plain_text(category))],
        price=component.text("X-COST") or component.text("X-PRICE"),
    )
