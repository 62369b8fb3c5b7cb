"""An interest's level, from 0 to 10: what its bar shows, and what a traveller can set."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

LOWEST, NEUTRAL, HIGHEST = 0, 5, 10
STEP = 3
PICKED = 9
# From here up an interest lifts places, and is shown as picked.
KEEN = 7
# A strength is the score of a segment's typical item. The scale is logarithmic from about the first to the
# second, so that one label shows and fifty still differ from ten.
FAINT, FULL = 0.006, 0.7
_PER_LEVEL = math.log1p(FULL / FAINT) / NEUTRAL


class Learnt(NamedTuple):
    level: int
    # How many labels of each cause about the segment point the way that its level does.
    causes: dict[str, int]
    # Whether all of them are the sample town's places.
    fictional: bool


def level_of(strength: float) -> int:
    return NEUTRAL + round(math.copysign(math.log1p(min(abs(strength), FULL) / FAINT) / _PER_LEVEL, strength))


def strength_of(level: int) -> float:
    return math.copysign(FAINT * math.expm1(abs(level - NEUTRAL) * _PER_LEVEL), level - NEUTRAL)


def restore(stored: Mapping[str, Any] | None) -> dict[str, Learnt]:
    return {slug: Learnt(*fields) for slug, fields in (stored or {}).items()}
