"""A traveller's weights: scores, the strength of each interest, and what a score is owed to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from recommender.engine.interests.edition import Edition
from recommender.engine.interests.models import MODELS
from recommender.engine.interests.vectors import COUNTS, SEGMENTS, WIDTH, Floats, Vectors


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
        row, dense = self.row, np.zeros(WIDTH, np.float32)
        dense[row.columns] = row.values
        return dense

    def scores(self, vectors: Vectors) -> Floats:
        return vectors.sums(vectors.values * self.dense().take(vectors.columns))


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
    """For each row, what added most to its score."""
    parts, found = vectors.values * weights.dense().take(vectors.columns), []
    for start, end in zip(vectors.starts, vectors.starts[1:], strict=False):
        at = start + parts[start:end].argmax() if end > start else None
        if at is None or parts[at] <= 0:
            found.append(Evidence(Cause.NONE))
            continue
        column, amount = int(vectors.columns[at]), float(parts[at])
        if column in COUNTS or column in SEGMENTS:
            found.append(
                Evidence(Cause.SEGMENT, edition.segments[(column - COUNTS.start) % len(COUNTS)], amount)
            )
        elif word := edition.word(column):
            found.append(Evidence(Cause.WORD, word, amount))
        else:
            found.append(Evidence(Cause.POPULAR if column < 2 else Cause.NONE, "", amount))
    return found
