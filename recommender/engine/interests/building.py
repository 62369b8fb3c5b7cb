"""Making an edition from the items and the ontology."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontology.text.graph import Graph, SegmentEntry
from ontology.text.reader import Reader
from ontology.text.segments import Vocabulary, entry
from recommender.engine.interests.edition import MOST_WORDS, SHARES, Edition, hashes_of, packed
from recommender.engine.interests.terms import keywords_of, words_of
from recommender.engine.interests.vectors import (
    CONCEPTS,
    COUNTS,
    KEYWORDS,
    SEGMENTS,
    WIDTH,
    Vectors,
    strongest,
    within,
)

Entries = dict[str, tuple[int, ...]]
_TYPICAL_CELLS = 64
_TYPICAL_ITEMS = 10_000


def build_edition(reader: Reader, terms: Sequence[bytes]) -> Edition:
    """With no prior yet: see `community.with_community`."""
    segments = reader.graph.live_segments()[: len(SEGMENTS)]
    positions = {segment.id: position for position, segment in enumerate(segments)}
    of_segments = {
        word: tuple(positions[pk] for pk in found if pk in positions)
        for word, found in sorted(reader.vocabulary.segments_of.items())
    }
    entries = [of_segments, _concept_entries(reader.graph, segments)]
    frequencies = _frequencies(terms, entries)
    commonest = sorted(frequencies, key=lambda word: (-frequencies[word], word))[:MOST_WORDS]
    hashes, firsts = np.unique(hashes_of(commonest), return_index=True)
    words = [commonest[first] for first in firsts]
    idf = 1 + np.log((1 + len(terms)) / (1 + np.array([*map(frequencies.get, words), 1], np.float32)))
    nothing = Vectors.from_bytes([])
    edition = Edition(
        names=packed({"segments": [segment.slug for segment in segments], "domains": []}),
        entries=packed(entries),
        hashes=hashes,
        letters=np.frombuffer("".join(f"{word.replace(' ', '_')} " for word in words).encode(), np.uint8),
        idf=idf[:-1],
        rarest=idf[-1:],
        typical_starts=nothing.starts,
        typical_cells=nothing.cells,
        ridge_starts=nothing.starts,
        ridge_cells=nothing.cells,
        rated=np.zeros(0, int),
        rated_starts=nothing.starts,
        rated_cells=nothing.cells,
    )
    typical = _typical(edition.vectors(terms[:: 1 + len(terms) // _TYPICAL_ITEMS]), len(segments))
    return replace(edition, typical_starts=typical.starts, typical_cells=typical.cells)


def _concept_entries(graph: Graph, segments: list[SegmentEntry]) -> Entries:
    """Each label of a concept, with the concepts directly under a segment that it is or descends from."""
    tops = sorted({child for segment in segments for child in graph.children.get(segment.root, ())})
    positions = {top: position for position, top in enumerate(tops[: len(CONCEPTS)])}
    found = defaultdict(set)
    for term in graph.terms.values():
        for top in graph.above(term.id).keys() & positions.keys():
            for label in term.labels:
                found[entry(label.text)].add(positions[top])
    return {word: tuple(sorted(found[word])) for word in sorted(found) if word}


def _frequencies(terms: Sequence[bytes], entries: list[Entries]) -> Counter[str]:
    """In how many items each keyword and each of the ontology's phrases occurs."""
    phrases = Vocabulary.of_entries({word: () for some in entries for word in some if " " in word})
    frequencies: Counter[str] = Counter()
    for words in map(words_of, terms):
        frequencies.update({*keywords_of(words), *phrases.find(words)})
    return frequencies


def _typical(vectors: Vectors, segments: int) -> Vectors:
    """For each segment, itself, with the commonest concepts and keywords of the items mainly about it."""
    mains, parts = vectors.main_segments(), []
    for segment in range(segments):
        items = vectors.take(np.flatnonzero(mains == segment))
        mean = np.bincount(items.columns, items.values, WIDTH) / max(len(items), 1)
        columns = np.flatnonzero(mean)
        columns = columns[within(columns, range(CONCEPTS.start, KEYWORDS.stop))]
        columns = columns[strongest(np.zeros_like(columns), mean[columns], _TYPICAL_CELLS)]
        own = [COUNTS.start + segment, SEGMENTS.start + segment]
        values = [1, SHARES[SEGMENTS] ** 0.5, *mean[columns]]
        parts.append(Vectors.of(1, np.zeros(len(values)), [*own, *columns], values))
    return Vectors.stack(parts)
