"""One screen's worth of ranking: filter by the musts, then choose the cards."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommender.engine.casebase import Tallies
from recommender.engine.features import Mask, Rows
from recommender.engine.query import Query
from recommender.engine.rankers import Ranker
from recommender.engine.table import Table


@dataclass(frozen=True, eq=False)
class Ranking:
    table: Table
    query: Query
    matching: Mask
    cards: Rows
    # (n,), summing to 1 over the matching places.
    chances: NDArray[np.float64]

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.matching))

    @property
    def shown(self) -> list[int]:
        return self.table.ids[self.cards].tolist()

    @property
    def unseen(self) -> int:
        """How many places "more" has left to show."""
        seen = self.table.rows_of(self.query.seen.union(self.shown))
        return self.count - int(np.count_nonzero(self.matching[seen]))


def rank(
    ranker: Ranker, query: Query, k: int, keep: Sequence[int] = (), tallies: Tallies | None = None
) -> Ranking:
    """Rank for a query. `keep` are cards shown for it before, which stay for as long as all still match.

    `tallies` are those of `casebase.keys_for(query)` that exist. The paper's ranker has no use for them.
    """
    table = ranker.table
    matching = table.matching(query.musts)
    cards, chances = table.rows_of(keep), ranker.chances(query, tallies)
    if not keep or len(cards) < len(keep) or not matching[cards].all():
        eligible = matching.copy()
        if query.paging:
            eligible[table.rows_of(query.seen)] = False
        cards = ranker.choose(query, chances, eligible, k)
    chances = chances * matching
    return Ranking(table, query, matching, cards, chances / (chances.sum() or 1))
