"""The paper's query (musts, favourite pattern, weights), and how each move changes it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, Self

from recommender.engine.columns import COMPARISONS, as_words
from recommender.engine.features import Card, Feature, Op
from recommender.engine.preferences import Preference, merge

_STEPS = {Op.LESS: -1, Op.MORE: 1, Op.AT_MOST: 0, Op.AT_LEAST: 0}


@dataclass(frozen=True)
class Round:
    """A screen that the traveller passed over, and what they said of it, if anything."""

    shown: tuple[int, ...]
    card: Card | None = None
    critique: Preference | None = None
    # False when the card was not the traveller's pick, but only what a suggested critique compared with.
    picked: bool = True


@dataclass(frozen=True)
class Query:
    # The musts and wishes in force, oldest first.
    preferences: tuple[Preference, ...] = ()
    # What was asked for before the first screen.
    stated: tuple[Preference, ...] = ()
    # The first weights, not normalised; 1 for a feature that is not named.
    emphasis: Mapping[str, float] = field(default_factory=dict)
    rounds: tuple[Round, ...] = ()
    # The last move was "more".
    paging: bool = False

    @classmethod
    def first(cls, stated: Iterable[Preference] = (), *, gamma: float = 2) -> Self:
        """Start from uniform weights, raising each stated feature's to gamma times the largest (eq. 11)."""
        preferences: tuple[Preference, ...] = reduce(merge, stated, ())
        emphasis = {preference.feature: gamma for preference in preferences if preference.feature}
        return cls(preferences, preferences, emphasis)

    def criticise(
        self, shown: Sequence[int], card: Card, critique: Preference, *, picked: bool = True
    ) -> Self:
        rounds = (*self.rounds, Round(tuple(shown), card, critique, picked))
        return type(self)(merge(self.preferences, critique), self.stated, self.emphasis, rounds)

    def more(self, shown: Sequence[int]) -> Self:
        return replace(self, rounds=(*self.rounds, Round(tuple(shown))), paging=True)

    def drop(self, keys: Collection[str]) -> Self:
        """Remove preferences, and with them all that was inferred from the critiques behind them."""
        kept = tuple(preference for preference in self.preferences if preference.key not in keys)
        touched = {preference.feature for preference in self.preferences if preference.key in keys}

        def stands(said: Preference | None) -> bool:
            return said is None or said.feature not in touched or any(held.implies(said) for held in kept)

        stated = tuple(filter(stands, self.stated))
        return type(self)(
            kept,
            stated,
            {
                name: w
                for name, w in self.emphasis.items()
                if name not in touched - {p.feature for p in stated}
            },
            tuple(past for past in self.rounds if stands(past.critique)),
        )

    def soften(self, key: str) -> Self:
        """Turn a must into a wish."""
        others = tuple(preference for preference in self.preferences if preference.key != key)
        wishes = [replace(p, must=False, include_unknown=False) for p in self.preferences if p.key == key]
        return replace(self, preferences=reduce(merge, wishes, others), paging=False)

    def include_unknown(self, key: str) -> Self:
        preferences = tuple(replace(p, include_unknown=True) if p.key == key else p for p in self.preferences)
        return replace(self, preferences=preferences, paging=False)

    @property
    def musts(self) -> list[Preference]:
        return [preference for preference in self.preferences if preference.must]

    @property
    def newest(self) -> tuple[Preference, ...]:
        """What the next screen has to obey: the last critique, or before any, all that was stated."""
        return next(((past.critique,) for past in reversed(self.rounds) if past.critique), self.stated)

    @property
    def seen(self) -> set[int]:
        return {place for past in self.rounds for place in past.shown}

    @property
    def sample(self) -> Card | None:
        """The place that the pattern starts from: the last one criticised, or the one stated (eq. 5)."""
        stated = (preference.value for preference in self.stated if preference.op is Op.LIKE)
        return next((past.card for past in reversed(self.rounds) if past.card), next(stated, None))

    def weights(self, features: Iterable[Feature]) -> dict[str, float]:
        """w: each critique raises its feature's first weight by one. They sum to 1."""
        critiques = Counter(past.critique.feature for past in self.rounds if past.critique)
        raw = {f.name: self.emphasis.get(f.name, 1) + critiques[f.name] for f in features}
        total = sum(raw.values())
        return {name: weight / total for name, weight in raw.items()}

    def pattern(self, features: Iterable[Feature]) -> dict[str, Any]:
        """p: the sample, edited by every preference in force. A feature left out is the paper's "?"."""
        values = sample.values if (sample := self.sample) else {}
        pattern = {}
        for feature in features:
            value = values.get(feature.name) if feature.shapes_likeness else None
            for preference in self.preferences:
                if preference.feature == feature.name:
                    value = _edit(feature, value, preference)
            if not feature.numeric:
                value = frozenset(as_words(value)) or None
            if value is not None:
                pattern[feature.name] = value
        return pattern


def _edit(feature: Feature, value: Any, preference: Preference) -> Any:
    if feature.numeric:
        if value is not None and COMPARISONS[preference.op](value, preference.value):
            return value
        return preference.value + _STEPS[preference.op] * feature.step
    if preference.op is Op.WITHOUT:
        return set(as_words(value)) - {preference.value}
    return {preference.value, *(() if preference.exclusive else as_words(value))}
