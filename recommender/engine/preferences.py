"""Musts and wishes, and how a new one merges with those in force."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from recommender.engine.features import CEILINGS, FLOORS, Card, Mask, Op, Verdict


@dataclass(frozen=True)
class Preference:
    """`value` is a limit or a word; for `like` a Card, and for `any` a list of [feature, word]."""

    feature: str | None
    op: Op
    value: Any
    must: bool = False
    # The traveller asked to see places where this must cannot be checked.
    include_unknown: bool = False
    # The feature holds one word, so asking for one rules out the others.
    exclusive: bool = False
    # A standing need, which belongs to the traveller: no move in a conversation removes it.
    standing: bool = False

    @property
    def stored(self) -> dict[str, Any]:
        """As JSON, for `restore`."""
        value = vars(self.value) if self.op is Op.LIKE else self.value
        return {**vars(self), "op": self.op.value, "value": value}

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        op = Op(stored["op"])
        return cls(
            **{**stored, "op": op, "value": Card(**stored["value"]) if op is Op.LIKE else stored["value"]}
        )

    @property
    def subject(self) -> str:
        """What it is about: one end of a number's interval, one word, or the sample."""
        if self.feature is None:
            return self.op.value
        side = "max" if self.op in CEILINGS else "min" if self.op in FLOORS else self.value
        return f"{self.feature}:{side}"

    @property
    def key(self) -> str:
        """Names it among the preferences in force."""
        return f"{'need' if self.standing else 'must' if self.must else 'wish'}:{self.subject}"

    def admits(self, verdict: Verdict) -> Mask:
        """The places that it lets through as a must: "with" and limits need evidence, "without" does not."""
        if self.include_unknown or self.op is Op.WITHOUT:
            return verdict.met | verdict.unknown
        return verdict.met

    def implies(self, other: "Preference") -> bool:
        if self.subject != other.subject:
            return False
        if self.op in CEILINGS:
            return (self.value, self.op is Op.AT_MOST) <= (other.value, other.op is Op.AT_MOST)
        if self.op in FLOORS:
            return (self.value, self.op is Op.MORE) >= (other.value, other.op is Op.MORE)
        return (self.op, self.value) == (other.op, other.value)

    def contradicts(self, other: "Preference") -> bool:
        if self.feature != other.feature:
            return False
        if self.op in FLOORS and other.op in CEILINGS:
            return other.contradicts(self)
        if self.op in CEILINGS and other.op in FLOORS:
            closed = self.op is Op.AT_MOST and other.op is Op.AT_LEAST
            return self.value < other.value if closed else self.value <= other.value
        if self.op is other.op:
            return self.op is Op.WITH and self.exclusive and self.value != other.value
        return {self.op, other.op} == {Op.WITH, Op.WITHOUT} and self.value == other.value


def like(card: Card, *, must: bool = False) -> Preference:
    return Preference(None, Op.LIKE, card, must)


def any_of(words: Iterable[tuple[str, str]]) -> Preference:
    """A must that any one of several features' words meets, as a bookshop or a library does a reader's."""
    return Preference(None, Op.ANY, [list(pair) for pair in words], must=True)


def merge(held: tuple[Preference, ...], new: Preference) -> tuple[Preference, ...]:
    """Add a preference, keeping one interval, or one set of words in and out, for each feature.

    On conflict the newer wins, except that a wish never removes a must: that would relax it in silence.
    """
    if any(old.must and old.implies(new) and not old.include_unknown for old in held):
        return held

    def replaced(old: Preference) -> bool:
        if old.must and not new.must:
            return False
        return old.key == new.key or new.implies(old) or new.contradicts(old)

    return (*(old for old in held if not replaced(old)), new)
