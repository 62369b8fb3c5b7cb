"""Scoring every live item, and handing the best to the engine to arrange."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from recommender.engine.interests.arranging import arrange
from recommender.engine.interests.scoring import Weights
from recommender.engine.interests.vectors import Floats, Integers, Vectors
from recommender.feed.agreement import with_agreement
from recommender.feed.stock import code_of
from recommender.feed.timeliness import Group, Offer
from recommender.feed.whereabouts import Whereabouts

# What full freshness is worth, as a share of the lead that the best score has over the mean.
FRESHNESS = 0.25
# The shortlist's length, for each place on the page. It grows where near-duplicates use it up.
DEPTHS = (6, 60, 600)
# Rows drawn at random, which let exploration reach what matches no interest.
STRANGERS = 40
SHORTEST_PAGE, LONGEST_SHORTLIST = 10, 12_000


class Chosen(NamedTuple):
    ids: list[int]
    vectors: Vectors
    explored: list[bool]


NOTHING = Chosen([], Vectors.stack([]), [])


class _Scored(NamedTuple):
    offer: Offer
    groups: list[Group]
    # By row; -inf for what may not be shown.
    merit: Floats

    def best(self, count: int, rng: np.random.Generator) -> Integers:
        """The best rows of all, the best of each group to vary them with, and some at random to explore."""
        start, end = self.groups[0].start, self.groups[-1].end
        merit = self.merit[start:end]
        leaders = [group.start + self.merit[group.start : group.end].argmax() for group in self.groups]
        if len(merit) <= count:
            top = np.arange(len(merit))
        else:
            # Selecting values is several times faster than selecting their positions.
            least = np.partition(merit, -count)[-count]
            top = np.flatnonzero(merit >= least if np.isfinite(least) else merit > least)
            top = top[np.argsort(-merit[top], kind="stable")[:count]]
        rows = np.unique(np.concatenate([top + start, leaders, rng.integers(start, end, STRANGERS)]))
        return rows[np.isfinite(self.merit[rows])]


def _lead(scored: list[_Scored], known: list[int]) -> float:
    """Of the best score over the mean. The items learned from score far above the rest, and count as 0."""
    wanted = []
    for offer, groups, merit in scored:
        scores = merit.copy()
        scores[offer.shelf.rows_of(known)] = 0
        wanted.append(scores[groups[0].start : groups[-1].end])
    return float(max(map(np.max, wanted)) - sum(map(np.sum, wanted)) / sum(map(len, wanted)))


@dataclass(frozen=True)
class Ranking:
    """One traveller's scores for the real items or the samples, of one domain or of all."""

    scored: list[_Scored]
    # How many labels they rest on.
    labels: int = 0

    @classmethod
    def of(
        cls,
        offers: Sequence[Offer],
        weights: Weights,
        where: Whereabouts,
        *,
        sample: bool,
        domain: str,
        known: Collection[int] = (),
    ) -> Self:
        """known: the items that the traveller has given a signal."""
        scored, code = [], code_of(domain)
        for offer in offers:
            if own := [g for g in offer.groups if g.sample == sample and (not domain or g.domain == code)]:
                scored.append(_Scored(offer, own, offer.scores(weights).copy()))
        if scored:
            lead = _lead(scored, list(known))
            for offer, _groups, merit in scored:
                merit += offer.freshness_for(where) * np.float32(FRESHNESS * lead if lead > 1e-6 else 1)
        return cls(scored, len(known))

    def drop(self, ids: Collection[int]) -> None:
        for offer, _groups, merit in self.scored if ids else ():
            merit[offer.shelf.rows_of(list(ids))] = -np.inf

    def hold_back(self, ids: Collection[int]) -> Self:
        """Move some items to a ranking of their own."""
        apart = []
        for offer, groups, merit in self.scored if ids else ():
            rows, own = offer.shelf.rows_of(list(ids)), np.full_like(merit, -np.inf)
            own[rows], merit[rows] = merit[rows], -np.inf
            apart.append(_Scored(offer, groups, own))
        return type(self)(apart, self.labels)

    def choose(self, k: int, rng: np.random.Generator, shown: Vectors, *, agreeing: bool = False) -> Chosen:
        """Up to k items, none of them the same story as another or as one of `shown`."""
        if not self.scored:
            return NOTHING
        for depth in DEPTHS:
            count = min(depth * max(k, SHORTEST_PAGE), LONGEST_SHORTLIST)
            lists = [(one, one.best(count, rng)) for one in self.scored]
            facts = np.concatenate([one.offer.shelf.facts[rows] for one, rows in lists])
            vectors = Vectors.stack([one.offer.shelf.vectors.take(rows) for one, rows in lists])
            merit = np.concatenate([one.merit[rows] for one, rows in lists])
            sources = np.array([facts["outlet"], facts["domain"]])
            scores = with_agreement(vectors, merit) if agreeing and self.labels else merit
            picks = arrange(vectors, scores, sources, k, rng, shown, self.labels)
            rows = [pick.row for pick in picks]
            if len(merit) < count:
                break
            # Where the groups' leaders take most of a page, the best rows may be copies of a few stories.
            crowded = depth == DEPTHS[0] and np.median(merit[rows] if rows else 0) < np.sort(merit)[-count]
            if len(rows) == k and not crowded:
                break
        return Chosen(facts["id"][rows].tolist(), vectors.take(rows), [pick.explored for pick in picks])
