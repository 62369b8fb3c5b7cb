"""An ontology as SKOS. Tasks and concepts are two schemes; segments, actions and words use our own terms."""

from hashlib import sha256

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from ontology.exchange.parsed import target_text
from ontology.exchange.vocabulary import CONCEPT_SCHEME, ONTOUR, TASK_SCHEME
from ontology.records import NAMESPACE, ActionRecord, Ontology, TermRecord

PREFIXES = {"skos": str(SKOS), "ontour": str(ONTOUR), "owl": str(OWL), "rdfs": str(RDFS)}


def _node(kind: str, *key: str) -> URIRef:
    """The same in every export, so that two exports can be compared."""
    return URIRef(f"{NAMESPACE}{kind}:{sha256(chr(0).join(key).encode()).hexdigest()[:20]}")


def _describe(graph: Graph, node: URIRef, type: URIRef, **values: object) -> None:
    graph.add((node, RDF.type, type))
    for name, value in values.items():
        if value is not None and value != "":
            graph.add((node, ONTOUR[name], value if isinstance(value, URIRef) else Literal(value)))


def _add_shared(graph: Graph, node: URIRef, record: TermRecord | ActionRecord) -> None:
    if record.retired:
        graph.add((node, OWL.deprecated, Literal(True)))
    for target in record.targets:
        graph.add((node, ONTOUR.places, Literal(target_text(target))))


def _add_term(graph: Graph, term: TermRecord, scheme: URIRef) -> None:
    node = URIRef(term.uri)
    _describe(graph, node, SKOS.Concept, origin=term.origin)
    _add_shared(graph, node, term)
    graph.add((node, SKOS.inScheme, scheme))
    for text, language, preferred in term.labels:
        graph.add((node, SKOS.prefLabel if preferred else SKOS.altLabel, Literal(text, lang=language)))
    for parent in term.parents:
        graph.add((node, SKOS.broader, URIRef(parent)))
    if not term.parents:
        graph.add((node, SKOS.topConceptOf, scheme))
        graph.add((scheme, SKOS.hasTopConcept, node))


def _add_action(graph: Graph, action: ActionRecord) -> None:
    node = _node("action", *action.key)
    _describe(
        graph,
        node,
        ONTOUR.Action,
        task=URIRef(action.task),
        concept=URIRef(action.concept),
        judgement=action.judgement,
        judgedBy=action.judged_by,
        judgedAt=action.judged_at,
        origin=action.origin,
    )
    _add_shared(graph, node, action)
    for child in action.achieved_by:
        graph.add((node, ONTOUR.isAchievedBy, _node("action", *child)))
    for url, title in action.links:
        link = _node("link", *action.key, url)
        graph.add((node, ONTOUR.link, link))
        _describe(graph, link, ONTOUR.Link, url=url, title=title)


def serialise(whole: Ontology, format: str) -> bytes:
    graph = Graph(store="SimpleMemory")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    for scheme, label, terms in (
        (TASK_SCHEME, "Tasks", whole.tasks),
        (CONCEPT_SCHEME, "Concepts", whole.concepts),
    ):
        graph.add((scheme, RDF.type, SKOS.ConceptScheme))
        graph.add((scheme, RDFS.label, Literal(label, lang="en")))
        for term in terms:
            _add_term(graph, term, scheme)
    for action in whole.actions:
        _add_action(graph, action)
    for segment in whole.segments:
        node, root = _node("segment", segment.slug), URIRef(segment.root)
        _describe(graph, node, ONTOUR.Segment, slug=segment.slug, root=root, position=segment.position)
    for word in whole.words:
        node = _node("word", word.segment, word.language, word.text)
        stated = {"status": word.status, "support": word.support, "origin": word.origin}
        _describe(graph, node, ONTOUR.Word, segment=_node("segment", word.segment), **stated)
        graph.add((node, ONTOUR.text, Literal(word.text, lang=word.language)))
    if format == "jsonld":
        return graph.serialize(format="json-ld", encoding="utf-8", context=PREFIXES)
    return graph.serialize(format={"ttl": "turtle", "rdf": "xml"}[format], encoding="utf-8")
