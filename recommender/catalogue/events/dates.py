"""When events are on."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from recommender.catalogue.hours.timetable import LANE

# How long an event with no stated end is taken to last, in minutes.
USUAL_LENGTH = 120
NEVER = LANE - 1


class Shape(IntEnum):
    TIMED = 0
    # Its end is not stated, and is never shown.
    OPEN_ENDED = 1
    # From midnight to midnight at the venue, over one day or several.
    ALL_DAY = 2


class Date(NamedTuple):
    """One occurrence, in epoch minutes. The end is the first minute at which it is over."""

    start: int
    end: int
    shape: int


# As `Place.dates` holds them: starts and ends both rise.
Dates = Sequence[Sequence[int]]


def in_order(dates: Iterable[Date]) -> list[list[int]]:
    """For `Place.dates`. A date within another is left out, and whole days that adjoin become one."""
    kept: list[list[int]] = []
    for start, end, shape in sorted(dates, key=lambda date: (date.start, -date.end, date.shape)):
        if kept and shape == kept[-1][2] == Shape.ALL_DAY and start <= kept[-1][1]:
            kept[-1][1] = max(end, kept[-1][1])
        elif not kept or end > kept[-1][1]:
            kept.append([start, end, int(shape)])
    return kept


def to_come(dates: Dates, minute: int, most: int) -> list[Date]:
    """Those that are not over by a minute, soonest first."""
    first = bisect_right(dates, minute, key=itemgetter(1))
    return [Date(*date) for date in dates[first : first + most]]


def next_date(dates: Dates, minute: int) -> Date | None:
    """The one that is on at a minute, or else the next."""
    return next(iter(to_come(dates, minute, 1)), None)


class Agenda(NamedTuple):
    """The dates of many events, for one binary search. Each event has a last date that never comes."""

    # Each event's ends, moved into a lane of its own.
    keys: NDArray[np.int64]
    # (n_dates, 3), as in Date.
    dates: NDArray[np.int64]
    # Equal for events that are repeats of one another.
    series: NDArray[np.int64]

    @classmethod
    def of(cls, events: Sequence[Dates], series: Sequence[int]) -> Self:
        numbers = chain.from_iterable(chain(*dates, (NEVER, NEVER, Shape.TIMED)) for dates in events)
        dates = np.fromiter(numbers, dtype=np.int64).reshape(-1, 3)
        lanes = np.repeat(np.arange(len(events)) * LANE, [len(own) + 1 for own in events])
        return cls(dates[:, 1] + lanes, dates, np.array(series, dtype=np.int64))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        firsts = np.cumsum([0, *(len(part.series) for part in parts)])
        return cls(
            np.concatenate([part.keys + first * LANE for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.dates for part in parts]),
            np.concatenate([part.series for part in parts]),
        )

    def next_dates(self, arrivals: NDArray[np.int64]) -> NDArray[np.int64]:
        """(n_events, 3): `next_date` of each, with a start of NEVER for one that is over."""
        return self.dates[self.keys.searchsorted(np.arange(len(arrivals)) * LANE + arrivals, "right")]
