"""A traveller's weights: scores, the strength of each interest, and what a score is owed to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice, pairwise
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from recommender.engine.interests.edition import Edition
from recommender.engine.interests.models import MODELS
from recommender.engine.interests.vectors import (
    COUNTS,
    KEYWORDS,
    POPULARITY,
    SEGMENTS,
    TASTES,
    Floats,
    Integers,
    Vectors,
    within,
)


@dataclass(frozen=True)
class Weights:
    """Good for the vectors of one edition."""

    data: bytes

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(bytes(data))

    def to_bytes(self) -> bytes:
        return self.data

    @property
    def row(self) -> Vectors:
        return Vectors.from_bytes([self.data])

    def dense(self) -> Floats:
        return self.row.dense(0)

    def scores(self, vectors: Vectors) -> Floats:
        return vectors.dot(self.dense())


def untrained(name: str) -> Weights:
    """For a traveller with no labels, under any edition."""
    column, weight = MODELS[name].given
    return Weights(Vectors.of(1, [0], [column], [weight]).to_bytes()[0])


def leaning(name: str, edition: Edition, weights: Weights, amounts: Mapping[str, float]) -> Weights:
    """With no training, the weights moved so that each segment's strength changes by its amount."""
    return _moved(
        weights, MODELS[name].seen(edition.segment_vectors(list(amounts))), np.array(list(amounts.values()))
    )


def nudged(name: str, weights: Weights, vectors: Vectors, liked: Sequence[bool]) -> Weights:
    """One step of the SVM for each label that training has not seen yet."""
    model = MODELS[name]
    for row, sign in enumerate(np.where(liked, 1, -1)):
        x = vectors.take([row])
        seen = model.seen(x)
        change = np.clip(1 - sign * weights.scores(x), 0, model.cost * seen.sums(seen.values**2))
        weights = _moved(weights, seen, sign * change)
    return weights


def _moved(weights: Weights, along: Vectors, changes: Floats) -> Weights:
    steps = changes[along.rows] / along.sums(along.values**2)[along.rows]
    return Weights(weights.row.plus(np.zeros(len(steps)), along.columns, steps * along.values).to_bytes()[0])


def strengths(edition: Edition, weights: Weights) -> dict[str, float]:
    """By slug, the score of a typical item of each segment: 0 is no opinion, and 1 a sure like."""
    return dict(zip(edition.segments, weights.scores(edition.typical).tolist(), strict=True))


class Cause(StrEnum):
    SEGMENT = "segment"
    WORD = "word"
    # Travellers with like tastes liked it, or items like it.
    TASTE = "taste"
    # Travellers at large liked it.
    POPULAR = "popular"
    # Travellers at large liked items like it.
    PROMISING = "promising"
    NONE = "none"


class Evidence(NamedTuple):
    """name: the segment's slug or the word. amount: its part of the score."""

    cause: Cause
    name: str = ""
    amount: float = 0


def evidence(edition: Edition, weights: Weights, vectors: Vectors) -> list[Evidence]:
    """For each row, what added most to its score: its text, like tastes, or the community.

    Of a text, the segment (with its concepts) that added most is named, unless one word added twice as much.
    """
    columns, parts = vectors.columns, vectors.values * weights.dense().take(vectors.columns)
    of_text = vectors.sums(parts * (columns >= COUNTS.start))
    of_taste = vectors.sums(parts * within(columns, TASTES))
    of_community = vectors.sums(parts * (columns <= POPULARITY))
    liked, found = vectors.column(POPULARITY) > 0, []
    for row, (start, end) in enumerate(pairwise(vectors.starts.tolist())):
        named = _best_named(edition, columns[start:end], vectors.values[start:end], parts[start:end])
        choices = [
            (0.0, Evidence(Cause.NONE)),
            (of_text[row] if named.amount else 0.0, named),
            (of_taste[row], Evidence(Cause.TASTE, "", float(of_taste[row]))),
            (
                of_community[row],
                Evidence(Cause.POPULAR if liked[row] else Cause.PROMISING, "", float(of_community[row])),
            ),
        ]
        found.append(max(choices, key=itemgetter(0))[1])
    return found


def _best_named(edition: Edition, columns: Integers, values: Floats, parts: Floats) -> Evidence:
    cells = list(zip(columns.tolist(), values.tolist(), parts.tolist(), strict=True))
    totals: defaultdict[str, float] = defaultdict(float)
    for column, _value, part in cells:
        if COUNTS.start <= column < KEYWORDS.start:
            totals[edition.segment(column)] += part
    shares = {edition.segment(column): value for column, value, _part in cells if column in SEGMENTS}
    # A segment that the text only brushes is no reason.
    about = [slug for slug, share in shares.items() if 2 * share >= max(shares.values())]
    choices = [Evidence(Cause.NONE), *(Evidence(Cause.SEGMENT, slug, totals[slug]) for slug in about)]
    words = sorted(
        ((part, column) for column, _value, part in cells if part > 0 and column in KEYWORDS), reverse=True
    )
    named = (Evidence(Cause.WORD, word, part) for part, column in words if (word := edition.word(column)))
    return max(
        [*choices, *islice(named, 1)], key=lambda one: one.amount * (2 if one.cause is Cause.SEGMENT else 1)
    )
