import pytest
from django.db import transaction
from django.utils import translation

from ontology import reading, store
from ontology.models import Action, Broader, Concept, Label, Segment, Task, Word
from ontology.records import ActionRecord, LabelRecord, Ontology, SegmentRecord, TargetRecord, WordRecord
from ontology.text import japanese
from ontology.text.purposes import Outcome
from tests.ontology.kitchen import concept, term

SOUP_SHOPS = TargetRecord("eat", "cuisine", "soup")


def ja(text):
    return [LabelRecord(text, "ja", True)]


@pytest.fixture(autouse=True)
def _small_ontology(empty_ontology):
    store.merge(
        Ontology(
            tasks=[
                term("eat", labels=ja("食べる")),
                term("book", labels=ja("予約する")),
                term("gobble", "eat"),
            ],
            concepts=[
                term("Food"),
                term("Soup", "Food", labels=[LabelRecord("leves", "hu", True)], targets=[SOUP_SHOPS]),
                term("Udon", "Soup", labels=ja("うどん")),
                term("Travel"),
                term("Hotel", "Travel", labels=ja("ホテル")),
            ],
            segments=[SegmentRecord("food", "urn:x:food"), SegmentRecord("travel", "urn:x:travel")],
            actions=[
                ActionRecord("urn:x:eat", "urn:x:food", "yes"),
                ActionRecord("urn:x:book", "urn:x:travel", "yes"),
            ],
            words=[WordRecord("food", "noodle"), WordRecord("food", "寿司", "ja")],
        )
    )
    reading.read_purpose("")


def matched(text):
    match = reading.read_purpose(text).match
    return match and (match.task.name(), match.concept.name(), match.segment.slug)


def topics(text):
    return [topic.segment.slug for topic in reading.classify(text)]


def test_an_unchanged_ontology_costs_one_query(django_assert_num_queries):
    with django_assert_num_queries(1):
        assert matched("eat udon") == ("eat", "Udon", "food")


def test_a_synonym_is_patched_in_and_out_without_a_reload():
    with reading.reader() as before:
        label = Label.objects.create(term=concept("Soup"), text="clear broth")
    assert matched("eat clear broths") == ("eat", "Soup", "food")

    label.delete()

    assert reading.read_purpose("book clear broths").thing == ""
    with reading.reader() as after:
        assert after is before


def test_moving_a_concept_takes_its_descendants_along():
    Broader.objects.get(child=concept("Soup")).delete()
    Broader.objects.create(child=concept("Soup"), parent=concept("Travel"))

    assert (matched("eat udon"), matched("book udon")) == (None, ("book", "Udon", "travel"))


def test_the_nearest_judgement_decides():
    Action.objects.create(task=Task.objects.get(name="eat"), concept=concept("Soup"), judgement="no")
    Action.objects.create(task=Task.objects.get(name="book"), concept=concept("Udon"), judgement="yes")

    assert matched("eat udon") is None
    assert matched("eat food") == ("eat", "Food", "food")
    assert (matched("book udon"), matched("book soup")) == (("book", "Udon", "food"), None)


def test_a_narrower_task_inherits_judgements():
    assert matched("gobble udon") == ("gobble", "Udon", "food")


def test_a_retired_root_takes_its_segment_out_of_matches_and_topics():
    food = concept("Food")
    food.retired = True
    food.save()

    assert (matched("eat udon"), topics("noodles")) == (None, [])


def test_a_deleted_segment_takes_its_words_along():
    Segment.objects.get(slug="food").delete()

    assert (matched("eat udon"), topics("noodles")) == (None, [])


def test_new_words_count_and_blocked_ones_do_not():
    Word.objects.create(segment=Segment.objects.get(slug="travel"), text="suitcase")
    Word.objects.create(segment=Segment.objects.get(slug="food"), text="noodles", status="blocked")

    assert topics("noodles in suitcases") == ["travel"]


def test_an_edit_that_is_rolled_back_is_forgotten():
    with transaction.atomic():
        Label.objects.create(term=concept("Hotel"), text="inn")
        assert matched("book an inn")
        transaction.set_rollback(True)
    Label.objects.create(term=concept("Hotel"), text="hostel")

    assert reading.read_purpose("book an inn").thing == ""
    assert matched("book a hostel") == ("book", "Hotel", "travel")


def test_an_empty_ontology_matches_nothing():
    store.clear()

    assert (matched("eat udon"), matched("udon"), topics("noodles")) == (None, None, [])


@pytest.mark.parametrize("name", ["Udon", "Soup", "Food"])
def test_places_come_from_the_concept_or_else_an_ancestor_or_descendant(name):
    leads = reading.leads_of(Task.objects.get(name="eat").pk, Concept.objects.get(name=name).pk)

    assert leads.targets == (SOUP_SHOPS,)


@pytest.mark.parametrize(("language", "soup"), [("hu", "leves"), ("fr", "Soup")])
def test_the_explanation_names_each_step_with_the_readers_labels(language, soup):
    with translation.override(language):
        steps = reading.explain(reading.read_purpose("eating udon, not hotels"))

    assert steps == [
        "“not hotels” says what is not wanted, and is left out.",
        "“eating” is the task “eat”.",
        f"“udon” is the concept Udon → {soup} → Food.",
        "The action eat + Food is judged to make sense.",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("うどんが食べたいです。", ("eat", "Udon", "food")),
        ("ホテルで饂飩を食べてみたい", ("eat", "Udon", "food")),
        ("東京のホテルを予約したい", ("book", "Hotel", "travel")),
        ("ホテル予約したい", ("book", "Hotel", "travel")),
        ("うどんは食べたくない", None),
        ("ホテルを壊したい", None),
        ("暇をつぶしたい", None),
    ],
)
def test_japanese_purposes_match_japanese_labels(text, expected):
    assert matched(text) == expected


def test_japanese_words_classify_japanese_text():
    assert topics("昨日は駅前で寿司を食べました。") == ["food"]


def test_without_the_extra_japanese_gets_a_message_that_names_it(monkeypatch):
    monkeypatch.setattr(japanese, "installed", lambda: False)

    read = reading.read_purpose("うどんが食べたい")

    assert read.outcome is Outcome.NEEDS_JAPANESE
    assert "ontour[ja]" in reading.explain(read)[0]
