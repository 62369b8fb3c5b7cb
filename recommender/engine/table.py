"""The candidates of one search, as arrays."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.engine.columns import Column, Distances, Numbers, Texts, Words, as_words, column_of
from recommender.engine.features import Card, Feature, Mask, Op, Rows, Verdict
from recommender.engine.preferences import Preference

# Added to every count of choices, so that the first few travellers do not decide for the rest.
UNCHOSEN = 2


@dataclass(frozen=True, eq=False)
class Table:
    """n places. `appeal` is each one's chance of being wanted before anything is said, up to a factor.

    `confirmed` marks those known to be open; the rest may be. `chosen` is how many travellers have chosen
    each, or None while nobody has chosen any. Branches of a chain have equal `brands`.
    """

    ids: NDArray[np.int64]
    columns: Mapping[str, Column]
    appeal: NDArray[np.float64]
    confirmed: Mask
    chosen: NDArray | None = None
    brands: NDArray[np.int64] | None = None

    @classmethod
    def of(cls, features: Iterable[Feature], cards: Sequence[Card]) -> Self:
        """A table of equally appealing places, all open."""
        columns = {f.name: column_of(f, [card.values.get(f.name) for card in cards]) for f in features}
        ids = np.array([card.id for card in cards], dtype=np.int64)
        return cls(ids, columns, np.ones(len(cards)), np.ones(len(cards), dtype=np.bool_))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def popularity(self) -> NDArray[np.float64] | float:
        """A factor for `appeal`, so that near and often chosen come first."""
        return 1.0 if self.chosen is None else self.chosen + UNCHOSEN

    @cached_property
    def features(self) -> list[Feature]:
        return [column.feature for column in self.columns.values()]

    @cached_property
    def traits(self) -> list[Numbers | Words]:
        """The columns in which places can be alike, less those that are unknown throughout."""
        return [
            column
            for column in self.columns.values()
            if not isinstance(column, Texts) and column.feature.shapes_likeness and not column.blank.all()
        ]

    @cached_property
    def _order(self) -> Rows:
        return np.argsort(self.ids)

    def rows_of(self, ids: Collection[int]) -> Rows:
        """Where places are, in the order given, leaving out those that are not in the table."""
        rows, found = self.locate(ids)
        return rows[found]

    def locate(self, ids: Collection[int]) -> tuple[Rows, Mask]:
        """For each place a row, and whether it is really there."""
        if not len(self):
            return np.zeros(len(ids), dtype=np.intp), np.zeros(len(ids), dtype=np.bool_)
        wanted = np.fromiter(ids, dtype=np.int64, count=len(ids))
        rows = self._order.take(self.ids.searchsorted(wanted, sorter=self._order), mode="clip")
        return rows, self.ids[rows] == wanted

    def between(self, cards: Rows, others: Rows | slice = slice(None)) -> Distances:
        """(traits, cards, others) distances, each from 0 to 1."""
        return np.stack([column.between(cards, others) for column in self.traits])

    def distance_to(self, values: Mapping[str, Any]) -> Distances:
        """(n,) mean distance to a place, which need not be in the table, over its known traits."""
        gaps = [c.distance_to(values[c.feature.name]) for c in self.traits if c.feature.name in values]
        return np.mean(gaps, axis=0) if gaps else np.zeros(len(self), dtype=np.float32)

    def headline(self, values: Mapping[str, Any]) -> tuple[Words, Collection[str]] | None:
        """The words that best say what a place is: its cuisine, or failing that its category."""
        for column in self.columns.values():
            words = values.get(column.feature.name)
            if words and isinstance(column, Words) and not column.feature.volunteered:
                return column, as_words(words)
        return None

    def judge(self, preference: Preference) -> Verdict:
        if preference.op is Op.LIKE:
            return self._alike(preference.value)
        if preference.op is Op.ANY:
            met = np.any(
                [self.judge(Preference(name, Op.WITH, word)).met for name, word in preference.value], axis=0
            )
            return Verdict(met, np.zeros(len(self), dtype=np.bool_))
        column = self.columns.get(preference.feature or "")
        if column is None or preference.op not in column.feature.ops:
            # The operator has since taken the feature away.
            return self._undecided()
        return column.judge(preference.op, preference.value)

    def _alike(self, sample: Card) -> Verdict:
        """Other places that share a headline word with the sample."""
        if not (headline := self.headline(sample.values)):
            return self._undecided()
        column, words = headline
        others = self.ids != sample.id
        return Verdict(
            np.any([column.has.holding(word) for word in words], axis=0) & others, column.blank & others
        )

    def _undecided(self) -> Verdict:
        return Verdict(np.zeros(len(self), dtype=np.bool_), np.ones(len(self), dtype=np.bool_))

    def matching(self, musts: Iterable[Preference]) -> Mask:
        """The places that pass every must."""
        passing = np.ones(len(self), dtype=np.bool_)
        for must in musts:
            passing &= must.admits(self.judge(must))
        return passing

    def doubts(self, musts: Iterable[Preference]) -> NDArray[np.int64]:
        """(n,) how many musts each place passes only because unknowns are included."""
        doubts = np.zeros(len(self), dtype=np.int64)
        for must in musts:
            if must.include_unknown:
                doubts += self.judge(must).unknown
        return doubts

    def numbers(self, name: str) -> NDArray[np.float64]:
        """A numeric feature's values; all unknown if this kind of place does not have it."""
        column = self.columns.get(name)
        return column.values if isinstance(column, Numbers) else np.full(len(self), np.nan)
