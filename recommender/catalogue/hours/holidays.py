"""Public holidays: those of a whole country, and those kept only in parts of it."""

from datetime import date
from functools import lru_cache

from .dates import includes
from .library import days_in_year, knows_holidays
from .rules import WEEKDAYS

# The library's calendars hold only what is kept nationwide, and a time zone does not tell the region.
REGIONAL = {
    "DE": "Jan 06,Mar 08,easter,easter +49 days,easter +60 days,Aug 15,Sep 20,Oct 31,Nov 01,We/Nov 16-Nov 22",
}
PATCHY: frozenset[str] = frozenset()

NO, YES, PERHAPS = (False,), (True,), (False, True)


def has_full_calendar(country: str) -> bool:
    return knows_holidays(country) and country not in PATCHY


@lru_cache(maxsize=2048)
def is_public_holiday(country: str, day: date) -> tuple[bool, ...]:
    """The answers that may be true."""
    if not knows_holidays(country):
        return NO
    nationwide = days_in_year("PH", day.year, country)
    if day.toordinal() in nationwide:
        return YES
    if not nationwide:  # The calendars end after some decades.
        return PERHAPS
    return PERHAPS if any(_falls_on(dates, day) for dates in REGIONAL.get(country, "").split(",")) else NO


def _falls_on(dates: str, day: date) -> bool:
    weekday, _, dates = dates.rpartition("/")
    return bool(dates) and weekday in ("", WEEKDAYS[day.weekday()]) and includes(dates, day)
