"""Turn wall-clock minutes into epoch minutes, across a change of the clocks."""

from bisect import bisect_left
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from .rules import DAY, NotUnderstood

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Stretch(NamedTuple):
    """A few days in one zone, during which the clocks change at most once."""

    days: tuple[tuple[date, int], ...]  # each with its midnight in wall-clock minutes
    before: int
    after: int
    change: int

    def to_epoch(self, wall: int) -> int:
        """A time that the clocks skip is the moment they jump; one they repeat is its first turn."""
        return wall - self.before if wall - self.before < self.change else max(wall - self.after, self.change)


def zone_named(zone: str) -> ZoneInfo:
    try:
        return ZoneInfo(zone)
    except (KeyError, ValueError, OSError) as error:
        raise NotUnderstood from error


def moment_at(minute: int, zone: str) -> datetime:
    return (EPOCH + timedelta(minutes=minute)).astimezone(zone_named(zone))


def midnight_of(day: date) -> int:
    return (day - EPOCH.date()).days * DAY


def offset_at(minute: int, zone: str) -> int:
    return (moment_at(minute, zone).utcoffset() or timedelta()) // timedelta(minutes=1)


@lru_cache(maxsize=256)
def stretch_over(start: int, end: int, zone: str) -> Stretch:
    """The local days whose hours can reach the epoch minutes from start to end."""
    minutes = range(start - 2 * DAY, end + 2 * DAY)
    before, after = offset_at(minutes[0], zone), offset_at(minutes[-1], zone)
    change = minutes[0] + bisect_left(minutes, True, key=lambda minute: offset_at(minute, zone) == after)
    first, last = moment_at(start, zone).date(), moment_at(end, zone).date()
    days = [first + timedelta(n) for n in range(-1, (last - first).days + 1)]
    return Stretch(tuple((day, midnight_of(day)) for day in days), before, after, change)
