"""An interest's level, from 0 to 10: what its bar shows, and what a traveller can set."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

LOWEST, NEUTRAL, HIGHEST = 0, 5, 10
STEP = 2
PICKED = 9
# From here up an interest lifts places, and is shown as picked.
KEEN = 7


class Learnt(NamedTuple):
    level: int
    # How many labels of each cause about the segment point the way that its level does.
    causes: dict[str, int]
    # Whether all of them are the sample town's places.
    fictional: bool


def level_of(strength: float) -> int:
    """strength: the score of the segment's typical item. By its root, so that the first labels show."""
    return NEUTRAL + round(math.copysign(NEUTRAL * min(abs(strength), 1) ** 0.5, strength))


def strength_of(level: int) -> float:
    return math.copysign((level / NEUTRAL - 1) ** 2, level - NEUTRAL)


def restore(stored: Mapping[str, Any] | None) -> dict[str, Learnt]:
    return {slug: Learnt(*fields) for slug, fields in (stored or {}).items()}
