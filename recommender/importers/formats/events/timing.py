"""From a row's cells for days and times to its runs."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, TypeVar

from recommender.catalogue.events.repeats import Moment, Run
from recommender.catalogue.hours.vocabulary import fold
from recommender.importers.formats.events.weekdays import Weekdays
from recommender.importers.formats.records import BadValue, quoted
from spreadsheets.dates import AmbiguousDate, DateError, read_moment, read_time

T = TypeVar("T")
MOST_SPANS = 1000
DAY_FIELDS = ("date", "start", "end_date", "end", "except")
_YES = {"1", "true", "yes", "y", "x", "ja", "si", "sim", "oui", "wahr", "verdadero", "vrai"}
_NO = {"0", "false", "no", "n", "nein", "nao", "non", "falsch", "falso", "faux"}
_ALL_DAY = re.compile(r"all.?day|ganzta\w+|todo el dia|toute la journee|tutto il giorno|終日")
_THROUGH = re.compile(r"\s*[–—~〜]\s*|\s+(?:-|to|till|until|bis|al?|au|à)\s+|(?<=\d\d)/(?=\d{4}-)", re.I)
_AND = re.compile(r"\s*(?:[;|\n&]|,(?!\s*\d{4}(?![-/.\d]))|\s(?:and|und|y|et|e)\s)\s*")
_BYDAY = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LENGTH = re.compile(
    r"(?:pt)?(?:(\d+(?:[.,]\d+)?) ?(?:h[a-z]*\.?|std\.?|:(?=\d\d)) ?)?(?:(\d+) ?(?:m[a-z]*\.?|:00)?)?"
)
_TO = r" ?(?:[-–—]|to|bis|al?|au) ?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = r"[^\W\d]{3,}\.?"
# Ranges of days that give their month or year once, and how to write them out.
_SHORT_RANGES = (
    (rf"(\d\d?)\.?{_TO}(\d\d?)(\.\d\d?\.\d{{4}})", r"\1\3 – \2\3"),
    (rf"(\d\d?\.\d\d?)\.{_TO}(\d\d?\.\d\d?)(\.\d{{4}})", r"\1\3 – \2\3"),
    (rf"({_DAY})\.?{_TO}({_DAY})\.?( (?:de )?{_MONTH},? (?:de )?\d{{4}})", r"\1\3 – \2\3"),
    (rf"({_DAY}\.? {_MONTH}) ?[-–—] ?({_DAY}\.? {_MONTH})(,? \d{{4}})", r"\1\3 – \2\3"),
    (rf"({_MONTH} )({_DAY}){_TO}({_DAY})(,? \d{{4}})", r"\1\2\4 – \1\3\4"),
    (rf"({_MONTH} {_DAY}){_TO}({_MONTH} {_DAY})(,? \d{{4}})", r"\1\3 – \2\3"),
)
_FROM = re.compile(r"^(?:from|ab|vom|von|du|dès|del|desde|dal|dalle|vanaf) ", re.I)
_BARE_TIME = re.compile(r"([01]?\d|2[0-3])([0-5]\d)?")
MIDNIGHT, LAST_MINUTE = time(), time(23, 59)


class Said(NamedTuple):
    """What cells say of a start or of an end."""

    day: date | None = None
    clock: time | None = None
    # Whether one cell gave both.
    joined: bool = False


def yes_or_no(cell: str) -> bool | None:
    return True if fold(cell) in _YES else False if fold(cell) in _NO else None


def split_list(cell: str) -> list[str]:
    return [part for part in _AND.split(cell) if part]


@lru_cache(maxsize=4096)
def _written_out(cell: str, field: str) -> str:
    cell = _FROM.sub("", cell)
    # A lone 0 or 1 may be a flag, or a time that a spreadsheet has lost.
    if field.endswith("time") and len(cell) > 1 and (bare := _BARE_TIME.fullmatch(cell)):
        return f"{bare[1]}:{bare[2] or '00'}"
    for pattern, whole in _SHORT_RANGES if len(cell) < 50 else ():
        if found := re.fullmatch(pattern, cell):
            return found.expand(whole)
    return cell


def dates_in(cell: str) -> Iterator[str]:
    """The parts of a cell that may each be a date."""
    yield from (side for part in split_list(cell) for side in _THROUGH.split(part))


def _or_else(read: Callable[[], T], other: Callable[[], T]) -> T:
    """If both fail, it is with the first one's error."""
    try:
        return read()
    except AmbiguousDate:
        raise
    except DateError as error:
        try:
            return other()
        except AmbiguousDate:
            raise
        except DateError:
            raise error from None


@lru_cache(maxsize=4096)
def _one(cell: str, order: str | None) -> Said:
    if len(cell) <= len("12:30:00 p.m."):
        with suppress(DateError):
            # 10.11.12 is a day.
            if cell.count(".") < 2 or cell[-1] in "mM.":
                return Said(None, read_time(cell))
    moment = read_moment(cell, order)
    if isinstance(moment, datetime):
        return Said(moment.date(), moment.timetz().replace(second=0, microsecond=0), joined=True)
    return Said(moment)


def _pair(cell: str, order: str | None) -> tuple[Said, Said]:
    """One day or time, or a range of them."""

    def sides(parts: list[str]) -> tuple[Said, Said]:
        if len(parts) != 2:
            raise DateError
        first, last = (part.strip() for part in parts)
        end = _one(last, order)
        # In "7-9 pm" and "19-21 Uhr", the last word is for both.
        if (word := re.search(r"[^\d:. ].*$", last)) and re.fullmatch(r"\d\d?([:.]\d\d)?", first):
            if (start := _one(f"{first} {word[0]}", order)).clock <= end.clock or "m" not in word[0].lower():  # type: ignore[operator]
                return start, end
            return _one(f"{first} {'am' if 'p' in word[0].lower() else 'pm'}", order), end
        return _one(first, order), end

    if len(parts := _THROUGH.split(cell)) == 2:
        return _or_else(lambda: sides(parts), lambda: (_one(cell, order), Said()))
    # Read whole, "19:00-21:00" is a time with an offset.
    head, _dash, tail = cell.rpartition("-")
    if head and "T" not in cell and not re.search(r"\d .*\d:\d\d:\d\d|\d-\d\d?$|(?:UTC|GMT)$", head):
        with suppress(DateError):
            return sides([head, tail])
    return _one(cell, order), Said()


def _both(known: Said, more: Said) -> Said:
    """A column of times says more than the 00:00 or 23:59 that comes with a day."""
    if more.clock and (not more.day or not known.clock or known.joined):
        return Said(known.day or more.day, more.clock, more.joined)
    return known._replace(day=known.day or more.day)


@dataclass(frozen=True)
class Timing:
    """Reads the rows of one table. Raises BadValue, BadTimes or DateError."""

    order: str | None
    weekdays: Weekdays

    def runs(self, row: Mapping[str, str], zone: str = "") -> list[Run]:
        runs = []
        for start, end in self._spans(row):
            if start.day is None:
                raise BadValue("it has no date")
            all_day = yes_or_no(row.get("all_day", ""))
            if all_day and end.clock == MIDNIGHT and not end.joined and end.day and end.day > start.day:
                # Outlook ends a whole day at the next one's 00:00.
                end = Said(end.day - timedelta(1))
            if all_day or (start.clock in (None, MIDNIGHT) and end.clock in (None, MIDNIGHT, LAST_MINUTE)):
                start, end = Said(start.day), Said(end.day)
            elif end.joined and not start.joined and end.clock in (MIDNIGHT, LAST_MINUTE):
                end = Said(end.day)
            elif start.clock is None:
                start = start._replace(clock=MIDNIGHT)
            runs.append(self._run(row, start, end, zone))
        return runs

    def _listed(self, cell: str, *, ended: bool = False) -> list[tuple[Said, Said]]:
        """ended: whether another cell gives the end, so that the -04:00 after a time is its offset."""
        if not cell or _ALL_DAY.fullmatch(fold(cell)):
            return [(Said(), Said())]
        if ended:
            return _or_else(lambda: [(_one(cell, self.order), Said())], lambda: self._listed(cell))
        return _or_else(
            lambda: [_pair(cell, self.order)],
            lambda: [_pair(part, self.order) for part in split_list(cell)] or [_pair(cell, self.order)],
        )

    def _spans(self, row: Mapping[str, str]) -> list[tuple[Said, Said]]:
        last = Said()
        for field in ("end_date", "end", "end_time"):
            if cell := row.get(field):
                last = _both(last, _one(_written_out(cell, field), self.order))
        spans = [(Said(), last)]
        for field in ("date", "start", "time"):
            listed = self._listed(_written_out(row.get(field, ""), field), ended=bool(last.clock))
            if len(spans) * len(listed) > MOST_SPANS:
                raise BadValue(f"it lists more than {MOST_SPANS} days and times")
            spans = [(_both(start, one), _both(end, other)) for start, end in spans for one, other in listed]
        return spans

    def _run(self, row: Mapping[str, str], start: Said, end: Said, zone: str) -> Run:
        assert start.day
        first, last = start.day, end.day or start.day
        if last < first:
            raise BadValue("it ends before it starts")
        without = [Moment.of(day) for day in self._days_off(row.get("except", ""))]
        rule = row.get("rule", "").upper().removeprefix("RRULE:")
        weekdays = self.weekdays.read(row.get("weekdays", "")) if last > first else set()
        overnight = bool(
            start.clock and end.clock and start.clock.tzinfo == end.clock.tzinfo and end.clock < start.clock
        )
        one_stretch = (
            not start.clock or (start.joined and end.joined) or (overnight and (last - first).days == 1)
        )
        daily = last > first and not rule and bool(weekdays or without or not one_stretch)
        if daily:
            days = ",".join(_BYDAY[day] for day in sorted(weekdays) or range(7))
            rule, last = f"FREQ=WEEKLY;BYDAY={days};UNTIL={last:%Y%m%d}", first
        if not start.clock:
            return Run(
                Moment.of(first), Moment.of(last + timedelta(last < date.max)), rule, without, strict=daily
            )
        begins = datetime.combine(first, start.clock)
        ends = None
        if end.clock:
            if overnight and last == first and end.joined and not daily:
                raise BadValue("it ends before it starts")
            ends = datetime.combine(last + timedelta(overnight and last == first), end.clock)
        elif length := row.get("duration"):
            ends = begins + _length(length)
        return Run(
            Moment.of(begins, zone), Moment.of(ends, zone) if ends else None, rule, without, strict=daily
        )

    def _days_off(self, cell: str) -> Iterator[date]:
        for start, end in self._listed(cell) if cell else ():
            if not start.day or not 0 <= (days := ((end.day or start.day) - start.day).days) <= MOST_SPANS:
                raise BadValue(f"the excluded days {quoted(cell)} cannot be read")
            yield from (start.day + timedelta(step) for step in range(days + 1))


def _length(cell: str) -> timedelta:
    """A bare number is minutes, unless it is too few for that."""
    found = _LENGTH.fullmatch(cell.lower()) if len(cell) < 20 else None
    if not found or (cell.isdecimal() and 0 < int(cell) < 10) or max(map(len, found.groups(""))) > 4:
        raise BadValue(f"the duration {quoted(cell)} is unclear; write it like 90 min or 2 h")
    return timedelta(hours=float((found[1] or "0").replace(",", ".")), minutes=int(found[2] or 0))
