"""The paper's ranker: weighted similarity to the favourite pattern."""

import numpy as np
from numpy.typing import NDArray

from recommender.engine.casebase import Tallies
from recommender.engine.columns import MAYBE, Texts
from recommender.engine.features import PRICE, Mask, Op, Rows
from recommender.engine.query import Query
from recommender.engine.table import Table


class SimilarityRanker:
    def __init__(self, table: Table) -> None:
        self.table = table

    def chances(self, query: Query, tallies: Tallies | None = None) -> NDArray[np.float64]:
        # The paper has no notion of chance, so its suggested critiques split the places by the prior.
        return self.table.appeal * self.table.popularity

    def choose(self, query: Query, chances: NDArray[np.float64], eligible: Mask, k: int) -> Rows:
        table = self.table
        unseen = eligible.copy()
        unseen[table.rows_of(query.seen)] = False
        # It never repeats a card, unless the screen would otherwise be empty.
        rows = np.flatnonzero(unseen if unseen.any() else eligible)
        keys: list[NDArray] = [table.ids, -chances]
        if (distance := self.distance(query)) is not None:
            # NaN sorts last, as an unknown price should.
            keys += [table.numbers(PRICE), ~table.confirmed, distance.round(6)]
        keys.append(table.doubts(query.musts))
        return rows[np.lexsort([key[rows] for key in keys])[:k]]

    def distance(self, query: Query) -> NDArray[np.float64] | None:
        """(n,) sum of w_i * d(x_i, p_i); None while the pattern is blank."""
        table = self.table
        pattern, weights = query.pattern(table.features), query.weights(table.features)
        terms: list[NDArray] = [
            ~table.judge(p).met for p in query.preferences if p.op is Op.ANY and not p.must
        ]
        for name, column in table.columns.items():
            if name in pattern and not isinstance(column, Texts):
                terms.append(weights[name] * column.distance_to(pattern[name]))
                continue
            if asked := [preference for preference in query.preferences if preference.feature == name]:
                # Words in a text, or words ruled out with none left in: there is no value to measure from.
                terms.append(weights[name] * np.mean([~p.admits(table.judge(p)) for p in asked], axis=0))
            if query.sample and column.feature.shapes_likeness and not column.feature.volunteered:
                # A sample with a blank is nearest to the places that have the same blank.
                terms.append(weights[name] * (MAYBE if column.feature.numeric else 1) * ~column.blank)
        return np.sum(terms, axis=0, dtype=np.float64) if terms else None
