"""Dates and times as people and programs write them. What could mean two things is refused."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache

from anyascii import anyascii
from babel.dates import get_day_names, get_month_names

DAY_FIRST, MONTH_FIRST = ORDERS = ("dmy", "mdy")
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "ca", "tr", "ru")
LONGEST = 80
# Those of RFC 822, and others that name one offset wherever they are used.
ZONE_HOURS = {
    **dict.fromkeys(("z", "ut", "utc", "gmt", "wet"), 0),
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9, "kst": 9},
    **{"aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?|\d{8}T\d{4,6}Z?")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
# How a spreadsheet shows a date of 1982 to 2064 in a cell that has lost its format.
_SERIAL = re.compile(r"([345]\d{4})(\.\d+)?")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.] ?(\d\d?)[-/.] ?(\d\d?)|(\d\d)(\d\d))(?!\d)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?", r"(?P<year>\d{4}|\d\d)(?![\d:])"
_NAMED = (
    re.compile(rf"{_DAY}[-/. ]*(?:of |de )?(?P<month>[a-z']+)[-/., ]*(?:del? )?{_YEAR}"),
    re.compile(rf"(?P<month>[a-z']+)[-/. ]+{_DAY}[-/., ]+{_YEAR}"),
    re.compile(r"(?P<year>\d{4})[-/. ]+(?P<month>[a-z']+)[-/. ]+(?P<day>\d\d?)(?!\d)"),
)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:(?:[:.]| ?h ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\b\.?|(?P<unit>h|hs|hrs?|uhr|uur)\b\.?)? ?(?P<zone>.*)"
)
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?):?([0-5]\d)?(?: ?\(?[a-z]{1,5}\)?)?")
_BEFORE_TIME = re.compile(r"[ ,@-]*(?:t(?=\d)|(?:at|um|a las|a|as|alle|ore|om|klo|kl)\b\.?)? *")
_NAMED_HOURS = {"noon": time(12), "midday": time(12), "midnight": time(0)}


class DateError(ValueError):
    """The message quotes the text and says what is wrong with it."""


class AmbiguousDate(DateError):
    pass


def _fold(text: str) -> str:
    if not text.isascii():
        text = re.sub(r" ?[年月년월] ?", "-", unicodedata.normalize("NFKC", text))
        text = anyascii(re.sub(r"[日일] ?(?:\(.\))?", " ", text))
    return " ".join(text.lower().split())


@cache
def _months() -> dict[str, int]:
    """Names that mean one month in all of LANGUAGES."""
    meanings: dict[str, set[int]] = {"sept": {9}}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    meanings.setdefault(_fold(name).split()[-1].strip("."), set()).add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1} | {"mar": 3}


@cache
def _weekday() -> re.Pattern[str]:
    names = {"tues", "thur", "thurs"}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            names |= {_fold(name).strip(".") for name in get_day_names(width, locale=language).values()}
    return re.compile(rf"(?:{'|'.join(map(re.escape, sorted(names, reverse=True)))})[., ]+(?:den |le )?")


def _without_weekday(text: str) -> str:
    return text[day.end() :] if (day := _weekday().match(text)) else text


def order_of(cells: Iterable[str]) -> str | None:
    """DAY_FIRST or MONTH_FIRST, if some of a column's dates can be read only that way and none the other."""
    proven = set()
    for cell in cells:
        if found := _YEAR_LAST.match(_without_weekday(_fold(cell[:LONGEST]))):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                proven.add(DAY_FIRST if first > 12 else MONTH_FIRST)
    return proven.pop() if len(proven) == 1 else None


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 1900 if digits >= "70" else 2000)


def _date(text: str, order: str | None) -> tuple[date, str]:
    """The date that folded text begins with, and the rest."""
    # "mar" is a month, and Tuesday in several languages.
    for start in (_without_weekday(text), text):
        if found := _YEAR_FIRST.match(start):
            return date(*map(int, filter(None, found.groups()))), start[found.end() :]
        if found := _YEAR_LAST.match(start):
            day, month = int(found[1]), int(found[3])
            # Dots are the spelling of countries that put the day first.
            if not order and found[2] != "." and day != month and max(day, month) <= 12:
                raise AmbiguousDate
            if order == MONTH_FIRST or (not order and month > 12):
                day, month = month, day
            return date(_year(found[4]), month, day), start[found.end() :]
        for pattern in _NAMED:
            if (found := pattern.match(start)) and (named := _months().get(found["month"])):
                return date(_year(found["year"]), named, int(found["day"])), start[found.end() :]
    raise ValueError


def _zone(text: str) -> tzinfo | None:
    if not text:
        return None
    if found := _OFFSET.fullmatch(text):
        return timezone(int(f"{found[1]}1") * timedelta(hours=int(found[2]), minutes=int(found[3] or 0)))
    if (hours := ZONE_HOURS.get(text.strip("()"))) is None:
        raise ValueError
    return timezone(timedelta(hours=hours))


def _time(text: str) -> tuple[time, int]:
    """The time in folded text, and 1 if it is 24:00."""
    if text in _NAMED_HOURS:
        return _NAMED_HOURS[text], 0
    found = _TIME.fullmatch(text)
    if not found or not (found["minute"] or found["half"] or found["unit"]):
        raise ValueError
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["half"] == "a" and hour > 12:
        raise ValueError
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "p")
    next_day = (hour, minute, second) == (24, 0, 0)
    return time(0 if next_day else hour, minute, second, tzinfo=_zone(found["zone"])), next_day


def read_time(text: str) -> time:
    """'19:30', '7.30 pm', '19h30'. 24:00 gives 00:00."""
    try:
        return _time(_BEFORE_TIME.sub("", _fold(text[:LONGEST]), count=1))[0]
    except ValueError:
        raise DateError(f"“{text[:LONGEST]}” is not a time; write it like 19:30") from None


def read_moment(text: str, order: str | None = None) -> date | datetime:
    """A date, or a datetime if a time is given; that is aware only if the text gives an offset.

    order: how to read 03/04/2027, from `order_of` or from the user. Without it such a date is ambiguous.
    """
    text = text.strip()[:LONGEST]
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if serial := _SERIAL.fullmatch(text):
        day = date(1899, 12, 30) + timedelta(int(serial[1]))
        seconds = round(float(serial[2] or 0) * 24 * 3600)
        return datetime.combine(day, time()) + timedelta(seconds=seconds) if seconds else day
    try:
        day, rest = _date(_fold(text), order)
        if not (rest := _BEFORE_TIME.sub("", rest, count=1)):
            return day
        clock, days = _time(rest)
        return datetime.combine(day + timedelta(days), clock)
    except AmbiguousDate:
        raise AmbiguousDate(f"“{text}” could be day first or month first") from None
    except (ValueError, OverflowError):
        raise DateError(f"“{text}” is not a date; write it like 2027-04-03 or 2027-04-03 19:30") from None
