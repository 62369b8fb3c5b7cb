"""The rankers that the default is measured against in simulation. None repeats a card."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from recommender.engine.columns import Words
from recommender.engine.features import Card, Mask
from recommender.engine.preferences import Preference
from recommender.engine.query import Query, Round
from recommender.engine.similarity import SimilarityRanker
from recommender.evaluation.critiquing.entree import CARDS, FEATURES, NAMES, City

SHARPNESS = np.array([0, 10, 25, 25, 50], dtype=np.float32)


@dataclass(eq=False)
class Baseline(ABC):
    city: City
    rng: np.random.Generator
    # On real targets: (n,) training ends, and the visitor's last end.
    popularity: NDArray[np.intp] | None = None
    last: Card | None = None

    @abstractmethod
    def __call__(self, query: Query) -> list[int]:
        """The next screen."""

    def _best(self, query: Query, *costs: NDArray) -> list[int]:
        """The cards with the least costs, of which the last matters most."""
        seen = np.isin(np.arange(len(self.city)), list(query.seen))
        return np.lexsort([self.rng.random(len(self.city)), *costs, seen])[:CARDS].tolist()


def _critiques(query: Query) -> list[Preference]:
    return [past.critique for past in query.rounds if past.critique]


class Musts(Baseline):
    """By the newest critique, then the one before, and so on; then as the paper's ranker."""

    def __call__(self, query: Query) -> list[int]:
        distance = SimilarityRanker(self.city.table).distance(query)
        costs = [] if distance is None else [distance.round(6)]
        return self._best(query, *costs, *(~self.city.meets(critique) for critique in _critiques(query)))


class Incremental(Baseline):
    """The newest critique, then the share of compatible critiques met and the likeness to the chosen card."""

    def __call__(self, query: Query) -> list[int]:
        score = np.zeros(len(self.city))
        held: list[tuple[str | None, Mask]] = []
        for critique in _critiques(query):
            met = self.city.meets(critique)
            held = [(name, old) for name, old in held if name != critique.feature or (old & met).any()]
            held.append((critique.feature, met))
        if held:
            score += 10 * held[-1][1] + 0.75 * np.mean([met for _, met in held], axis=0)
        if chosen := query.sample or self.last:
            score += 0.25 * (1 - self.city.distances[chosen.id])
        if self.popularity is not None:
            score += 0.01 * np.log(self.popularity + 0.5)
        return self._best(query, -score.round(6))


def bayes_prior(city: City, popularity: NDArray[np.intp] | None, last: Card | None) -> NDArray:
    prior = np.ones(len(city)) if popularity is None else popularity + 0.5
    return prior * np.exp(-2 * city.distances[last.id]) if last else prior


@dataclass(eq=False)
class Bayes(Baseline):
    """A posterior over places and sharpness with even weights: the default ranker's starting point."""

    _joint: NDArray[np.float64] = field(init=False)
    _heard: int = 0

    def __post_init__(self) -> None:
        self._joint = np.tile(bayes_prior(self.city, self.popularity, self.last), (len(SHARPNESS), 1))

    def __call__(self, query: Query) -> list[int]:
        for past in query.rounds[self._heard :]:
            self._hear(past)
        self._heard = len(query.rounds)
        chances = self._joint.sum(axis=0)
        chances /= chances.sum() or 1
        pool = np.lexsort([self.rng.random(len(chances)), -chances])[:60]
        distances, worth = self.city.distances[pool], np.where(chances[pool], 0.2 * chances[pool], -9.0)
        nearest, cards = np.ones(len(chances), dtype=np.float32), []
        for _ in range(CARDS):
            covered = np.minimum(distances, nearest)
            best = int(np.argmax(worth - covered @ chances))
            cards.append(int(pool[best]))
            nearest, worth[best] = covered[best], -np.inf
        return cards

    def _hear(self, past: Round) -> None:
        shown = list(past.shown)
        self._joint[:, shown] = 0
        if past.card and past.picked:
            odds = np.exp(-SHARPNESS[:, None, None] * self.city.distances[shown])
            self._joint *= 0.85 * odds[:, shown.index(past.card.id)] / odds.sum(axis=1) + 0.03
        if past.card and past.critique:
            self._joint *= self._likelihood(past.card, past.critique)

    def _likelihood(self, card: Card, critique: Preference) -> NDArray[np.float64]:
        columns = self.city.table.columns
        gaps = self.city.gaps[:, card.id].copy()
        for row, feature in enumerate(FEATURES):
            if feature.numeric:
                blank = columns[feature.name].blank
                gaps[row, blank | blank[card.id]] = 0
        column = columns[critique.feature or ""]
        share = 0.7 * gaps[NAMES.index(column.feature.name)] / np.maximum(gaps.sum(axis=0), 1e-9)
        share += 0.3 / np.maximum(np.count_nonzero(gaps, axis=0), 1)
        possible = 2
        if isinstance(column, Words):
            share /= np.maximum(column.differences(np.array([card.id])), 1)
            possible = max(len(column.has.vocabulary), 1)
        return 0.85 * self.city.meets(critique) * share + 0.15 / (len(FEATURES) * possible)
