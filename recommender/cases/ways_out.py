"""What to offer when the musts, the radius or the hour leave nothing to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from recommender.catalogue.geography import MAX_RADIUS_M
from recommender.catalogue.nearby import Nearby, find_nearby, next_openings
from recommender.catalogue.schema import Version
from recommender.engine.features import Mask
from recommender.engine.preferences import Preference
from recommender.engine.ranking import Ranking
from recommender.engine.relaxations import held_back, smallest_drops

WIDER_M = (1000, 2000, 5000, 10_000, 20_000, MAX_RADIUS_M)
# An opening is no use if the place is shut again on arrival, so a few are tried.
OPENINGS_TRIED = 5


class Way(StrEnum):
    DROP = "drop"
    SOFTEN = "soften"
    INCLUDE_UNKNOWN = "include_unknown"
    WIDEN = "widen"
    LATER = "later"


@dataclass(frozen=True)
class Relaxation:
    way: Way
    # How many places it adds, and the distance to the nearest of them.
    count: int
    nearest_m: int
    musts: Sequence[Preference] = ()
    radius_m: int | None = None
    at: int | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """For `conversation.relax`."""
        keys = [must.key for must in self.musts]
        if self.way in (Way.SOFTEN, Way.INCLUDE_UNKNOWN):
            return {self.way.value: keys[0]}
        return {
            name: value
            for name, value in (("drop", keys), ("radius_m", self.radius_m), ("at", self.at))
            if value
        }


def relaxations(nearby: Nearby, ranking: Ranking, version: Version) -> list[Relaxation]:
    """Including unknowns is always on offer; the rest only on a screen with no cards."""
    musts = ranking.query.musts
    found = [
        _way(Way.INCLUDE_UNKNOWN, nearby, o.places, musts=o.musts) for o in held_back(nearby.table, musts)
    ]
    if len(ranking.cards):
        return found
    if not ranking.count:
        drops = [_way(Way.DROP, nearby, o.places, musts=o.musts) for o in smallest_drops(nearby.table, musts)]
        single = [replace(drop, way=Way.SOFTEN) for drop in drops if len(drop.musts) == 1]
        newest = sorted(single, key=lambda soft: musts.index(soft.musts[0]))[-1:]
        found = [*drops, *found, *newest]
    found += _elsewhere(nearby, musts, version, later=not ranking.count)
    if not found and not ranking.count and (own := [must for must in musts if not must.standing]):
        # No one change is enough.
        ways = _elsewhere(nearby, ranking.query.needs, version, later=True)
        found = [replace(way, musts=own) for way in ways]
    return found


def _elsewhere(
    nearby: Nearby, musts: Sequence[Preference], version: Version, *, later: bool
) -> Iterator[Relaxation]:
    search = nearby.search
    for radius_m in (wider for wider in WIDER_M if wider > search.radius_m):
        wider = find_nearby(replace(search, radius_m=radius_m), version)
        if (added := wider.table.matching(musts) & (wider.distances > search.radius_m)).any():
            yield _way(Way.WIDEN, wider, added, radius_m=wider.search.radius_m)
            break
    for minute in next_openings(search, musts, version)[:OPENINGS_TRIED] if later else ():
        then = find_nearby(replace(search, minute=minute, since=minute), version)
        if (opened := then.table.matching(musts)).any():
            yield _way(Way.LATER, then, opened, at=minute)
            break


def _way(way: Way, nearby: Nearby, places: Mask, **change: Any) -> Relaxation:
    return Relaxation(way, int(np.count_nonzero(places)), int(nearby.distances[places].min()), **change)
