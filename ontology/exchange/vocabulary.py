"""The RDF terms for what SKOS has none for."""

from rdflib import Namespace, URIRef

from ontology.records import NAMESPACE

ONTOUR = Namespace(f"{NAMESPACE}vocabulary#")
TASK_SCHEME = URIRef(f"{NAMESPACE}scheme:tasks")
CONCEPT_SCHEME = URIRef(f"{NAMESPACE}scheme:concepts")
