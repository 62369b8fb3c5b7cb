"""Which items a feed may show at one minute, and how fresh each is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recommender.catalogue import geography
from recommender.catalogue.listings import DAY, Spot
from recommender.content.models import TV, Domain
from recommender.engine.interests.scoring import Weights
from recommender.engine.interests.vectors import Floats, Integers
from recommender.feed.shelves import Facts, Shelf
from recommender.feed.stock import Stock, code_of
from recommender.feed.whereabouts import Whereabouts
from recommender.plans.current import REACH_M

# In minutes. Freshness is 1 for what is new or on now, and halves with each half-life of age or of waiting.
HALF_LIFE, TV_HALF_LIFE = 3 * DAY, 6 * 60
# How far ahead something counts as soon.
SOON, TV_SOON = 30 * DAY, 2 * DAY
# The freshness of an item in a domain that does not age.
AGELESS = 0.5
KEPT_SCORES = 8


class Group(NamedTuple):
    sample: bool
    domain: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Offer:
    """What one shelf has to show."""

    shelf: Shelf
    # By row; -inf for what is over, too far ahead or out of date.
    freshness: Floats
    groups: list[Group]
    # The rows that are at a place and not over, and their facts.
    placed: Integers
    places: Facts

    @cached_property
    def scores(self) -> Callable[[Weights], Floats]:
        """The latest are kept, since one visit asks for several pages. Callers must not change them."""
        return lru_cache(KEPT_SCORES)(self.shelf.scores)

    def freshness_for(self, where: Whereabouts) -> Floats:
        """A copy, with only the events that are near the traveller, or at and during one of their trips."""
        freshness = self.freshness.copy()
        if len(self.placed) and (where.here or where.stays):
            if where.here:
                freshness[self.placed[~self._near(where.here)]] = -np.inf
            else:
                freshness[self.placed] = -np.inf
            for spot, starts, ends in where.stays:
                during = (self.places["starts"] < ends) & (self.places["expires"] > starts)
                rows = self.placed[during & self._near(spot)]
                freshness[rows] = np.maximum(self.freshness[rows], 0)
        return freshness

    def _near(self, spot: Spot) -> np.ndarray:
        return geography.distances_m(spot.lat, spot.lon, self.places["lat"], self.places["lon"]) <= REACH_M


@dataclass(frozen=True, eq=False)
class Offers:
    offers: list[Offer]
    domains: dict[str, Domain]
    # Of the real items and of the samples, the domains that have something to show.
    stocked: dict[bool, list[Domain]]
    # Whether any real item is live, even if it is too far ahead to show.
    real: bool


@lru_cache(maxsize=1)
def offers_at(stock: Stock, minute: int) -> Offers:
    domains = {domain.slug: domain for domain in Domain.objects.all()}
    ageless = [code_of(slug) for slug, domain in domains.items() if not domain.ages]
    offers, real = [], False
    for shelf in filter(len, stock.shelves):
        facts, live = shelf.facts, ~(shelf.facts["expires"] <= minute)
        if shelf is stock.main:
            live[shelf.rows_of(stock.changed)] = False
        real |= bool((live & ~facts["sample"]).any())
        freshness = np.where(live, _freshness(facts, minute, ageless), np.float32(-np.inf))
        placed = np.flatnonzero(live & ~np.isnan(facts["lat"]))
        live[:] = np.isfinite(freshness)
        live[placed] = True
        bounds = shelf.group_starts.tolist()
        groups = [
            Group(bool(facts["sample"][start]), int(facts["domain"][start]), start, end)
            for start, end in pairwise(bounds)
            if live[start:end].any()
        ]
        offers.append(Offer(shelf, freshness, groups, placed, facts[placed]))
    found = {(group.sample, group.domain) for offer in offers for group in offer.groups}
    stocked = {
        sample: [domain for slug, domain in domains.items() if (sample, code_of(slug)) in found]
        for sample in (False, True)
    }
    return Offers(offers, domains, stocked, real)


def _freshness(facts: Facts, minute: int, ageless: list[int]) -> Floats:
    timed, on_tv = ~np.isnan(facts["starts"]), facts["domain"] == code_of(TV)
    gap = np.maximum(np.where(timed, facts["starts"] - minute, minute - facts["ranked"]), 0)
    freshness = np.exp2(-gap / np.where(timed & on_tv, TV_HALF_LIFE, HALF_LIFE)).astype(np.float32)
    freshness[~timed & np.isin(facts["domain"], ageless)] = AGELESS
    freshness[timed & (gap > np.where(on_tv, TV_SOON, SOON))] = -np.inf
    return freshness
