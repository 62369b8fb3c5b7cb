from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from ontology import reading, store
from ontology.editing.models import Edit
from ontology.models import Action
from ontology.records import ActionRecord, Ontology, SegmentRecord
from tests.ontology.admin.expert import ROOT, Expert, install_menu, pk, step, verdicts
from tests.ontology.kitchen import term


def test_o3_one_cell_of_a_full_grid_is_saved_and_no_other_changes(ana, django_assert_max_num_queries):
    tasks, roots = [term(f"t{n}") for n in range(158)], [term(f"s{n}") for n in range(23)]
    segments = [SegmentRecord(f"s{n}", root.uri) for n, root in enumerate(roots)]
    actions = [ActionRecord(task.uri, root.uri, "no") for task in tasks for root in roots]
    store.merge(Ontology(tasks, roots, segments, actions), replace=True)
    before = set(Action.objects.values_list())

    with django_assert_max_num_queries(10):
        assert ana.get(ROOT).context["total"] == 3634
    ana.judge(step("y", ("t100", "s7", "n")))

    changed = set(Action.objects.values_list()) - before
    assert [row[0] for row in changed] == [pk("t100 + s7")]
    assert Action.objects.get(judgement="yes").judged_by == "ana"
    assert Action.objects.count() == 3634


def test_a_judgement_says_who_and_when_and_is_read_at_once(ana, clock):
    assert reading.read_purpose("buy tea").match is None
    ana.force_login(ana.user)

    ana.judge(step("y", ("buy", "Drink", "u")))

    judge = ana.get(f"{ROOT}cells/", {"task": pk("buy"), "segment": pk("Drink")}).json()["judge"]
    assert judge.startswith("Judged: ana, ")
    assert str(Action.objects.get(judged_by="ana").judged_at.year) in judge
    assert reading.read_purpose("buy tea").match.segment.slug == "drink"


def test_a_column_is_undone_as_one_step(ana):
    before = store.read()
    column = step("n", ("buy", "Dish", "u"), ("cook", "Dish", "u"), ("eat", "Dish", "y"))

    assert ana.judge(column)[0]["message"] == "Saved. Judged 3 tasks + “Dish”: does not make sense"
    [undone] = ana.judge(column | {"key": "again", "undo": column["key"]})

    assert [cell[2] for cell in undone["cells"]] == ["u", "u", "y"]
    assert store.read() == before


def test_a_step_sent_twice_is_made_once(ana):
    first, second = step("y", ("buy", "Dish", "u")), step("n", ("buy", "Dish", "y"))
    ana.judge(first, second)

    results = ana.judge(first, second)

    assert [result["clashes"] for result in results] == [[], []]
    assert (Edit.objects.count(), verdicts()["buy + Dish"]) == (2, "no")


def test_a_colleagues_cell_is_reported_and_the_rest_of_the_row_saved(ana, ben):
    ben.judge(step("n", ("buy", "Dish", "u")))

    [result] = ana.judge(step("y", ("buy", "Dish", "u"), ("buy", "Drink", "u")))

    assert [clash["message"] for clash in result["clashes"]] == [
        "Not saved: ben has just set “buy” + “Dish” to “does not make sense”."
    ]
    assert [cell[2] for cell in result["cells"]] == ["n", "y"]


def test_a_cell_of_a_retired_task_is_not_saved(ana, ben):
    ben.do("cook", "retire")

    [result] = ana.judge(step("y", ("cook", "Dish", "u")))

    assert "retired or merged" in result["clashes"][0]["message"]
    assert "cook + Dish" not in verdicts()


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        '{"steps": [1]}',
        '{"steps": [{"key": "a", "verdict": "maybe", "cells": []}]}',
        '{"steps": [{"key": "", "verdict": "y", "cells": []}]}',
        '{"steps": [{"key": "a", "verdict": "y", "cells": [["1", 2, "u"]]}]}',
        '{"steps": [{"key": "a", "verdict": "y", "cells": [[99999999999999999999, 2, "u"]]}]}',
    ],
)
def test_unreadable_steps_are_refused(ana, body):
    assert ana.post(f"{ROOT}cells/", body, "application/json").status_code == 400


def test_two_experts_saving_at_the_same_moment_lose_nothing(transactional_db):
    install_menu()
    cells = [("buy", "Dish", "u"), ("cook", "Dish", "u"), ("buy", "Drink", "u"), ("eat", "Drink", "u")]

    def work(name, verdict):
        try:
            expert = Expert(name)
            for n in range(5):
                assert expert.do("Soup", "synonyms", names=f"{name} {n}") == ""
            return sum(len(expert.judge(step(verdict, cell))[0]["clashes"]) for cell in cells)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        clashes = sum(pool.map(work, ["ana", "ben"], "yn"))

    assert clashes == 4
    assert Edit.objects.count() == 14
    assert len(next(one for one in store.read().concepts if one.uri == "urn:x:soup").labels) == 12
