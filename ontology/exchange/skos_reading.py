"""An ontology from RDF statements: anybody's SKOS, and our own terms for the rest."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from django.utils.translation import gettext as _
from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef
from rdflib.term import Node

from ontology.exchange import parsed
from ontology.exchange.rdf_syntax import Statements
from ontology.exchange.vocabulary import CONCEPT_SCHEME, ONTOUR, TASK_SCHEME
from ontology.records import (
    ActionKey,
    ActionRecord,
    Kind,
    LabelRecord,
    LinkRecord,
    OntologyError,
    SegmentRecord,
    TermRecord,
    WordRecord,
    uri_for,
)

XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
PREFERRED = [SKOS.prefLabel, XL.prefLabel]
SYNONYMS = [SKOS.altLabel, SKOS.hiddenLabel, XL.altLabel, XL.hiddenLabel]
STAND_INS = [RDFS.label, DCTERMS.title, DC.title]
STRUCTURE = [RDF.type, SKOS.broader, SKOS.narrower, SKOS.inScheme, SKOS.topConceptOf, OWL.deprecated]
READ = {*PREFERRED, *SYNONYMS, *STAND_INS, *STRUCTURE, ONTOUR.origin, ONTOUR.places}
NOT_CONCEPTS = {SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection}


def _local_name(node: Node) -> str:
    return unquote(re.split("[/#:]", str(node).rstrip("/#"))[-1])


class _Reader:
    def __init__(self, statements: Statements, language: str) -> None:
        self.statements, self.language = statements, language
        self.result = parsed.Parsed(intended=CONCEPT_SCHEME in statements)

    def values(self, node: Node, predicate: Node) -> list[Node]:
        return self.statements.get(node, {}).get(predicate, [])

    def text(self, node: Node, predicate: Node) -> str:
        return next(map(str, self.values(node, predicate)), "")

    def typed(self, type: Node) -> list[Node]:
        return [node for node, facts in self.statements.items() if type in facts.get(RDF.type, ())]

    def texts(self, node: Node, predicates: list[URIRef], preferred: bool) -> Iterator[LabelRecord]:
        for value in (value for predicate in predicates for value in self.values(node, predicate)):
            for literal in [value, *self.values(value, XL.literalForm)]:
                if isinstance(literal, Literal) and literal.strip():
                    yield LabelRecord(str(literal), literal.language or self.language, preferred)

    def labels(self, node: Node) -> list[LabelRecord]:
        # Sorted, so that of two preferred labels in one language the same one wins every time.
        preferred = sorted(self.texts(node, PREFERRED, True)) or sorted(self.texts(node, STAND_INS, True))
        return preferred + list(self.texts(node, SYNONYMS, False))

    def stated(self, record: TermRecord | ActionRecord, node: Node) -> None:
        record.origin = self.text(node, ONTOUR.origin) or None
        record.complete = record.origin is not None
        record.retired = parsed.flag(self.text(node, OWL.deprecated) or ("no" if record.complete else ""))
        record.targets = [parsed.target(str(text)) for text in self.values(node, ONTOUR.places)]

    def is_concept(self, node: Node, linked: bool) -> bool:
        """SKOS makes a concept of whatever has a place in a hierarchy or a scheme, typed or not."""
        facts = self.statements[node]
        types = facts.get(RDF.type, ())
        placed = linked or SKOS.topConceptOf in facts or SKOS.inScheme in facts
        return SKOS.Concept in types or (placed and NOT_CONCEPTS.isdisjoint(types))

    def terms(self, stored: dict[str, str]) -> None:
        edges = dict.fromkeys(
            (node, other) if predicate == SKOS.broader else (other, node)
            for predicate in (SKOS.broader, SKOS.narrower)
            for node in self.statements
            for other in self.values(node, predicate)
        )
        linked = {node for edge in edges for node in edge}
        terms: dict[Node, TermRecord] = {}
        unlabelled, outside, unread = [], [], set()
        for node in [*self.statements, *(linked - self.statements.keys())]:
            if not self.is_concept(node, node in linked):
                continue
            labels, facts = self.labels(node), self.statements[node]
            if not labels and str(node) not in stored:
                unlabelled.append(str(node))
                continue
            uri = str(node) if isinstance(node, URIRef) else uri_for(Kind.CONCEPT, labels[0].text)
            term = terms[node] = TermRecord(uri, labels)
            self.stated(term, node)
            is_task = TASK_SCHEME in facts.get(SKOS.inScheme, ()) or stored.get(uri) == Kind.TASK
            (self.result.records.tasks if is_task else self.result.records.concepts).append(term)
            unread |= facts.keys() - READ
        for child, parent in edges:
            if child in terms and parent in terms:
                terms[child].parents.append(terms[parent].uri)
            else:
                outside.append(f"{_local_name(child)} → {_local_name(parent)}")
        self.result.skipped = len(unlabelled)
        self.result.note(_("Concepts skipped because they have no label"), sorted(unlabelled))
        self.result.note(_("Links to parents skipped with them"), outside)
        self.result.note(_("Properties that were not read"), sorted(map(_local_name, unread)))

    def key(self, node: Node) -> ActionKey:
        key = ActionKey(self.text(node, ONTOUR.task), self.text(node, ONTOUR.concept))
        if not all(key):
            raise OntologyError(_("The action %s needs a task and a concept.") % node)
        return key

    def action(self, node: Node) -> ActionRecord:
        action = ActionRecord(
            *self.key(node),
            parsed.judgement(self.text(node, ONTOUR.judgement)),
            [self.key(child) for child in self.values(node, ONTOUR.isAchievedBy)],
            [
                LinkRecord(self.text(link, ONTOUR.url), self.text(link, ONTOUR["title"]))
                for link in self.values(node, ONTOUR.link)
            ],
            judged_by=self.text(node, ONTOUR.judgedBy) or None,
            judged_at=parsed.moment(self.text(node, ONTOUR.judgedAt)),
        )
        self.stated(action, node)
        return action

    def segment(self, node: Node) -> SegmentRecord:
        position = parsed.count(self.text(node, ONTOUR.position))
        return SegmentRecord(self.text(node, ONTOUR.slug), self.text(node, ONTOUR.root), position)

    def words(self, node: Node) -> Iterator[WordRecord]:
        for segment in self.values(node, ONTOUR.segment):
            for text, language, _preferred in self.texts(node, [ONTOUR.text], False):
                yield WordRecord(
                    self.text(segment, ONTOUR.slug),
                    text,
                    language,
                    self.text(node, ONTOUR.status) or None,
                    parsed.count(self.text(node, ONTOUR.support)),
                    self.text(node, ONTOUR.origin) or None,
                )


def read(statements: Statements, stored: dict[str, str], language: str) -> parsed.Parsed:
    """stored: the kind of each URI that the file may use undescribed. language: of untagged labels."""
    reader = _Reader(statements, language)
    reader.terms(stored)
    records = reader.result.records
    records.segments = [reader.segment(node) for node in reader.typed(ONTOUR.Segment)]
    records.actions = [reader.action(node) for node in reader.typed(ONTOUR.Action)]
    records.words = [word for node in reader.typed(ONTOUR.Word) for word in reader.words(node)]
    return reader.result
