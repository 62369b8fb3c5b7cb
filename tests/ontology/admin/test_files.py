import zlib

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ontology import store
from ontology.editing import journal
from ontology.editing.models import Edit, Upload
from ontology.exchange import FORMATS
from tests.ontology.admin.expert import ROOT, step, verdicts
from tests.ontology.kitchen import parents_of

SKOS = b"@prefix s: <http://www.w3.org/2004/02/skos/core#> . "
PHO = SKOS + b'<urn:x:pho> a s:Concept; s:prefLabel "Pho"@en; s:broader <urn:x:soup> .'


def upload(expert, data, name="more.ttl", **fields):
    return expert.post(f"{ROOT}files/", {"file": SimpleUploadedFile(name, data), **fields})


def confirm(expert, preview, **fields):
    url = f"{ROOT}files/{preview.context['upload'].pk}/"
    return expert.post(url, {"seen": preview.context["seen"], **fields}, follow=True)


def test_an_upload_changes_nothing_until_confirmed_and_can_be_reverted(ana):
    before = store.read()

    preview = upload(ana, PHO)
    assert "Concepts: 1 created" in preview.text
    assert store.read() == before

    assert "Imported more.ttl: 1 created, 0 updated, 0 removed" in confirm(ana, preview).text
    assert parents_of("Pho") == ["Soup"]
    assert "imported already" in confirm(ana, preview).text
    ana.revert()
    assert store.read() == before
    assert not Upload.objects.exists()


def test_an_upload_belongs_to_whoever_made_it(ana, ben):
    confirm(ben, upload(ana, PHO))

    assert not Edit.objects.exists()


def test_o1_a_file_with_a_loop_is_refused_by_name(ana):
    response = upload(ana, SKOS + b"<urn:x:dish> a s:Concept; s:broader <urn:x:soup> .")

    assert "Dish → Soup → Starter → Dish" in response.text
    assert not Upload.objects.exists()


def test_a_colleagues_change_after_the_preview_brings_a_new_preview(ana, ben):
    preview = upload(ana, ana.get(f"{ROOT}files/ontology.csv").content, "old.csv")
    ben.judge(step("n", ("eat", "Dish", "y")))

    again = confirm(ana, preview)

    assert "has changed since the preview" in again.text
    assert "Actions: 1 updated" in again.text
    assert verdicts()["eat + Dish"] == "no"


@pytest.mark.parametrize("suffix", FORMATS)
def test_each_download_restores_the_ontology_and_that_can_be_reverted(ana, suffix):
    before, download = store.read(), ana.get(f"{ROOT}files/ontology.{suffix}")
    ana.do("Soup", "merge", concept="Tea")
    ana.do(f"{ROOT}segments/", "add", name="Pets", words="dog")
    edited = store.read()

    confirm(ana, upload(ana, download.content, f"old.{suffix}", replace="on"), replace="on")

    assert download["Content-Disposition"].endswith(f'.{suffix}"')
    assert store.read() == before
    ana.revert()
    assert store.read() == edited


def test_a_very_large_import_is_listed_but_cannot_be_reverted(ana, monkeypatch):
    monkeypatch.setattr(journal, "MAX_ROWS", 2)

    assert "too large to revert" in confirm(ana, upload(ana, PHO)).text
    assert ana.revert() == "This import was too large to be reverted."
    assert parents_of("Pho") == ["Soup"]


def test_confirming_checks_the_file_as_the_preview_does(ana):
    preview = upload(ana, PHO)
    Upload.objects.update(compressed=zlib.compress(b" "))

    assert "more.ttl: The file is empty. Nothing was changed." in confirm(ana, preview).text
