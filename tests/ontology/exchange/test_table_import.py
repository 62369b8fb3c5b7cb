import pytest

from ontology import store
from ontology.exchange import import_file
from ontology.models import Action, Concept, Segment, Word
from ontology.records import OntologyError
from tests.ontology.kitchen import concept, kitchen, parents_of


@pytest.fixture(autouse=True)
def stocked(empty_ontology):
    store.merge(kitchen())


def load(text, **options):
    return import_file(text.encode(), "mine.csv", **options)


def test_a_plain_table_joins_the_stored_concepts_by_name_in_any_order():
    table = 'Concept,Parent\nminestrone,Vegetable Soup\nvegetable soup,SOUP\n"salt, coarse",spice\n'

    report = load(table)

    assert parents_of("minestrone") == ["vegetable soup"]
    assert parents_of("vegetable soup") == ["Soup"]
    assert parents_of("salt, coarse") == ["spice"]
    assert (report.created, report.notes) == (4, ["Created because another row names them (1): spice."])
    assert load(table).changes == 0


def test_a_concept_has_several_parents_by_list_or_by_row():
    report = load("concept,parent\nstew,Dish; Soup\nstew,Starter\n")

    assert parents_of("stew") == ["Dish", "Soup", "Starter"]
    assert (report.created, report.merged) == (1, 1)


def test_synonyms_and_other_languages_have_columns():
    load('concept,synonyms,label (fi),synonyms@fi,Notes\nsalad,"greens, slaw",salaatti,rehu,x\n')

    assert sorted(concept("salad").labels.values_list("text", "language", "preferred")) == [
        ("greens", "en", False),
        ("rehu", "fi", False),
        ("salaatti", "fi", True),
        ("salad", "en", True),
        ("slaw", "en", False),
    ]


def test_an_expert_writes_a_segment_its_actions_and_its_words():
    table = (
        "segment,task,concept,achieved by,places,links,word\n"
        "Live Music,,,,,,\n"
        "live music,hear,,visit + club,,,\n"
        ",visit,club,,drink category=nightclub,https://example.org/gigs Gigs tonight,\n"
        'Live music,,,,,,"Gig, encore"\n'
    )

    load(table)

    hear = Action.objects.get(concept=Segment.objects.get(slug="live-music").root)
    visit = hear.achieved_by.get()
    assert (str(hear), hear.judgement, hear.judged_by) == ("hear + Live Music", "yes", "mine.csv")
    assert str(visit.targets.get()) == "drink category=nightclub"
    assert visit.links.values_list("url", "title").get() == ("https://example.org/gigs", "Gigs tonight")
    assert sorted(map(str, Word.objects.filter(segment__slug="live-music"))) == ["encore", "gig"]
    assert load(table).changes == 0


def test_replacing_with_a_plain_table_keeps_the_concepts_that_it_names():
    soup = concept("Soup")

    load("concept,parent\nSoup,Dish\n", replace=True)

    assert sorted(map(str, Concept.objects.all())) == ["Dish", "Soup"]
    assert (concept("Soup").pk, parents_of("Soup")) == (soup.pk, ["Dish"])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (
            "concept,parent\nsalad,Dish\nDish,Soup\n",
            "loop, each under the next: Dish → Soup → Starter → Dish",
        ),
        ("concept,parent\nsalad,Dish\nSoup,Soup\n", "Soup → Soup"),
        ("concept,parent\nsalad,urn:x:typo\n", "Line 2: Nothing has the URI urn:x:typo"),
        (
            "concept,parent,uri\nbar,,urn:x:1\nbar,,urn:x:2\npub,bar\n",
            "Line 4: “bar” could mean urn:x:1 / urn:x:2",
        ),
        ("task,concept,judgement\neat,Soup,perhaps\n", "Line 2: “perhaps” is not a judgement"),
        ("segment,word\nsport,ball\n", "Line 2: There is no segment “sport”"),
        ("type,concept\nthing,salad\n", "Line 2: “thing” is not a type of row"),
        ("concept,parent\n", "holds no concepts"),
        ("soup,dish\n", "No header was found"),
    ],
)
def test_a_bad_table_changes_nothing_and_names_the_cause(table, message):
    before = store.read()

    with pytest.raises(OntologyError, match=message):
        load(table)

    assert store.read() == before


@pytest.mark.parametrize("summary", ["Total,", "TOTAL:,2", "Grand total,1.0"])
def test_a_total_row_is_skipped_but_a_concept_may_be_called_total(summary):
    report = load(f"concept,parent\nstew,Dish\ntotal,Dish\n{summary}\n")

    assert (report.examples["created"], report.merged) == (["stew", "total"], 0)
    assert report.notes == ["Lines skipped because they name nothing (1): 4."]
