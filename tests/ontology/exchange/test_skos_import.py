import json
import socket

import pytest

from ontology import store
from ontology.exchange import import_file
from ontology.models import Broader, Concept, Label
from ontology.records import Ontology, OntologyError
from tests.ontology.kitchen import concept, kitchen, parents_of

pytestmark = pytest.mark.usefixtures("empty_ontology")

SKOS = "http://www.w3.org/2004/02/skos/core#"
PREFIXES = f"@prefix skos: <{SKOS}> . @prefix : <urn:x:> .\n"


def turtle(text):
    return import_file((PREFIXES + text).encode(), "theirs.ttl")


def xml(doctype, label="Soup"):
    return f"""<?xml version="1.0"?>{doctype}
        <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">
        <skos:Concept rdf:about="urn:x:soup"><skos:prefLabel>{label}</skos:prefLabel></skos:Concept>
        </rdf:RDF>"""


@pytest.mark.parametrize(
    ("name", "concepts", "edges", "label"),
    [
        ("cptall-en-GB.rdf", 1153, 1138, "cinema"),
        ("hcrt.ttl", 26, 0, "Video"),
        ("dctype.out.rdf", 12, 2, "Sound"),
    ],
)
def test_published_vocabularies_import_once(shared_places, name, concepts, edges, label):
    data = (shared_places.parent / "content" / "skos" / name).read_bytes()

    report = import_file(data, name)

    assert (report.created, Broader.objects.count()) == (concepts, edges)
    assert concept(label).label("sw") == label
    assert import_file(data, name).changes == 0


def test_other_peoples_ways_of_saying_things_are_understood():
    report = turtle("""
        @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        :scheme a skos:ConceptScheme; skos:prefLabel "Menu" .
        :dish a skos:Concept; rdfs:label "Dish"; skos:narrower :soup; skos:definition "Food on a plate" .
        :soup xl:prefLabel [ xl:literalForm "Soup"@en-GB ]; skos:hiddenLabel "soop"; skos:broader :elsewhere .
        [] a skos:Concept; skos:prefLabel "Stew", "Casserole"; skos:broader :dish .
    """)

    assert sorted(map(str, Concept.objects.all())) == ["Casserole", "Dish", "Soup"]
    assert parents_of("Soup") == parents_of("Casserole") == ["Dish"]
    assert sorted(map(str, Label.objects.filter(preferred=False))) == ["Stew", "soop"]
    assert report.skipped == 1
    assert report.notes == [
        "Concepts skipped because they have no label (1): urn:x:elsewhere.",
        "Links to parents skipped with them (1): soup → elsewhere.",
        "Properties that were not read (1): definition.",
    ]


@pytest.mark.parametrize(
    ("statement", "loop"),
    [
        (":dish skos:broader :soup .", "Dish → Soup → Starter → Dish"),
        (":soup skos:narrower :soup .", "Soup → Soup"),
    ],
)
def test_a_loop_is_refused_by_name_and_nothing_is_imported(statement, loop):
    store.merge(kitchen())
    before = store.read()

    with pytest.raises(OntologyError, match=loop):
        turtle(f':salad a skos:Concept; skos:prefLabel "Salad" . {statement}')

    assert store.read() == before


def test_entities_that_abbreviate_are_expanded():
    import_file(xml('<!DOCTYPE rdf:RDF [<!ENTITY s "Sou">]>', "&s;p").encode(), "editor.owl")

    assert Concept.objects.get().name == "Soup"


def test_json_ld_in_a_named_graph_is_read():
    soup = {"@id": "urn:x:soup", "@type": "Concept", "prefLabel": "Soup"}
    document = {"@context": {"@vocab": SKOS}, "@id": "urn:x:menu", "@graph": [soup]}

    assert import_file(json.dumps(document).encode(), "upload").created == 1


@pytest.mark.parametrize(
    "text",
    [
        '{"@context": "URL"}',
        '{"@context": [{}, ["URL"]]}',
        '{"@context": {"@version": 1.1, "@import": "URL"}}',
        '{"@context": {"a": {"@id": "urn:x:a", "@context": "URL"}}, "a": {"b": 1}}',
        '[{"urn:x:a": {"\\u0040context": "URL"}}]',
        xml('<!DOCTYPE rdf:RDF [<!ENTITY e SYSTEM "URL">]>', "&e;"),
        xml('<!DOCTYPE rdf:RDF [<!ENTITY % e SYSTEM "URL"> %e;]>'),
        xml('<!DOCTYPE rdf:RDF SYSTEM "URL">'),
    ],
)
def test_nothing_that_a_file_names_is_fetched(tmp_path, text):
    local = tmp_path / "context.json"
    local.write_text('{"@context": {}}')
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for url in (f"http://127.0.0.1:{server.getsockname()[1]}/context", local.as_uri()):
            with pytest.raises(OntologyError, match="never fetched"):
                import_file(text.replace("URL", url).encode(), "theirs.rdf")

        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            xml('<!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>', "&b;"),
            "entity “b” is not short plain text",
        ),
        (xml(f'<!DOCTYPE r [<!ENTITY a "{"a" * 400}">]>', "<a>&a;</a>" * 2000), "expand to more than"),
        (xml("", "<a>" * 200 + "</a>" * 200), "nested too deeply"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "nested too deeply"),
        (PREFIXES + ":a :b " + "[ :b " * 5000, "nested too deeply"),
        (xml("")[:-9], "not valid RDF/XML: .* line 4"),
        (PREFIXES + ":a :b", "not valid Turtle"),
        ('{"@graph": [', "not valid JSON-LD"),
        (PREFIXES + ":a :b :c .", "holds no concepts"),
        (" \n", "is empty"),
    ],
    ids=lambda value: value if len(value) < 45 else "",
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(OntologyError, match=message):
        import_file(text.encode(), "theirs.rdf")

    assert store.read() == Ontology()


def test_a_file_of_concepts_without_labels_is_refused_with_the_cause():
    with pytest.raises(OntologyError, match=r"have no label \(2\): urn:x:a, urn:x:b"):
        turtle(":a a skos:Concept; skos:narrower :b .")
