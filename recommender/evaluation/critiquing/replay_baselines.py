"""The models that the default ranker is measured against on logged sessions. Each scores every place."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recommender.evaluation.critiquing.entree import Entree

Steps = Sequence[tuple[int, str]]
NEIGHBOURS = 100


class Neighbours:
    """The training sessions nearest by cosine over steps and their restaurants vote for their ends."""

    def __init__(self, data: Entree) -> None:
        self.places = len(data.city)
        self.ends = np.array([session.end for session in data.training])
        tokens = [_tokens(session.steps) for session in data.training]
        self.norms = np.sqrt([len(held) or 1 for held in tokens])
        holders = defaultdict(list)
        for row, held in enumerate(tokens):
            for token in held:
                holders[token].append(row)
        self.holders = {token: np.array(rows) for token, rows in holders.items()}

    def __call__(self, steps: Steps) -> NDArray:
        found = [self.holders[token] for token in _tokens(steps) if token in self.holders]
        if not found:
            return np.zeros(self.places)
        rows, shared = np.unique(np.concatenate(found), return_counts=True)
        alike = (shared / self.norms[rows]).round(9)
        near = alike >= np.sort(alike)[-NEIGHBOURS:][0]
        return np.bincount(self.ends[rows[near]], alike[near], self.places).round(7)


def _tokens(steps: Steps) -> set[Hashable]:
    return {*steps, *(place for place, _ in steps)}


class LogLinear:
    """A softmax regression whose weights were fitted on Entree's logs of late 1998."""

    def __init__(self, data: Entree) -> None:
        self.city, self.popularity = data.city, data.popularity
        self.counts: dict[Hashable, Counter[int]] = defaultdict(Counter)
        for session in data.training:
            for key in {*_tokens(session.steps), *pairwise([None, *session.steps])}:
                self.counts[key][session.end] += 1
            pages = [*(place for place, _ in session.steps[1:]), session.end]
            for step, page in zip(session.steps, pages, strict=False):
                self.counts["next", step][page] += 1

    def __call__(self, steps: Steps) -> NDArray[np.float64]:
        *_, before, step = None, *steps
        last, given = steps[-1][0], list({place for place, _ in steps})
        score = 0.18 * np.log(self.popularity + 0.5)
        score -= 0.21 * self.city.distances[last] + 2.03 * self.city.distances[given].mean(axis=0)
        for critique in self.city.query(steps[-1:]).newest:
            score += 0.65 * self.city.meets(critique)
        score[given] -= 0.18
        score[last] -= 0.48
        score += 0.39 * self._g(step) + 0.15 * self._g(("next", step)) + 0.17 * self._g((before, step))
        return score + 1.33 * np.mean([self._g(place) for place in given], axis=0)

    def _g(self, key: Hashable) -> NDArray[np.float64]:
        counts = np.zeros(len(self.city))
        if found := self.counts.get(key):
            counts[list(found)] = list(found.values())
        return np.log1p(200 * counts / (counts.sum() + 10))
