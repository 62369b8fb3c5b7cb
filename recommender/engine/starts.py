"""The initialisations that the paper's section 6 compares. Each changes only the order, never who matches."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from recommender.engine.casebase import Tallies
from recommender.engine.features import Mask, Rows
from recommender.engine.query import Query
from recommender.engine.rankers import RANKERS, Ranker
from recommender.engine.table import Table

FULL = "full"


@dataclass(frozen=True)
class Start:
    # Nearer and sooner come first.
    context: bool = True
    # The traveller's own past, and what others chose and criticised.
    history: bool = True
    plans: bool = True
    shuffled: bool = False

    def ranker(self, name: str, table: Table, seed: int) -> Ranker:
        ranker = RANKERS[name](table if self.context else replace(table, appeal=np.ones(len(table))))
        return RandomAtFirst(ranker, seed) if self.shuffled else ranker


STARTS = {
    FULL: Start(),
    "history": Start(context=False),
    "context": Start(history=False),
    "random": Start(context=False, history=False, shuffled=True),
    "no_plans": Start(plans=False),
}


class RandomAtFirst:
    """Draws the first screen by lot, and leaves the later ones to another ranker."""

    def __init__(self, later: Ranker, seed: int) -> None:
        self.table, self._later, self._seed = later.table, later, seed

    def chances(self, query: Query, tallies: Tallies | None = None) -> NDArray[np.float64]:
        return self._later.chances(query, tallies)

    def choose(self, query: Query, chances: NDArray[np.float64], eligible: Mask, k: int) -> Rows:
        if query.rounds:
            return self._later.choose(query, chances, eligible, k)
        rows = np.random.default_rng(self._seed).permutation(np.flatnonzero(eligible))
        # Places that are not known to meet a need or a must still come last.
        return rows[np.argsort(self.table.doubts(query.musts)[rows], kind="stable")[:k]]
