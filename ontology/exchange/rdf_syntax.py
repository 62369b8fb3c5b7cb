"""Statements from Turtle, RDF/XML or JSON-LD, told apart by content. Nothing that a file names is fetched."""

import io
import json
import logging
import re
from collections import defaultdict
from typing import Any
from urllib.parse import quote
from xml.parsers import expat

from django.utils.translation import gettext as _
from rdflib import Graph
from rdflib.plugins.parsers.jsonld import to_rdf
from rdflib.store import Store
from rdflib.term import Node

from ontology.records import OntologyError
from spreadsheets.decoding import encoding_of

# By subject, then predicate, the objects in the file's order.
Statements = dict[Node, dict[Node, list[Node]]]

MAX_DEPTH = 100
MAX_XML_TEXT = 100_000
MAX_ENTITY = 500
XML_START = re.compile(r"<(\?xml|!|[\w.:-]+\s)")
JSON_START = re.compile(r"\{|\[\s*[{\]]")

# It logs a traceback for each odd date or URI; those that matter here are reported as errors.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class _Collector(Store):
    """Keeps statements without the indexes of rdflib's own stores, and pours named graphs together."""

    def __init__(self) -> None:
        super().__init__()
        self.statements: Statements = defaultdict(lambda: defaultdict(list))

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        self.statements[subject][predicate].append(value)


def _refuse_fetching(members: dict[str, Any]) -> dict[str, Any]:
    contexts = [members.get("@context")]
    for context in contexts:
        if isinstance(context, list):
            contexts += context
    if "@import" in members or any(isinstance(context, str) for context in contexts):
        raise OntologyError(
            _("The file's @context refers to another file, which is never fetched. Paste it in.")
        )
    return members


class _XmlGuard:
    """A first pass that refuses what would make the real one fetch, swell or crawl."""

    def __init__(self, size: int) -> None:
        self.allowed = 10 * size + MAX_XML_TEXT
        self.depth = self.run = 0

    def check(self, text: str) -> None:
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self.doctype
        parser.EntityDeclHandler = self.entity
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.text
        parser.Parse(text, True)

    def doctype(self, name: str, system: str | None, *_rest: Any) -> None:
        if system:
            raise OntologyError(_("The XML refers to another file, which is never fetched."))

    def entity(
        self, name: str, parameter: bool, value: str | None, base: Any, system: Any, *_rest: Any
    ) -> None:
        self.doctype(name, system)
        # Ontology editors abbreviate namespaces with entities, so plain short ones must pass.
        if parameter or value is None or len(value) > MAX_ENTITY or re.search("[&<]", value):
            raise OntologyError(_("The XML entity “%s” is not short plain text.") % name[:80])

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth, self.run = self.depth + 1, 0
        if self.depth > MAX_DEPTH:
            raise RecursionError
        self.text("".join(attributes.values()))

    def end(self, name: str) -> None:
        self.depth, self.run = self.depth - 1, 0

    def text(self, text: str) -> None:
        self.run += len(text)
        self.allowed -= len(text)
        if self.run > MAX_XML_TEXT:
            raise OntologyError(_("A text in the XML is longer than %d characters.") % MAX_XML_TEXT)
        if self.allowed < 0:
            raise OntologyError(_("The XML's entities expand to more than ten times its size."))


def _decode(data: bytes) -> str:
    declared = re.match(rb"<\?xml[^>]{0,100}encoding=[\"']([\w-]+)", data)
    name = declared[1].decode() if declared and not declared[1].lower().startswith(b"utf") else ""
    return data.decode(name or encoding_of(io.BytesIO(data))).lstrip("\ufeff")


def parse(data: bytes, name: str) -> Statements:
    """name: stands in for the base of relative URIs, in a file that states none."""
    collector = _Collector()
    graph = Graph(collector, bind_namespaces="none")
    base, syntax = f"https://imported.invalid/{quote(name, safe='', errors='replace')}/", "RDF"
    try:
        text = _decode(data)
        if JSON_START.match(text.lstrip()):
            syntax = "JSON-LD"
            to_rdf(json.loads(text, object_hook=_refuse_fetching), graph, base, version=1.1)
        elif XML_START.match(text.lstrip()):
            syntax, text = "RDF/XML", text.lstrip()
            _XmlGuard(len(text)).check(text)
            graph.parse(io.StringIO(text), format="xml", publicID=base)
        else:
            syntax = "Turtle"
            graph.parse(io.StringIO(text, newline=None), format="turtle", publicID=base)
    except OntologyError:
        raise
    except RecursionError:
        raise OntologyError(_("The file is nested too deeply.")) from None
    # rdflib's parsers raise anything from AssertionError to IndexError on bad input.
    except Exception as error:
        problem = " ".join(str(error).split())[:300]
        message = _("The file is not valid %(syntax)s: %(problem)s")
        raise OntologyError(message % {"syntax": syntax, "problem": problem}) from error
    return collector.statements
