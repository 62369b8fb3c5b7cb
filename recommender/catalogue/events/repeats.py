"""From what a calendar or a table says of an event's times, to its dates at a venue."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Any, NamedTuple, Self, cast
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from icalendar import Timezone

from recommender.catalogue.events.dates import USUAL_LENGTH, Date, Shape, in_order

AHEAD = timedelta(days=400)
YEARS = range(1970, 2101)
# Of one event: how many repeats are worked out from its first on, and how many of the latest are kept.
MOST_REPEATS = 25_000
MOST_AHEAD = 2500
MOST_KEPT = 5000
_DAY = 24 * 60
_PARTS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", "BYHOUR", "BYMINUTE", "BYSECOND"}
_DAY_PARTS = {"BYMONTH", "BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS"}


class BadTimes(ValueError):
    """Times that give no dates. The message is for the operator."""


class TooOften(BadTimes):
    pass


class Moment(NamedTuple):
    """A day, or a time on some clock."""

    # ISO 8601: "2027-05-15" or "2027-05-15T19:30", which may have an offset.
    text: str
    # An IANA name, or a VTIMEZONE. With neither this nor an offset, the clock is the venue's.
    zone: str = ""

    @classmethod
    def of(cls, value: date, zone: str = "") -> Self:
        if value.year not in YEARS:
            raise BadTimes(f"the year {value.year} is not between {YEARS[0]} and {YEARS[-1]}")
        if isinstance(value, datetime):
            return cls(value.isoformat(timespec="minutes"), "" if value.tzinfo else zone)
        return cls(value.isoformat())

    @property
    def timed(self) -> bool:
        return "T" in self.text

    def at(self, otherwise: tzinfo | None) -> datetime:
        moment = datetime.fromisoformat(self.text)
        return moment.replace(tzinfo=moment.tzinfo or (zone_of(self.zone) if self.zone else otherwise))


class Run(NamedTuple):
    """A first date and its repeats. Holds only JSON."""

    start: Moment
    # If it is a day, the day after the last.
    end: Moment | None = None
    # An RRULE.
    rule: str = ""
    without: Sequence[Moment] = ()
    # Only the repeats from `since` and before `before` count, each moved as `since` is to `moved_to`.
    since: Moment | None = None
    before: Moment | None = None
    moved_to: Moment | None = None
    # Whether the start is a date only if the rule gives it too, as in a table of weekdays.
    strict: bool = False

    @classmethod
    def restore(cls, stored: Sequence[Any]) -> Self:
        start, end, rule, without, *bounds, strict = stored
        since, before, moved_to, end = (moment and Moment(*moment) for moment in (*bounds, end))
        others = [Moment(*moment) for moment in without]
        return cls(Moment(*start), end, rule, others, since, before, moved_to, strict)


@lru_cache(maxsize=64)
def zone_of(zone: str) -> tzinfo:
    if "\n" not in zone:
        return ZoneInfo(zone)
    return cast(Timezone, Timezone.from_ical(zone)).to_tz(lookup_tzid=False)


def _minute(moment: datetime) -> int:
    return int(moment.timestamp() // 60)


def dates_of(runs: Iterable[Run], zone: str, now: datetime) -> list[list[int]]:
    """For `Place.dates`, at a venue in that zone. Raises BadTimes."""
    venue, minute = ZoneInfo(zone), _minute(now)
    dates: list[Date] = []
    ahead = 0
    for run in runs:
        for found in _dates(run, venue, now + AHEAD):
            dates.append(found)
            ahead += found.start > minute
            if ahead > MOST_AHEAD:
                raise TooOften(f"it repeats more than {MOST_AHEAD:,} times in the next {AHEAD.days} days")
            if len(dates) > MOST_REPEATS:
                raise TooOften(f"it repeats more than {MOST_REPEATS:,} times")
    return in_order(dates)[-MOST_KEPT:]


def _dates(run: Run, venue: ZoneInfo, horizon: datetime) -> Iterator[Date]:
    first = run.start.at(venue)
    clock = first.tzinfo
    base = run.moved_to.at(clock) if run.moved_to else first
    timed = (run.moved_to or run.start).timed
    end = run.end.at(base.tzinfo) if run.end else base
    # Subtracting on one clock would ignore a change of the clocks in between.
    length = _minute(end) - _minute(base) if timed else (end.date() - base.date()).days
    if length < 0:
        raise BadTimes("it ends before it starts")
    since, before = (bound and bound.at(clock) for bound in (run.since, run.before))
    shift = base.astimezone(clock) - since.astimezone(clock) if since else timedelta()
    # A time excludes a whole day's date, and a day any time on it.
    days_off = {moment.text[:10] for moment in run.without if not (moment.timed and run.start.timed)}
    times_off = {_minute(moment.at(clock)) for moment in run.without}
    for count, start in enumerate(_starts(run, first, horizon)):
        if count > MOST_REPEATS:
            raise TooOften(f"it repeats more than {MOST_REPEATS:,} times")
        if before and start >= before:
            return
        left_out = run.without and (start.date().isoformat() in days_off or _minute(start) in times_off)
        if not left_out and not (since and start < since):
            start += shift
            yield _timed(start, length, venue) if timed else _whole_days(start.date(), length or 1, venue)


def _whole_days(first: date, days: int, venue: ZoneInfo) -> Date:
    midnight = datetime.combine(first, time(), venue)
    return Date(_minute(midnight), _minute(midnight + timedelta(days)), Shape.ALL_DAY)


def _timed(start: datetime, length: int, venue: ZoneInfo) -> Date:
    minute = _minute(start)
    if not length:
        return Date(minute, minute + USUAL_LENGTH, Shape.OPEN_ENDED)
    # Many programs write a whole day as 00:00 to 23:59 or to 24:00.
    if length >= _DAY - 61 and (local := start.astimezone(venue)).time() == time():
        after = datetime.fromtimestamp((minute + length + 1) * 60, venue)
        if after.time() <= time(0, 1):
            return _whole_days(local.date(), (after.date() - local.date()).days, venue)
    return Date(minute, minute + length, Shape.TIMED)


def _starts(run: Run, first: datetime, horizon: datetime) -> Iterator[datetime]:
    """By RFC 5545 the start is the first date, whatever the rule says, and counts towards COUNT."""
    if not run.strict:
        yield first
    if not run.rule:
        return
    parts = _parts(run.rule)
    try:
        left = int(parts.pop("COUNT")) - (not run.strict) if "COUNT" in parts else math.inf
        last = min(horizon, _until(parts.pop("UNTIL"), first)) if "UNTIL" in parts else horizon
        if int(parts.get("INTERVAL", 1)) < 1:
            raise ValueError("INTERVAL is less than 1")
        repeats = _repeats(parts, first, last) if first <= last else ()
    except (ValueError, TypeError, IndexError, OverflowError) as error:
        raise BadTimes(f"the rule “{run.rule[:100]}” cannot be read: {error}") from error
    for start in repeats:
        if left <= 0 or start > last:
            return
        if run.strict or start > first:
            left -= 1
            yield start


def _parts(rule: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in "".join(rule.upper().split()).split(";") if part)
    parts = {name: value for name, _equals, value in pairs if not name.startswith("X-")}
    if parts.get("FREQ") == "SECONDLY":
        raise BadTimes("it repeats every second; the most is every minute")
    if parts.get("RSCALE") == "GREGORIAN":
        del parts["RSCALE"]
    # dateutil would try each minute in turn for such a part.
    known = _PARTS if parts.get("FREQ") in ("HOURLY", "MINUTELY") else _PARTS | _DAY_PARTS
    if unknown := sorted(parts.keys() - known):
        raise BadTimes(f"the rule “{rule[:100]}” has {unknown[0][:20]}, which is not supported")
    parts.pop("BYSECOND", None)
    return parts


def _until(text: str, first: datetime) -> datetime:
    if "T" not in text:
        return datetime.combine(date.fromisoformat(text), time.max, first.tzinfo)
    return datetime.fromisoformat(text).replace(tzinfo=UTC if text.endswith("Z") else first.tzinfo)


def _repeats(parts: dict[str, str], first: datetime, last: datetime) -> Iterator[datetime]:
    """dateutil seeks the next match until the year 9999, which takes long for "every 30 February".

    So the rule is run in the last years before then that have the same calendar: it recurs every 400 years,
    and within a century every 28.
    """
    back = 28 * ((last.year - 1998) // 28 + 1)
    years = 8000 - back if first.year - back > 1900 and back > 0 else 7600
    text = ";".join(f"{name}={value}" for name, value in parts.items())
    rule = rrulestr(text, dtstart=first.replace(year=first.year + years, tzinfo=None))

    def moved_back() -> Iterator[datetime]:
        # These are how dateutil says that the years, or the weeks of a month, have run out.
        with suppress(ValueError, IndexError, OverflowError):
            for start in rule:
                yield start.replace(year=start.year - years, tzinfo=first.tzinfo)

    return moved_back()
