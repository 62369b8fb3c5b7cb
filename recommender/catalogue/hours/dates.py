"""Whether a day lies in a range of dates.

The library finds the ends that move, such as Easter. Ranges are worked out here because it misreads
those that move or have a year, and takes "Feb 30" for every day.
"""

import calendar
import re
from datetime import date
from functools import lru_cache

from .library import days_in_year, selects
from .rules import MONTHS, NotUnderstood

_END = r"(?:(\d{4}) )?(easter|[A-Z][a-z]{2}(?: \d\d?(?!\d)| \w\w\[[^\]]*\])?)(?: ([-+]\d+) days)?"
_RANGE = re.compile(rf"{_END}(?:-{_END}|(\+))?")


@lru_cache(maxsize=8192)
def includes(dates: str, day: date) -> bool:
    found = _RANGE.fullmatch(dates)
    if not found:
        return selects(dates, day)
    first_year, first, first_shift, last_year, last, last_shift, onwards = found.groups("")
    today = day.toordinal()
    if not (last or onwards):
        if "[" in first and not first_shift:
            return selects(dates, day)
        last, last_shift = first, first_shift
    for year in [int(first_year)] if first_year else range(day.year - 1, day.year + 2):
        start = _bounds(first, year)[0] + int(first_shift or 0)
        if onwards:
            end = today if first_year else date(year, 12, 31).toordinal()
        else:
            end = _bounds(last, int(last_year or year))[1] + int(last_shift or 0)
            if end < start and last != first and not last_year:
                end = _bounds(last, year + 1)[1] + int(last_shift or 0)
        if start <= today <= end:
            return True
    return False


def _bounds(name: str, year: int) -> tuple[int, int]:
    """The first and last day of "Mar", "Mar 05", "Mar Su[1]" or "easter". For "Feb 30" they cross."""
    if name == "easter" or "[" in name:
        if not (days := days_in_year(name, year)):
            raise NotUnderstood
        return min(days), max(days)
    month = MONTHS.index(name[:3]) + 1
    eve, length = date(year, month, 1).toordinal() - 1, calendar.monthrange(year, month)[1]
    if not name[4:]:
        return eve + 1, eve + length
    return eve + min(int(name[4:]), length + 1), eve + min(int(name[4:]), length)
