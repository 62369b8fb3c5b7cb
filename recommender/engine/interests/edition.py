"""An edition: the vocabulary and the community's figures, frozen so that vectors and weights agree."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from typing import Any, Self

import numpy as np

from ontology.text.segments import Vocabulary
from recommender.engine.interests.keywords import Keywords, chunks, find, numbered
from recommender.engine.interests.terms import words_of
from recommender.engine.interests.vectors import (
    CONCEPTS,
    COUNTS,
    KEYWORDS,
    LENGTH,
    PRIOR,
    SEGMENTS,
    TASTES,
    Floats,
    Integers,
    Vectors,
    distinct,
    strongest,
)

KEYWORDS_PER_ITEM = 128
SHARES = {SEGMENTS: 0.1, CONCEPTS: 0.1, KEYWORDS: 0.8}
_LENGTH_SCALE, _USUAL_WORDS = 0.2, 50
_KEYWORD_ARRAYS = tuple(Keywords.__dataclass_fields__)
_PLAIN = ("segments", "concepts", "domains", "topic_gain")
_VECTORS = ("typical", "ridges", "tastes", "ratings")

Cells = tuple[Integers, Integers, Floats]


def _no_rows() -> Vectors:
    return Vectors.from_bytes([])


@dataclass(frozen=True, eq=False)
class Edition:
    # Slugs, in the ontology's order.
    segments: list[str]
    # JSON, unpacked only to vectorise: for segments and for concepts, each word's positions.
    entries: bytes
    keywords: Keywords
    # The position of each concept's segment.
    concepts: list[int]
    # A typical item of each segment.
    typical: Vectors = field(default_factory=_no_rows)
    # The domains with a prior, and for each the weights that predict it, with their intercept at PRIOR.
    domains: list[str] = field(default_factory=list)
    ridges: Vectors = field(default_factory=_no_rows)
    # For each taste, the weights that predict it.
    tastes: Vectors = field(default_factory=_no_rows)
    # For `training.train`.
    topic_gain: float = 1
    # The items with feedback, by rising id, and what it adds to their vectors.
    rated: Integers = field(default_factory=lambda: np.zeros(0, int))
    ratings: Vectors = field(default_factory=_no_rows)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {name: getattr(self.keywords, name) for name in _KEYWORD_ARRAYS}
        for name in _VECTORS:
            arrays |= {f"{name}_starts": getattr(self, name).starts, name: getattr(self, name).cells}
        lists = json.dumps({name: getattr(self, name) for name in _PLAIN}).encode()
        np.savez_compressed(file := BytesIO(), lists=lists, entries=self.entries, rated=self.rated, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(BytesIO(data), allow_pickle=False) as arrays:
            parts = json.loads(arrays["lists"].item())
            parts |= {name: Vectors(arrays[f"{name}_starts"], arrays[name]) for name in _VECTORS}
            keywords = Keywords(*(arrays[name] for name in _KEYWORD_ARRAYS))
            return cls(entries=arrays["entries"].item(), keywords=keywords, rated=arrays["rated"], **parts)

    def segment(self, column: int) -> str:
        """The slug for a column of COUNTS, SEGMENTS or CONCEPTS."""
        if column in CONCEPTS:
            return self.segments[self.concepts[column - CONCEPTS.start]]
        return self.segments[column - (COUNTS if column in COUNTS else SEGMENTS).start]

    def word(self, column: int) -> str | None:
        """None for a column that is not one keyword's own."""
        return self.keywords.name(column - KEYWORDS.start) if column in KEYWORDS else None

    def vectors(
        self, terms: Sequence[bytes], domains: Sequence[str] = (), ids: Sequence[int] = ()
    ) -> Vectors:
        """For any texts: items old and new, and places. Only items have domains and ids, and so a prior."""
        return Vectors.stack(
            [
                self.with_feedback(self._read(terms[some]), domains[some], ids[some])
                for some in chunks(len(terms))
            ]
        )

    def with_feedback(self, plain: Vectors, domains: Sequence[str], ids: Sequence[int] = ()) -> Vectors:
        """Add the community's columns to vectors that were made with no domains."""
        if not len(domains) or not len(self.rated):
            return plain
        named, places = np.array(domains, str), find(self.rated, np.array(ids, int))
        known = np.flatnonzero(places >= 0)
        own = self.ratings.take(places[known])
        parts: list[Cells] = [(known[own.rows], own.columns, own.values)]
        for number, domain in enumerate(self.domains):
            rows, ridge = np.flatnonzero((named == domain) & (places < 0)), self.ridges.dense(number)
            parts.append((rows, np.full(len(rows), PRIOR), plain.take(rows).dot(ridge) + ridge[PRIOR]))
        unplaced = np.isin(named, self.domains)
        unplaced[known[own.only(TASTES).rows]] = False
        rows = np.flatnonzero(unplaced)
        texts = plain.take(rows)
        for number in range(len(self.tastes)):
            parts.append((rows, np.full(len(rows), TASTES[number]), texts.dot(self.tastes.dense(number))))
        return plain.plus(*map(np.concatenate, zip(*parts, strict=True)))

    def segment_vectors(self, slugs: Sequence[str]) -> Vectors:
        """A typical item of each segment, to stand for a picked interest. An unknown slug's row is empty."""
        rows = dict(zip(self.segments, self.typical.to_bytes(), strict=True))
        return Vectors.from_bytes([rows.get(slug, b"") for slug in slugs])

    def segments_of(self, vectors: Vectors) -> list[list[str]]:
        """Each row's segments, strongest first."""
        block = vectors.only(SEGMENTS)
        found: list[list[str]] = [[] for _ in range(len(block))]
        order = np.argsort(-block.values, kind="stable")
        for row, column in zip(block.rows[order].tolist(), block.columns[order].tolist(), strict=True):
            found[row].append(self.segments[column - SEGMENTS.start])
        return found

    @cached_property
    def _vocabularies(self) -> list[Vocabulary]:
        return [
            Vocabulary.of_entries({word: tuple(found) for word, found in entries.items()})
            for entries in json.loads(self.entries)
        ]

    def _topics(
        self, texts: list[list[str]], vocabulary: Vocabulary
    ) -> tuple[Integers, Integers, Integers, Floats]:
        """For each word found and each of its topics: the row, the topic, the count and the tf-idf."""
        words, rows, numbers = numbered(list(map(vocabulary.find, texts)))
        keys, counts = np.unique(rows * len(words) + numbers, return_counts=True)
        rows, numbers = np.divmod(keys, len(words))
        topics = [vocabulary.segments_of[words[number]] for number in numbers.tolist()]
        each = np.repeat(np.arange(len(topics)), list(map(len, topics)))
        weights = (1 + np.log(counts)) * self.keywords.idf_of(words)[numbers]
        return (
            rows[each],
            np.array([one for some in topics for one in some], int),
            counts[each],
            weights[each],
        )

    def _read(self, terms: Sequence[bytes]) -> Vectors:
        texts = list(map(words_of, terms))
        of_segments, of_concepts = self._vocabularies
        lengths = _LENGTH_SCALE * np.log((1 + np.array(list(map(len, texts)))) / _USUAL_WORDS)
        parts: list[Cells] = [(np.arange(len(texts)), np.full(len(texts), LENGTH), lengths)]
        rows, segments, counts, weights = self._topics(texts, of_segments)
        parts += [
            (rows, COUNTS.start + segments, counts.astype(float)),
            _unit(SEGMENTS, rows, segments, weights),
        ]
        rows, concepts, _counts, weights = self._topics(texts, of_concepts)
        parts.append(_unit(CONCEPTS, rows, concepts, weights))
        rows, positions, weights = self.keywords.weigh(texts)
        kept = strongest(rows, weights, KEYWORDS_PER_ITEM)
        parts.append(_unit(KEYWORDS, rows[kept], positions[kept], weights[kept]))
        return Vectors.of(len(texts), *map(np.concatenate, zip(*parts, strict=True)))


def _unit(block: range, rows: Integers, positions: Integers, values: Floats) -> Cells:
    """Cells of a block, summed by place, with each row's length the root of the block's share."""
    rows, positions, places = distinct(rows, positions)
    sums = np.bincount(places, values).astype(float)
    return rows, block.start + positions, sums * np.sqrt(SHARES[block] / np.bincount(rows, sums**2)[rows])
