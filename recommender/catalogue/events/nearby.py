"""Which events a search offers, and how much each appeals before anything is said."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.catalogue.events.dates import NEVER, Agenda, Shape

# Appeal halves with the first quarter of an hour on foot, and is a third for the same time tomorrow.
WALK_MINUTES = 15
WAIT_MINUTES = 24 * 60
WAIT_FALL_OFF = 1.5
# What is on all day can wait; what has begun is missed in part.
ALL_DAY = 0.4
NEARLY_OVER = 0.1


class Upcoming(NamedTuple):
    rows: NDArray[np.intp]
    # (len(rows), 3), as in Date.
    dates: NDArray[np.int64]


def upcoming(
    agenda: Agenda, arrivals: NDArray[np.int64], in_range: NDArray[np.bool_], until: int | None
) -> Upcoming:
    """The events in range that are not over on arrival and start before `until`; of a series, the next."""
    dates = agenda.next_dates(arrivals)
    rows = np.flatnonzero(in_range & (dates[:, 0] < (until or NEVER)))
    rows = rows[dates[rows, 0].argsort(kind="stable")]
    rows = np.sort(rows[np.unique(agenda.series[rows], return_index=True)[1]])
    return Upcoming(rows, dates[rows])


def appeal_of(
    dates: NDArray[np.int64], arrivals: NDArray[np.int64], walks: NDArray[np.int64]
) -> NDArray[np.float64]:
    starts, ends, shapes = dates.T
    waits = np.maximum(starts - arrivals, 0)
    left = np.clip((ends - arrivals) / (ends - starts), NEARLY_OVER, 1)
    timing = np.where((shapes == Shape.ALL_DAY) | (ends - starts > WAIT_MINUTES), ALL_DAY, left)
    return timing * (1 + waits / WAIT_MINUTES) ** -WAIT_FALL_OFF / (1 + walks / WALK_MINUTES)
