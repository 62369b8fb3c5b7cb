"""Read the dates, weeks and days that a rule applies to."""

import calendar
import re
from functools import lru_cache

from .patterns import list_of
from .rules import MONTHS, WEEKDAYS, WEEKEND, Days, NotUnderstood

_MONTH = f"(?:{'|'.join(MONTHS)})"
_WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"
_YEAR = r"(?:199\d|2[01]\d\d)(?!\d)"
_NUMBER = r"\d\d?(?!\d|[:.]\d| [ap]m)\.?"
_SHIFT = r"(?: ?[-+]\d{1,3} days)"
_NTH = rf"{_WEEKDAY} ?\[[-,1-5]+\]"
_DATE = rf"(?:{_YEAR} )?(?:{_MONTH} (?:{_NUMBER}|{_NTH})|easter){_SHIFT}?"
_DATE_ITEM = re.compile(
    rf"{_DATE}(?:-(?:{_DATE}|{_NUMBER})|\+)?(?:,{_NUMBER}(?:-{_NUMBER})?)*"
    rf"|(?:{_YEAR} )?{_MONTH}(?:-(?:{_YEAR} )?{_MONTH})?"
    rf"|{_YEAR}(?:-{_YEAR}(?:/\d\d?)?|\+|(?!-))"
)
DATES = list_of(_DATE_ITEM, ",")

_WEEK_RANGE = rf"{_NUMBER}(?:-{_NUMBER}(?:/\d\d?)?)?"
WEEKS = "week " + list_of(re.compile(_WEEK_RANGE), ",(?:week )?")

_DAY_ITEM = re.compile(rf"([PS]H)({_SHIFT})?|({_NTH}{_SHIFT}?)|({_WEEKDAY}(?:-{_WEEKDAY})*)")
DAYS = list_of(_DAY_ITEM, "[,/ ]")


@lru_cache(maxsize=1024)
def read_days(text: str) -> Days:
    """Read a match of DAYS."""
    mask, nth, holidays = 0, [], []
    for holiday, shift, counted, run in _DAY_ITEM.findall(text):
        if holiday:
            holidays.append((holiday, int(shift.removesuffix("days") or 0)))
        elif counted:
            nth.append(_strict(counted))
        else:
            days = [WEEKDAYS.index(day) for day in run.split("-")]
            if len(days) == 2:  # "Mo-We-Fr" is a list
                days = [(days[0] + step) % 7 for step in range((days[1] - days[0]) % 7 + 1)]
            mask |= sum(1 << day for day in set(days))
    # By the specification "PH Su" is a holiday that falls on a Sunday, but mappers mean either one.
    weekend_too = holidays == [("PH", 0)] and mask >> 6 and not mask & ~WEEKEND
    both = bool(re.match(rf"[PS]H{_SHIFT}? {_WEEKDAY}", text)) and not weekend_too
    return Days(mask, tuple(nth), tuple(dict.fromkeys(holidays)), both)


def read_weeks(text: str) -> str:
    """Read a match of WEEKS."""
    return "week " + re.sub(r"(?<![\d/])\d(?!\d)", r"0\g<0>", re.sub(r"week |\.", "", text))


def read_dates(text: str) -> tuple[str, ...]:
    """Read a match of DATES into ranges that each make sense alone."""
    dates = []
    for item in _DATE_ITEM.findall(text):
        first, *more = re.split(r",(?![^\[]*\])", _strict(item))
        dates.append(_whole(first))
        if more:
            months = re.findall(rf"(?:{_YEAR} )?{_MONTH}(?= \d)", first)
            if not months:
                raise NotUnderstood
            dates += [_whole(f"{months[-1]} {days}") for days in more]
    return tuple(dates)


def _strict(text: str) -> str:
    text = re.sub(r" ?([-+]\d+ days)", r" \1", text.replace(".", "").replace(" [", "["))
    return re.sub(r"(?<![\d\[+/])(?<![\[ ]-)\d(?![\d\]]| days)", r"0\g<0>", text) if "[" not in text else text


def _whole(text: str) -> str:
    """Spell out "Dec 24-26" and "2026 Nov-Mar", whose ends lean on their starts."""
    if short := re.fullmatch(rf"((?:{_YEAR} )?({_MONTH}) (\d\d))-(\d\d)", text):
        start, month, first, last = short.groups()
        if last < first:
            raise NotUnderstood
        return f"{start}-{month} {last}"
    if months := re.fullmatch(rf"({_YEAR}) ({_MONTH})(?:-({_YEAR} )?({_MONTH}))?", text):
        year, first, end_year, last = months.groups("")
        length = calendar.monthrange(2000, MONTHS.index(last or first) + 1)[1]
        return f"{year} {first} 01-{end_year}{last or first} {length}"
    return text
