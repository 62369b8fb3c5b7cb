"""An edition's words and pairs of words, with their idf."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ontology.text.segments import Vocabulary
from recommender.engine.interests.terms import NO_KEYWORDS, split_further, words_of
from recommender.engine.interests.vectors import KEYWORDS, Floats, Integers, distinct

MOST_WORDS, MOST_PAIRS = 36_000, 12_000
FEWEST_ITEMS_FOR_A_PAIR = 3
# Texts at a time, which bounds the memory for their words.
CHUNK = 1000


def chunks(size: int) -> Iterator[slice]:
    return (slice(at, at + CHUNK) for at in range(0, size, CHUNK))


def numbered(texts: list[list[str]]) -> tuple[list[str], Integers, Integers]:
    """The distinct words; then for each word of each text, the text's row and the word's number."""
    flat = list(chain.from_iterable(texts))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(flat))}
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    return list(numbers), rows, np.fromiter(map(numbers.__getitem__, flat), int, len(flat))


def find(keys: Integers, wanted: Integers) -> Integers:
    """Where each is among the rising keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def _hashes(words: Sequence[str]) -> Integers:
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32, len(words))


def _idf(items: int, frequencies: Sequence[int]) -> Floats:
    return (1 + np.log((1 + items) / (1 + np.array(frequencies)))).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Keywords:
    """Positions count from the start of KEYWORDS."""

    # The words by rising hash, and their letters, each word ended by a line feed.
    hashes: Integers
    letters: NDArray[np.uint8]
    # Rising. The first word's position is the upper half of each.
    pairs: Integers
    # Of each word, each pair, and last of any word that is not listed.
    idf: Floats

    @classmethod
    def of(cls, terms: Sequence[bytes], phrases: Vocabulary) -> Self:
        """The commonest in these items. The ontology's phrases are listed as words, for their idf."""
        items: Counter[str] = Counter()
        for words in map(words_of, terms):
            items.update({*split_further(words), *phrases.find(words)} - NO_KEYWORDS)
        commonest = sorted(items, key=lambda word: (-items[word], word))[:MOST_WORDS]
        hashes, firsts = np.unique(_hashes(commonest), return_index=True)
        words = [commonest[first] for first in firsts]
        letters = np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)
        alone = cls(hashes, letters, np.zeros(0, np.uint32), np.zeros(0))
        pairs, counts = alone._common_pairs(terms)
        return replace(
            alone, pairs=pairs, idf=_idf(len(terms), [*(items[word] for word in words), *counts, 1])
        )

    def name(self, position: int) -> str | None:
        """None where unlisted words share the position."""
        if position < len(self.hashes):
            return self.letters[self._starts[position] : self._starts[position + 1] - 1].tobytes().decode()
        if (pair := position - len(self.hashes)) < len(self.pairs):
            first, second = divmod(int(self.pairs[pair]), 2**16)
            return f"{self.name(first)} {self.name(second)}"
        return None

    def idf_of(self, words: Sequence[str]) -> Floats:
        return self.idf[find(self.hashes, _hashes(words))]

    def weigh(self, texts: list[list[str]]) -> tuple[Integers, Integers, Floats]:
        """The row, position and sublinear tf-idf of each keyword of each text, by row."""
        rows, positions = self._positions(texts)
        pair_rows, keys = self._adjacent(rows, positions)
        pairs = find(self.pairs, keys)
        rows, positions, places = distinct(
            np.concatenate([rows[positions >= 0], pair_rows[pairs >= 0]]),
            np.concatenate([positions[positions >= 0], len(self.hashes) + pairs[pairs >= 0]]),
        )
        return rows, positions, (1 + np.log(np.bincount(places))) * self.idf.take(positions, mode="clip")

    @cached_property
    def _starts(self) -> Integers:
        return np.concatenate([[0], np.flatnonzero(self.letters == ord("\n")) + 1]).astype(np.int32)

    def _positions(self, texts: list[list[str]]) -> tuple[Integers, Integers]:
        """For each word of each text, its row and its position, or -1 if it is no keyword."""
        words, rows, numbers = numbered(list(map(split_further, texts)))
        hashes, listed = _hashes(words), len(self.hashes) + len(self.pairs)
        positions = find(self.hashes, hashes)
        positions = np.where(positions < 0, listed + hashes % (len(KEYWORDS) - listed), positions)
        positions[[word in NO_KEYWORDS for word in words]] = -1
        return rows, positions[numbers]

    def _adjacent(self, rows: Integers, positions: Integers) -> tuple[Integers, Integers]:
        listed = (positions >= 0) & (positions < len(self.hashes))
        at = np.flatnonzero(listed[:-1] & listed[1:] & (rows[:-1] == rows[1:]))
        return rows[at], (positions[at] << 16 | positions[at + 1]).astype(np.uint32)

    def _common_pairs(self, terms: Sequence[bytes]) -> tuple[Integers, Integers]:
        found = [np.zeros(0, np.uint32)]
        for some in chunks(len(terms)):
            rows, keys = self._adjacent(*self._positions(list(map(words_of, terms[some]))))
            found.append(np.unique_counts(rows << 32 | keys).values.astype(np.uint32))
        pairs, counts = np.unique(np.concatenate(found), return_counts=True)
        common = np.flatnonzero(counts >= FEWEST_ITEMS_FOR_A_PAIR)
        kept = np.sort(common[np.argsort(-counts[common], kind="stable")[:MOST_PAIRS]])
        return pairs[kept], counts[kept]
