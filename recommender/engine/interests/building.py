"""Making an edition from the items and the ontology."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontology.text.graph import Graph
from ontology.text.reader import Reader
from ontology.text.segments import Vocabulary, entry
from recommender.engine.interests.edition import SHARES, Edition
from recommender.engine.interests.keywords import Keywords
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
    under = reader.graph.children
    tops = {top: at for at, segment in enumerate(segments) for top in sorted(under.get(segment.root, ()))}
    entries = [of_segments, _concept_entries(reader.graph, list(tops)[: len(CONCEPTS)])]
    phrases = Vocabulary.of_entries({word: () for some in entries for word in some if " " in word})
    packed = json.dumps(entries, ensure_ascii=False, separators=(",", ":")).encode()
    edition = Edition(
        [segment.slug for segment in segments], packed, Keywords.of(terms, phrases), list(tops.values())
    )
    sample = edition.vectors(terms[:: 1 + len(terms) // _TYPICAL_ITEMS])
    return replace(edition, typical=_typical(sample, len(segments)))


def _concept_entries(graph: Graph, tops: list[int]) -> Entries:
    """Each label of a concept, with the concepts directly under a segment that it is or descends from."""
    positions = {top: position for position, top in enumerate(tops)}
    found = defaultdict(set)
    for term in graph.terms.values():
        for top in graph.above(term.id).keys() & positions.keys():
            for label in term.labels:
                found[entry(label.text)].add(positions[top])
    return {word: tuple(sorted(found[word])) for word in sorted(found) if word}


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
