import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontology import store
from ontology.exchange import FORMATS, export_bytes, import_file
from ontology.records import LabelRecord, Ontology, TermRecord
from tests.ontology.kitchen import kitchen, parents_of, term

pytestmark = pytest.mark.django_db


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def assert_survives(format):
    before, data = store.read(), export_bytes(format)
    store.clear()

    report = import_file(data, f"ours.{format}")

    assert store.read() == before
    assert report.notes == []
    assert import_file(data, f"ours.{format}").changes == 0


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_imports_into_an_empty_database_as_the_same_ontology(empty_ontology, format):
    store.merge(kitchen())

    assert_survives(format)


@pytest.mark.parametrize("format", ["csv", "rdf"])
def test_so_does_an_empty_ontology(empty_ontology, format):
    assert_survives(format)


def test_so_does_the_starter():
    assert_survives("csv")


def test_so_does_a_list_too_long_for_one_cell(empty_ontology):
    store.merge(Ontology(concepts=[term("a", labels=[LabelRecord(f"{n:0300}") for n in range(120)])]))

    assert_survives("xlsx")


texts = st.text("aA +:;,|\\'\"=<&\né語", min_size=1, max_size=4).filter(str.strip)
labels = st.builds(LabelRecord, texts, st.sampled_from(["en", "en-gb", "ja"]), st.booleans())


@pytest.mark.parametrize("format", ["csv", "ttl", "rdf", "jsonld"])
@settings(max_examples=15, suppress_health_check=[HealthCheck.differing_executors])
@given(labelled=st.lists(st.lists(labels, min_size=1, max_size=3), min_size=2, max_size=5))
def test_so_do_any_labels(format, labelled):
    chain = [TermRecord(f"urn:x:{n}", own, [f"urn:x:{n - 1}"] * bool(n)) for n, own in enumerate(labelled)]
    store.clear()
    store.merge(Ontology(concepts=chain))

    assert_survives(format)


@pytest.mark.parametrize("format", ["csv", "ttl"])
def test_an_export_carries_a_move_to_a_copy_that_has_the_old_parent(empty_ontology, format):
    store.merge(Ontology(concepts=[term("Dish"), term("Soup", "Dish"), term("Starter")]), replace=True)
    data = export_bytes(format)
    store.merge(kitchen(), replace=True)

    import_file(data, f"moved.{format}")

    assert parents_of("Soup") == ["Dish"]


def test_the_commands_copy_an_ontology_over_another(empty_ontology, tmp_path):
    store.merge(kitchen(), replace=True)
    before, path = store.read(), str(tmp_path / "ours.TTL")
    run("export_ontology", path)
    store.merge(Ontology(concepts=[term("Salad")]), replace=True)

    preview = json.loads(run("import_ontology", path, "--replace", "--dry-run", "--json"))
    summary = run("import_ontology", path, "--replace")

    counts = [preview[name] for name in ("created", "updated", "unchanged", "merged", "skipped", "removed")]
    assert counts == [15, 0, 0, 0, 0, 1]
    assert "Concepts: 6 created, 1 removed." in summary
    assert store.read() == before


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [
        ("import_ontology", "missing.csv", "cannot be read: No such file"),
        ("export_ontology", "ours.doc", "must end in one of .ttl"),
        ("export_ontology", "missing/ours.csv", "cannot be written: No such file"),
    ],
)
def test_a_command_that_fails_says_why(tmp_path, command, name, message):
    with pytest.raises(CommandError, match=message):
        run(command, str(tmp_path / name))
