"""An edition: the vocabulary and the community's figures, frozen so that vectors and weights agree."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from io import BytesIO
from itertools import chain
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ontology.text.segments import Vocabulary
from recommender.engine.interests.terms import keywords_of, words_of
from recommender.engine.interests.vectors import (
    CONCEPTS,
    COUNTS,
    KEYWORDS,
    PRIOR,
    SEGMENTS,
    WIDTH,
    Floats,
    Integers,
    Vectors,
    strongest,
)

MOST_WORDS = 45_000
KEYWORDS_PER_ITEM = 96
SHARES = {SEGMENTS: 0.1, CONCEPTS: 0.1, KEYWORDS: 0.8}
# Items at a time, which bounds the memory for their words.
CHUNK = 2000


def hashes_of(words: Sequence[str]) -> Integers:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def packed(value: Any) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(), np.uint8)


@dataclass(frozen=True, eq=False)
class Edition:
    """Plain arrays. What only vectorising needs stays packed until then."""

    # JSON: the segments' slugs, and the domains that have a prior.
    names: NDArray[np.uint8]
    # JSON: for segments and for concepts, each entry's positions.
    entries: NDArray[np.uint8]
    # The keywords by rising hash: their letters, each word ended by a space, and their idf.
    hashes: Integers
    letters: NDArray[np.uint8]
    idf: Floats
    # The idf of a word that the edition lacks.
    rarest: Floats
    # A typical item of each segment.
    typical_starts: Integers
    typical_cells: NDArray[np.void]
    # For each domain with a prior, the weights that predict it.
    ridge_starts: Integers
    ridge_cells: NDArray[np.void]
    # The items with feedback, by rising id, and what it adds to their vectors.
    rated: Integers
    rated_starts: Integers
    rated_cells: NDArray[np.void]

    def to_bytes(self) -> bytes:
        file = BytesIO()
        np.savez_compressed(file, **{field.name: getattr(self, field.name) for field in fields(self)})
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(BytesIO(data), allow_pickle=False) as arrays:
            return cls(**arrays)

    @cached_property
    def segments(self) -> list[str]:
        """Slugs, in the ontology's order."""
        return json.loads(self.names.tobytes())["segments"]

    @cached_property
    def domains(self) -> list[str]:
        return json.loads(self.names.tobytes())["domains"]

    @cached_property
    def typical(self) -> Vectors:
        return Vectors(self.typical_starts, self.typical_cells)

    @cached_property
    def _vocabularies(self) -> list[Vocabulary]:
        return [
            Vocabulary.of_entries({word: tuple(found) for word, found in entries.items()})
            for entries in json.loads(self.entries.tobytes())
        ]

    @cached_property
    def _word_starts(self) -> Integers:
        return np.concatenate([[0], np.flatnonzero(self.letters == ord(" ")) + 1]).astype(np.int32)

    def word(self, column: int) -> str | None:
        """None for a column that is not one keyword's own."""
        if not 0 <= (at := column - KEYWORDS.start) < len(self.hashes):
            return None
        return self.letters[self._word_starts[at] : self._word_starts[at + 1] - 1].tobytes().decode()

    def vectors(
        self, terms: Sequence[bytes], domains: Sequence[str] = (), ids: Sequence[int] = ()
    ) -> Vectors:
        """For any texts: items old and new, and places. Only items have domains and ids, and so a prior."""
        parts = []
        for at in range(0, len(terms), CHUNK):
            some = slice(at, at + CHUNK)
            parts.append(self.with_feedback(self._read(terms[some]), domains[some], ids[some]))
        return Vectors.stack(parts)

    def with_feedback(self, found: Vectors, domains: Sequence[str], ids: Sequence[int]) -> Vectors:
        """Add the community's columns to vectors that were made with no domains."""
        if not len(domains) or not len(self.rated):
            return found
        prior, named = np.zeros(len(found)), np.array(domains, str)
        for number, domain in enumerate(self.domains):
            ridge = Vectors(self.ridge_starts, self.ridge_cells).take([number])
            dense = np.zeros(WIDTH, np.float32)
            dense[ridge.columns] = ridge.values
            prior += (named == domain) * found.sums(found.values * dense[found.columns])
        known = np.flatnonzero(np.isin(ids, self.rated))
        own = Vectors(self.rated_starts, self.rated_cells).take(
            np.searchsorted(self.rated, np.array(ids)[known])
        )
        prior[known] = 0
        rows = np.flatnonzero(prior)
        return found.plus(
            np.r_[rows, known[own.rows]],
            np.r_[np.full(len(rows), PRIOR), own.columns],
            np.r_[prior[rows], own.values],
        )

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

    def _look_up(self, words: Sequence[str]) -> tuple[Integers, Floats]:
        """Each word's column and idf."""
        hashes, size = hashes_of(words), len(self.hashes)
        places = np.searchsorted(self.hashes, hashes)
        known = places < size
        known[known] = self.hashes[places[known]] == hashes[known]
        idf = np.full(len(words), self.rarest)
        idf[known] = self.idf[places[known]]
        return KEYWORDS.start + np.where(known, places, size + hashes % (len(KEYWORDS) - size)), idf

    def _counted(self, texts: list[list[str]]) -> tuple[list[str], Integers, Integers, Integers, Floats]:
        """The distinct words; then for each word of each text its row, number, count and sublinear tf."""
        numbers: dict[str, int] = {}
        flat = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(texts)]
        size = max(len(numbers), 1)
        keys = np.repeat(np.arange(len(texts)), list(map(len, texts))) * size + np.array(flat, int)
        keys, counts = np.unique(keys, return_counts=True)
        return list(numbers), keys // size, keys % size, counts, 1 + np.log(counts)

    def _topics(self, texts: list[list[str]], vocabulary: Vocabulary) -> tuple[Any, ...]:
        """For each entry found and each of its topics: the row, the topic, the count and the tf-idf."""
        words, rows, numbers, counts, tf = self._counted(list(map(vocabulary.find, texts)))
        topics = [vocabulary.segments_of[word] for word in words]
        times = np.array(list(map(len, topics)), int)[numbers]
        flat = np.array([topic for number in numbers.tolist() for topic in topics[number]], int)
        weights = tf * self._look_up(words)[1][numbers]
        return np.repeat(rows, times), flat, np.repeat(counts, times), np.repeat(weights, times)

    def _read(self, terms: Sequence[bytes]) -> Vectors:
        texts = list(map(words_of, terms))
        of_segments, of_concepts = self._vocabularies
        rows, segments, counts, weights = self._topics(texts, of_segments)
        parts = [(rows, COUNTS.start + segments, counts), _unit(SEGMENTS, rows, segments, weights)]
        rows, concepts, _counts, weights = self._topics(texts, of_concepts)
        parts.append(_unit(CONCEPTS, rows, concepts, weights))
        words, rows, numbers, _counts, tf = self._counted(list(map(keywords_of, texts)))
        columns, idf = self._look_up(words)
        weights = tf * idf[numbers]
        kept = strongest(rows, weights, KEYWORDS_PER_ITEM)
        parts.append(_unit(KEYWORDS, rows[kept], columns[numbers[kept]] - KEYWORDS.start, weights[kept]))
        return Vectors.of(len(texts), *map(np.concatenate, zip(*parts, strict=True)))


def _unit(block: range, rows: Integers, positions: Integers, values: Floats) -> tuple[Any, ...]:
    """Cells of a block, summed by place, with each row's length the root of the block's share."""
    keys, places = np.unique(rows * WIDTH + positions, return_inverse=True)
    rows, sums = keys // WIDTH, np.bincount(places, values)
    return rows, block.start + keys % WIDTH, sums * np.sqrt(SHARES[block] / np.bincount(rows, sums**2)[rows])
