"""One value's hours on real days, in a real place."""

from datetime import date, datetime, timedelta
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

from ..geography import country_of
from .dates import includes
from .holidays import PERHAPS, has_full_calendar, is_public_holiday
from .library import selects
from .localtime import midnight_of, moment_at, offset_at, stretch_over
from .plans import ENDLESS, MAYBE, SHUT, SURE, WHOLLY_UNKNOWN, Plan, agreed, combine, plan_of
from .reading import read
from .rules import ANY_DAY, DAY, NOON, UNKNOWN, NotUnderstood, Rule, Span
from .sun import sun_minute

MAX_DOUBTS = 4

Holidays = frozenset[tuple[str, int]]
_ORDINARY: Holidays = frozenset()


class Site(NamedTuple):
    zone: str
    lat: float
    lon: float


class Schedule:
    __slots__ = ("_by_weekday", "_dated", "follows_sun", "holidays", "rules")

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self.rules = rules
        self.holidays = tuple({holiday for rule in rules for holiday in rule.days.holidays})
        self.follows_sun = any(span.follows_sun for rule in rules for span in rule.spans)
        self._dated = self.follows_sun or any(rule.dates or rule.weeks or rule.days.nth for rule in rules)
        self._by_weekday: list[Plan | None] = [None] * 7

    def plan(self, day: date, site: Site) -> Plan:
        """The periods that start on a day. If it may be a holiday, only what holds either way is sure."""
        try:
            cases = _holiday_cases(self.holidays, site.zone, day) if self.holidays else None
            if cases:
                plans = (self._plan(day, site, case) for case in cases)
                return reduce(lambda one, other: combine(one, other, agreed), plans)
            if self._dated:
                return self._plan(day, site, _ORDINARY)
        except NotUnderstood:
            return WHOLLY_UNKNOWN
        if (plan := self._by_weekday[day.weekday()]) is None:
            plan = self._by_weekday[day.weekday()] = self._plan(day, site, _ORDINARY)
        return plan

    def periods(self, site: Site, start: int, end: int) -> list[tuple[int, int, int]]:
        """Sorted, disjoint (start, end, mark) in epoch minutes, complete between the two given."""
        stretch = stretch_over(start, end, site.zone)
        periods: list[tuple[int, int, int]] = []
        for day, midnight in stretch.days:
            today = [(midnight + first, midnight + last, mark) for first, last, mark in self.plan(day, site)]
            if today and periods and today[0][0] < periods[-1][1]:
                periods = list(combine(tuple(periods), tuple(today), _after_last_night))
            else:
                periods += today
        if stretch.before == stretch.after:
            offset = stretch.before
            return [(first - offset, last - offset, mark) for first, last, mark in periods if mark != SHUT]
        moved = ((stretch.to_epoch(first), stretch.to_epoch(last), mark) for first, last, mark in periods)
        return [(first, last, mark) for first, last, mark in moved if first < last and mark != SHUT]

    def _plan(self, day: date, site: Site, holidays: Holidays) -> Plan:
        rules = [rule for rule in self.rules if _applies(rule, day, holidays)]
        if self.follows_sun:
            rules = [_by_the_clock(rule, day, site) for rule in rules]
        return plan_of(tuple(rules))


@lru_cache(maxsize=8192)
def schedule_of(text: str) -> Schedule | None:
    rules = read(text)
    return Schedule(rules) if rules else None


def holidays_uncertain(text: str, zone: str) -> bool:
    """Whether the hours depend on holidays that we have no full calendar for."""
    schedule = schedule_of(text)
    kinds = {kind for kind, _ in schedule.holidays} if schedule else set()
    return "SH" in kinds or ("PH" in kinds and not has_full_calendar(country_of(zone)))


def week(
    text: str, zone: str, lat: float, lon: float, first: date
) -> list[tuple[date, list[tuple[datetime, datetime | None]]]] | None:
    """Seven days of open periods in local time; an overnight period belongs to the day it starts.

    An open end is None. A day without periods is closed, so the whole answer is None when the value
    is not understood or leaves one of the days in doubt.
    """
    if not (schedule := schedule_of(text)):
        return None
    try:
        stretch = stretch_over(midnight_of(first) - DAY, midnight_of(first) + 8 * DAY, zone)
    except NotUnderstood:
        return None
    days = []
    for day in (first + timedelta(n) for n in range(7)):
        plan = schedule.plan(day, Site(zone, lat, lon))
        periods: list[tuple[datetime, datetime | None]] = []
        for start, end, mark in plan:
            if mark >= ENDLESS:
                opens, closes = (
                    moment_at(stretch.to_epoch(midnight_of(day) + m), zone) for m in (start, end)
                )
                if periods and periods[-1][1] == opens:
                    opens = periods.pop()[0]
                periods.append((opens, closes if mark == SURE else None))
        if not periods and any(mark == MAYBE for _, _, mark in plan):
            return None
        days.append((day, periods))
    return days


def _after_last_night(last_night: int, today: int) -> int:
    return SHUT if today == SHUT else max(last_night, today)


@lru_cache(maxsize=1024)
def _holiday_cases(holidays: tuple[tuple[str, int], ...], zone: str, day: date) -> tuple[Holidays, ...]:
    """Each set of these holiday selectors that may hold on the day; nothing on an ordinary day."""
    answers = [
        is_public_holiday(country_of(zone), day - timedelta(shift)) if kind == "PH" else PERHAPS
        for kind, shift in holidays
    ]
    if answers.count(PERHAPS) > MAX_DOUBTS:
        raise NotUnderstood
    cases = tuple(
        frozenset(holiday for holiday, holds in zip(holidays, case, strict=True) if holds)
        for case in product(*answers)
    )
    return cases if any(cases) else ()


def _applies(rule: Rule, day: date, holidays: Holidays) -> bool:
    days = rule.days
    if days != ANY_DAY:
        weekday = days.mask >> day.weekday() & 1 or (days.nth and any(selects(n, day) for n in days.nth))
        holiday = not holidays.isdisjoint(days.holidays)
        if not ((weekday and holiday) if days.both else (weekday or holiday)):
            return False
    if rule.dates and not any(includes(dates, day) for dates in rule.dates):
        return False
    return not rule.weeks or selects(rule.weeks, day)


def _by_the_clock(rule: Rule, day: date, site: Site) -> Rule:
    """The rule with that day's times in place of sun events."""

    def minute(event: str, shift: int, days_later: int = 0) -> int:
        if not event:
            return shift + days_later * DAY
        on = day + timedelta(days_later)
        found = sun_minute(event, on, site.lat, site.lon, offset_at(midnight_of(on) + NOON, site.zone))
        if found is None:
            raise NotUnderstood
        return min(max(found + shift + days_later * DAY, 0), 2 * DAY)

    def fix(span: Span) -> Span:
        start, end = minute(span.start_event, span.start), minute(span.end_event, span.end)
        # "sunset-02:00" runs into the next day, but "17:00-sunset" is empty in winter.
        from_evening = span.start_event in ("sunset", "dusk") or start >= NOON
        to_morning = (
            span.end_event in ("sunrise", "dawn") if span.end_event else end < (4, 12)[from_evening] * 60
        )
        if end < start and to_morning:
            end = minute(span.end_event, span.end, days_later=1)
        return Span(start, max(start, end), span.open_end)

    try:
        return rule._replace(spans=tuple(fix(span) if span.follows_sun else span for span in rule.spans))
    except NotUnderstood:
        return rule._replace(spans=(), state=UNKNOWN)
