import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from ontology.labels import tidy
from questionnaire.exchange import exporting
from questionnaire.exchange.reading import Report, read_responses
from questionnaire.harvest.run import harvest
from questionnaire.models import Answer, Response, Survey
from questionnaire.wordlists import split_words
from spreadsheets import csv_chunks
from tests.questionnaire.fieldwork import CAR, harvested, respond, survey

pytestmark = pytest.mark.django_db
HEAD = "respondent,segment,purpose,words\n"
TWO = f'{HEAD}r1,automobile,{CAR},"gasket, tyre"\nr2,AUTOMOBILE,rent a car,gasket\n'


@pytest.fixture
def load(tmp_path):
    def run(data, *options):
        (path := tmp_path / "answers.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        call_command("import_responses", path, "--json", *options, stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())

    return run


def counts(report):
    return tuple(report[name] for name in ("created", "updated", "unchanged", "merged", "skipped"))


def stored():
    return list(Answer.objects.order_by("pk").values_list("response__respondent", "purpose", "words"))


def download(client, suffix):
    return b"".join(client.get(f"/admin/questionnaire/files/{survey().pk}.{suffix}").streaming_content)


def test_imported_answers_are_harvested_and_a_second_import_changes_nothing(load):
    assert counts(load("\ufeff" + TWO)) == (2, 0, 0, 0, 0)
    before = list(Answer.objects.values()), list(Response.objects.values())

    assert counts(load(TWO)) == (0, 0, 2, 0, 0)

    assert (list(Answer.objects.values()), list(Response.objects.values())) == before
    harvest()
    assert (harvested(), Survey.objects.get(slug="imported").is_closed) == (
        [("automobile", "gasket", 2)],
        True,
    )


def test_a_dry_run_counts_and_stores_nothing(load):
    assert (counts(load(TWO, "--dry-run")), Survey.objects.count(), stored()) == ((2, 0, 0, 0, 0), 0, [])


def test_a_later_file_corrects_and_adds_but_removes_nothing(load):
    load(TWO)
    assert counts(load(f"{HEAD}r1,automobile,{CAR},flange\nr1,automobile,wash a car,wax")) == (1, 1, 0, 0, 0)
    assert stored() == [
        ("r1", CAR, ["flange"]),
        ("r2", "rent a car", ["gasket"]),
        ("r1", "wash a car", ["wax"]),
    ]


def test_one_word_a_row_is_gathered_under_its_purpose(load):
    report = load(f"{HEAD}r1,automobile,{CAR},gasket\nr1,Automobile,{CAR},tyre|wheel")
    assert (counts(report), stored()) == ((1, 0, 0, 1, 0), [("r1", CAR, ["gasket", "tyre", "wheel"])])


def test_a_segment_goes_by_any_label(load):
    load(f"{HEAD}r1,Television,watch a drama,episode")
    assert Answer.objects.get().segment.slug == "tv"


def test_segments_are_found_whatever_their_plural_or_punctuation(load):
    names = ["Books and comics", "book / comic", "Games", "food & drink", "zeppelins", "?"]
    report = load(HEAD + "".join(f"r{n},{name},browse,list\n" for n, name in enumerate(names)))
    found = Answer.objects.order_by("pk").values_list("segment__slug", flat=True)
    assert list(found) == ["book", "book", "game", "food"]
    assert report["notes"][-1].startswith("The segments are: tv, music, book, ")


def test_bad_rows_are_named_by_line_and_the_rest_is_imported(load):
    report = load(f"{TWO}r3,zeppelins,fly,gas\n,music,sing,song\nr4,music,,song\nr5,music,sing,{'a' * 61}")
    assert (counts(report), Response.objects.count()) == ((2, 0, 0, 0, 4), 2)
    assert report["problems"] == [
        "Line 4: There is no segment “zeppelins”.",
        "Line 5: “respondent” is empty.",
        "Line 6: “purpose” is empty.",
        "Line 7: A word is longer than 60 characters. Put commas between words.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("respondent,segment,purpose\nr1,music,sing", "missing: words"),
        (HEAD + "r1,zeppelins,fly,gas", "No row could be used. Line 2"),
        (TWO + 'r3,music,sing,"song', "Line 4: a quotation mark"),
    ],
)
def test_an_unusable_file_is_refused_whole(load, text, cause):
    with pytest.raises(CommandError, match=cause):
        load(text)
    assert Survey.objects.count() == 0


def test_formulas_are_exported_as_text(admin_client):
    respond(("=3*4", "@noon"), respondent="+extras")

    row = list(csv.reader(io.StringIO(download(admin_client, "csv").decode())))[1]
    cells = list(load_workbook(io.BytesIO(download(admin_client, "xlsx"))).active.rows)[1]

    assert row[:4] == ["'+extras", "automobile", "'=3*4", "'@noon"]
    assert [(cell.value, cell.data_type) for cell in cells[2:4]] == [("=3*4", "s"), ("@noon", "s")]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_export_imports_again_here_and_elsewhere(admin_client, load, suffix):
    respond(("Żurek & Smørrebrød", "=3*4", "うどん"), completion_code="AB12", sex="female")
    respond((CAR, "gasket"), respondent="007", excluded=True)
    respond((CAR,), respondent="p3", finished_at=None)
    data = download(admin_client, suffix)
    assert data.startswith(b"\xef\xbb\xbf" if suffix == "csv" else b"PK")

    assert counts(load(data)) == (0, 0, 3, 0, 0)
    Survey.objects.all().delete()
    assert load(data)["notes"] == []

    assert stored() == [
        ("AB12", "Żurek & Smørrebrød", ["=3*4", "うどん"]),
        ("007", CAR, ["gasket"]),
        ("p3", CAR, []),
    ]
    assert list(Response.objects.counted().values_list("survey__slug", "sex")) == [("spring", "female")]


def test_a_file_cannot_change_what_was_answered_on_the_site(load):
    respond((CAR, "flange"), respondent="r1")
    assert counts(load(TWO, "--survey", "spring")) == (1, 0, 0, 0, 1)
    assert stored()[0] == ("r1", CAR, ["flange"])


def test_an_export_holds_every_response_once(monkeypatch):
    monkeypatch.setattr(exporting, "RESPONSES_AT_ONCE", 2)
    for name in "abcde":
        respond((CAR,), respondent=name)
    assert [row[0] for row in exporting.rows(survey())] == ["a", "b", "c", "d", "e"]


@given(st.text(min_size=1, max_size=30).map(tidy).filter(bool), st.text(max_size=40))
def test_any_text_survives_a_round_trip(purpose, typed):
    words = split_words(typed.replace("|", ""))
    data = b"".join(csv_chunks(exporting.HEADER[:4], [["r1", "music", purpose, "; ".join(words)]]))

    [read] = read_responses(io.BytesIO(data), "", Report())["imported"]["r1"].purposes.values()

    assert (read.text, read.words) == (purpose, words)
