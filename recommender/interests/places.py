"""Places in the ontology's terms: which mark a segment, and what a chosen one says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontology import reading
from ontology.records import TargetRecord
from ontology.text.graph import Graph, TermEntry
from recommender.catalogue.builtin import CATEGORY, TOPIC
from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.models import Kind, Place
from recommender.catalogue.spelling import word as spelled
from recommender.engine.columns import as_words
from recommender.engine.interests.terms import terms_of
from recommender.interests.editions import BATCH

TELLING = ("cuisine", CATEGORY)
LONGEST_DESCRIPTION = 500
MOST_CONCEPTS = 2


class PlaceText(NamedTuple):
    terms: bytes
    sample: bool


def targets_under(graph: Graph, root: int) -> Iterator[tuple[TargetRecord, TermEntry]]:
    """The places that a concept and its descendants lead to, broadest concept first."""
    seen, newest = set[int](), {root}
    while newest := (newest & graph.terms.keys()) - seen:
        seen |= newest
        for term in map(graph.terms.__getitem__, sorted(newest)):
            yield from ((target, term) for target in term.targets)
        newest = {child for concept in newest for child in graph.children.get(concept, ())}


def _topics() -> dict[tuple[str, str], str]:
    """By (feature, word), or by ("", kind) for a whole kind: the names of its segments and concepts."""
    found: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with reading.reader() as reader:
        for segment in reader.graph.live_segments():
            name = reader.graph.terms[segment.root].name()
            found[TOPIC, spelled(segment.slug)][name] = []
            for target, concept in targets_under(reader.graph, segment.root):
                found[target.feature, target.word or target.kind][name].append(concept.name())
    # A supermarket serves so many segments that choosing one speaks of none.
    return {
        key: ", ".join(
            {word: None for name, some in segments.items() for word in (name, *some[:MOST_CONCEPTS])}
        )
        if key[0]
        else next(iter(segments))
        for key, segments in found.items()
        if len(segments) <= (2 if key[0] else 1)
    }


def place_texts(ids: Sequence[int]) -> dict[int, PlaceText]:
    """From name, kind, cuisine, type and description, and what the ontology sends travellers there for."""
    if not ids:
        return {}
    topics, kinds, found = _topics(), dict(Kind.objects.values_list("slug", "label")), {}
    targeted = {feature for feature, _word in topics} - {"description"}
    for start in range(0, len(ids), BATCH):
        rows = Place.objects.filter(pk__in=ids[start : start + BATCH])
        for pk, name, own_kinds, features, cell in rows.values_list(
            "id", "name", "kinds", "features", "cell"
        ):
            words = [
                (feature, str(word))
                for feature, value in features.items()
                if feature in (*TELLING, *targeted) and isinstance(value, str | list)
                for word in sorted(as_words(value))
            ]
            parts = [
                *(kinds.get(kind, kind) for kind in own_kinds),
                *(word.replace("_", " ") for feature, word in words if feature in TELLING),
                *(
                    [topics[word] for word in words if word in topics]
                    or [topics.get(("", kind), "") for kind in own_kinds]
                ),
                str(features.get("description", ""))[:LONGEST_DESCRIPTION],
            ]
            found[pk] = PlaceText(terms_of(name, ". ".join(parts)), cell >= SAMPLE_GRID)
    return found
