from contextlib import suppress

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontology import reading, store
from ontology.editing import actions, merging, naming, placing
from ontology.editing.journal import recording
from ontology.editing.models import Edit
from ontology.editing.reverting import revert
from ontology.loops import find_loop
from ontology.models import Concept, Label, Link, Segment, Task, Term, Word
from ontology.records import OntologyError
from tests.ontology.admin.expert import ROOT, page_of, pk, step
from tests.ontology.kitchen import parents_of


def dish():
    return f"{ROOT}segments/{Segment.objects.get(slug='dish').pk}/"


EDITS = {
    "Moved “Soup” from “Starter” to “Drink”": lambda e: e.do(
        "Soup", "move", concept="Drink", leaving=pk("Starter")
    ),
    "Put “Soup” under “Drink”": lambda e: e.do("Soup", "attach", concept="Drink"),
    "Took “Soup” out of “Starter”": lambda e: e.do("Soup", "detach", row=pk("Starter")),
    "Merged “Soup” into “Dish”": lambda e: e.do("Soup", "merge", concept="Dish"),
    "Merged “Dish” into “Drink”": lambda e: e.do("Dish", "merge", concept="Drink"),
    "Merged “buy” into “eat”": lambda e: e.do("buy", "merge", task="eat"),
    "Merged “buy + Soup” into “cook + Tea”": lambda e: e.do(
        "buy + Soup", "merge", task="cook", concept="Tea"
    ),
    "Retired “Starter”": lambda e: e.do("Starter", "retire"),
    "Renamed “Soup” to “Broth” (en)": lambda e: e.do("Soup", "rename", text="Broth", was="Soup"),
    "Renamed “buy” to “purchase” (en)": lambda e: e.do("buy", "rename", text="purchase", was="buy"),
    "Named “Tea” “tee” (fi)": lambda e: e.do("Tea", "rename", text="tee", language="FI"),
    "Removed the label “Soup” from “Soup”": lambda e: e.do(
        "Soup", "remove_label", row=Label.objects.get(text="Soup").pk, was="Soup"
    ),
    "Added “Pho”, “Miso” under “Soup”": lambda e: e.do("Soup", "add", names="Pho\nMiso"),
    "Added “sip”": lambda e: e.do(f"{ROOT}tasks/", "add", names="sip"),
    "Added the action “cook + Soup”": lambda e: e.do("Soup", "action", task="cook"),
    "Judged “buy” + “Soup”: does not make sense": lambda e: e.do(
        "buy + Soup", "judge", verdict="no", was="yes"
    ),
    "Removed the link https://example.org/soup from “buy + Soup”": lambda e: e.do(
        "buy + Soup", "remove_link", row=Link.objects.get().pk
    ),
    "Added the segment “Tea”": lambda e: e.do(f"{ROOT}segments/", "add", name="tea", words="kettle"),
    "Made “Dish” segment number 2": lambda e: e.do(dish(), "shift", by=1),
    "Blocked in “Dish”: “spoon”": lambda e: e.do(
        dish(), "decide", status="blocked", seen=[f"{Word.objects.get(text='spoon').pk}:counted"]
    ),
}


def state():
    """What is stored, and what this worker has made of it."""
    with reading.reader() as reader:
        held = dict(reader.graph.terms), dict(reader.graph.actions), dict(reader.vocabulary.segments_of)
    return store.read(), set(Term.objects.values_list("pk", "name")), held


@pytest.mark.parametrize("summary", EDITS)
def test_each_edit_is_told_plainly_reverted_exactly_and_made_again(ana, ben, summary):
    before = state()
    assert EDITS[summary](ana) == ""
    after = state()

    assert (Edit.objects.get().author, Edit.objects.get().summary) == ("ana", summary)
    assert after[0] != before[0]
    assert after[2] != before[2] or "segment number" in summary
    assert ben.revert() == f"Reverted: {summary}"
    assert state() == before
    ana.revert()
    assert state() == after


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            lambda e: e.do("Soup", "rename", text="A", was="Soup"),
            lambda e: e.do("A", "rename", text="B", was="A"),
        ),
        (lambda e: e.do("Soup", "add", names="Pho"), lambda e: e.do("Pho", "synonyms", names="Phở")),
        (lambda e: e.do("Soup", "add", names="Pho"), lambda e: e.do("Pho", "rename", text="Phở", was="Pho")),
        (
            lambda e: e.do("Soup", "detach", row=pk("Starter")),
            lambda e: e.do("Soup", "attach", concept="Starter"),
        ),
        (
            lambda e: e.do("Soup", "move", concept="Tea", leaving=pk("Starter")),
            lambda e: e.do("Soup", "move", concept="Dish", leaving=pk("Tea")),
        ),
        (
            lambda e: e.judge(step("y", ("buy", "Dish", "u"), ("buy", "Drink", "u"))),
            lambda e: e.judge(step("n", ("buy", "Dish", "y"))),
        ),
    ],
)
def test_a_revert_that_would_undo_a_later_change_names_it(ana, ben, first, second):
    first(ana)
    second(ben)
    later, earlier = Edit.objects.all()
    before = store.read()

    refusal = ana.revert(earlier)

    assert (
        refusal == f"Not reverted: that would undo a later change by ben. Revert that first: {later.summary}"
    )
    assert store.read() == before
    ana.revert(later)
    assert ana.revert(earlier) == f"Reverted: {earlier.summary}"


def test_a_revert_keeps_later_changes_that_are_not_in_its_way(ana, ben):
    ana.do("Soup", "move", concept="Drink", leaving=pk("Starter"))
    move = Edit.objects.get()
    ben.do("Soup", "rename", text="Broth", was="Soup")

    ana.revert(move)

    assert parents_of("Broth") == ["Starter"]
    assert ben.revert(move) == "ana has already reverted this."


def test_a_revert_that_would_make_a_loop_names_it(ana, ben):
    ana.do("Soup", "move", concept="Dish", leaving=pk("Starter"))
    move = Edit.objects.get()
    ben.do("Starter", "attach", concept="Soup")

    refusal = ana.revert(move)

    assert "loop" in refusal and "Soup → Starter" in refusal
    assert parents_of("Soup") == ["Dish"]


@pytest.mark.parametrize("back", ["Pho", "//example.org/", "/nowhere"])
def test_a_revert_returns_only_to_a_page_that_exists_here(ana, back):
    ana.do("Soup", "add", names="Pho")

    response = ana.post(
        f"{ROOT}history/{Edit.objects.get().pk}/revert/", {"next": page_of(back) if back == "Pho" else back}
    )

    assert response.url == f"{ROOT}history/"


OPERATIONS = [
    placing.attach,
    merging.merge,
    lambda journal, one, other: placing.retire(journal, one),
    lambda journal, one, other: placing.detach(journal, one, row=other.pk),
    lambda journal, one, other: naming.add_terms(journal, Concept, one, names=[f"{other}!"], language="en"),
    lambda journal, one, other: naming.rename(journal, one, text=other.name, language="en", was=one.name),
    lambda journal, one, other: actions.sensible_action(journal, Task.objects.get(name="buy"), one),
]
NUMBERS = st.integers(0, 30)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from([*OPERATIONS, None, None]), NUMBERS, NUMBERS), max_size=10))
def test_any_edits_and_reverts_keep_the_ontology_whole_and_unwind_to_the_start(ana, moves):
    with transaction.atomic():
        start = store.read()
        for operation, one, other in moves:
            concepts, edits = list(Concept.objects.order_by("pk")), list(Edit.objects.all())
            with suppress(OntologyError), recording("ana") as journal:
                if operation:
                    operation(journal, concepts[one % len(concepts)], concepts[other % len(concepts)])
                elif edits:
                    revert(journal, edits[one % len(edits)])
        connection.check_constraints()
        assert find_loop({term.uri: term.parents for term in store.read().concepts}) == []

        Edit.objects.update(reverts=None)
        for edit in list(Edit.objects.all()):
            with recording("ana") as journal:
                revert(journal, edit)

        assert store.read() == start
        transaction.set_rollback(True)
