"""The paper's query (musts, favourite pattern, weights), and how each move changes it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self

from recommender.engine.assumptions import PATTERNS, Assumption, history_pattern, history_weights, pattern_of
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
    # What was taken from memory and has not been dropped.
    assumed: tuple[Assumption, ...] = ()
    # Standing needs: among `musts`, but not among `preferences`, so that no move touches them.
    needs: tuple[Preference, ...] = ()
    gamma: float = 2
    stated_only: bool = False
    rounds: tuple[Round, ...] = ()
    # The last move was "more".
    paging: bool = False

    @classmethod
    def first(
        cls,
        stated: Iterable[Preference] = (),
        *,
        assumed: Iterable[Assumption] = (),
        needs: Iterable[Preference] = (),
        gamma: float = 2,
        stated_only: bool = False,
    ) -> Self:
        """The paper's third phase: what is stated overwrites what is assumed.

        A sample replaces the pattern from history. With `stated_only` (section 5) a sample or a feature
        discards every assumption. A purpose's words do neither: like a kind, they say what is sought.
        """
        preferences: tuple[Preference, ...] = reduce(merge, stated, ())
        if stated_only and any(preference.op is not Op.ANY for preference in preferences):
            assumed = ()
        if any(preference.op is Op.LIKE for preference in preferences):
            assumed = (assumption for assumption in assumed if assumption.origin not in PATTERNS)
        return cls(preferences, preferences, tuple(assumed), tuple(needs), gamma, stated_only)

    def criticise(
        self, shown: Sequence[int], card: Card, critique: Preference, *, picked: bool = True
    ) -> Self:
        rounds = (*self.rounds, Round(tuple(shown), card, critique, picked))
        return replace(self, preferences=merge(self.preferences, critique), rounds=rounds, paging=False)

    def more(self, shown: Sequence[int]) -> Self:
        return replace(self, rounds=(*self.rounds, Round(tuple(shown))), paging=True)

    def drop(self, keys: Collection[str]) -> Self:
        """Remove assumptions, or preferences and all that was inferred from the critiques behind them."""
        kept = tuple(preference for preference in self.preferences if preference.key not in keys)
        touched = {preference.feature for preference in self.preferences if preference.key in keys}

        def stands(said: Preference | None) -> bool:
            return said is None or said.feature not in touched or any(held.implies(said) for held in kept)

        return replace(
            self,
            preferences=kept,
            stated=tuple(filter(stands, self.stated)),
            assumed=tuple(assumption for assumption in self.assumed if assumption.key not in keys),
            rounds=tuple(past for past in self.rounds if stands(past.critique)),
            paging=False,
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
        """All that filters, standing needs first. Only those that are not `standing` can be relaxed."""
        return [*self.needs, *(preference for preference in self.preferences if preference.must)]

    @property
    def droppable(self) -> set[str]:
        """The keys that `drop` acts on."""
        return {p.key for p in self.preferences} | {assumption.key for assumption in self.assumed}

    def obstacle(self, said: Preference) -> Preference | None:
        """The standing need, or for a wish the must, that rules it out. The caller refuses it."""
        held = self.needs if said.must else self.musts
        return next((must for must in held if must.contradicts(said)), None)

    @property
    def criticised(self) -> list[str | None]:
        """The feature of each critique in turn, for `Habit.after`; None for "more like this"."""
        return [past.critique.feature for past in self.rounds if past.critique]

    @property
    def newest(self) -> tuple[Preference, ...]:
        """What the next screen has to obey: what was said of the last card, or else all that was stated."""
        for past in reversed(self.rounds):
            if past.card:
                return (past.critique,) if past.critique else ()
        return self.stated

    @property
    def opening(self) -> tuple:
        """All that the ranking before the first critique depends on."""
        return self.stated, self.assumed, self.gamma, self.stated_only

    @property
    def seen(self) -> set[int]:
        return {place for past in self.rounds for place in past.shown}

    @property
    def sample(self) -> Card | None:
        """The place that the pattern starts from: the last one criticised, or the one stated (eq. 5)."""
        stated = (preference.value for preference in self.stated if preference.op is Op.LIKE)
        return next((past.card for past in reversed(self.rounds) if past.card), next(stated, None))

    def emphasis(self, features: Iterable[Feature]) -> dict[str, float]:
        """The first w, not normalised: history's, each stated feature at gamma times its largest (eq. 11)."""
        history = history_weights(self.assumed, [feature.name for feature in features])
        stated = history.keys() & {preference.feature for preference in self.stated}
        if stated and self.stated_only:
            return {name: float(name in stated) for name in history}
        raised = self.gamma * max(history.values(), default=1)
        return {name: raised if name in stated else weight for name, weight in history.items()}

    def weights(self, features: Iterable[Feature]) -> dict[str, float]:
        """w: each critique raises its feature's first weight by one. They sum to 1."""
        critiques = Counter(self.criticised)
        raw = {name: first + critiques[name] for name, first in self.emphasis(features).items()}
        total = sum(raw.values())
        return {name: weight / total for name, weight in raw.items()}

    def pattern(self, features: Sequence[Feature]) -> dict[str, Any]:
        """p: the sample, or else history's, edited by every preference in force. One left out is "?"."""
        sample = self.sample
        values = pattern_of(sample, features) if sample else history_pattern(self.assumed, features)
        pattern = {}
        for feature in features:
            value = values.get(feature.name)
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
