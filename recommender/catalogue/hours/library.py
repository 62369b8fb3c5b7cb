"""The only door to opening_hours_py, which checks syntax and knows moving dates and holidays."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from functools import cache, lru_cache

from opening_hours import OpeningHours, State, validate

from .rules import NotUnderstood


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A Rust panic is no Exception, and its class cannot be imported.
        raise NotUnderstood from error


def _load(text: str, country: str | None = None) -> OpeningHours:
    # Left to itself the library would load its own maps of borders and time zones.
    return OpeningHours(text, country=country, auto_country=False, auto_timezone=False, max_interval_days=400)


def is_valid(text: str) -> bool:
    with _guarded():
        return validate(text)


@cache
def knows_holidays(country: str) -> bool:
    try:
        with _guarded():
            _load("PH", country)
    except NotUnderstood:
        return False
    return True


@lru_cache(maxsize=4096)
def selects(selector: str, day: date) -> bool:
    with _guarded():
        return _load(selector).is_open(datetime.combine(day, time(12)))


@lru_cache(maxsize=512)
def days_in_year(selector: str, year: int, country: str | None = None) -> frozenset[int]:
    """The ordinals of the days that a selector of a few days, such as "easter" or "PH", picks."""
    first, last = (datetime.combine(date(each, 1, 1), time()) for each in (year, year + 1))
    with _guarded():
        return frozenset(
            day
            for start, end, state, _ in _load(selector, country).intervals(first, last)
            if state == State.OPEN
            for day in range(start.toordinal(), (end or last).toordinal())
        )
