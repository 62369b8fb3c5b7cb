"""Every importer reads one small table alike, however it was saved, or says why it cannot."""

import csv
import io
import re
from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError, call_command
from xlsxwriter import Workbook

from ontology.models import Label
from questionnaire.models import Answer
from recommender.catalogue.models import Place
from recommender.content.models import Item
from tests.events.programme import dates

pytestmark = pytest.mark.usefixtures("db", "clock")

MAY_3, MAY_14 = date(2027, 5, 3), date(2027, 5, 14)
TABLES = {
    "places": [
        ["id", "name", "lat", "lon", "price", "opening hours"],
        [1, "Café Müller", 48.137, 11.576, 12.5, "Mo-Fr 09:00-17:00"],
        [2, "Größe, Maß; mehr", 48.14, 11.58, 32.5, "Sa 10:00-14:00"],
    ],
    "events": [
        ["id", "name", "start date", "time", "lat", "lon", "price"],
        [1, "Café Müller", MAY_3, "19:30", 48.137, 11.576, 12.5],
        [2, "Größe, Maß; mehr", MAY_14, "10:00", 48.14, 11.58, 32.5],
    ],
    "content": [
        ["id", "title", "text", "published at"],
        [1, "Café Müller", "Dance", MAY_3],
        [2, "Größe, Maß; mehr", "Beer", MAY_14],
    ],
    "ontology": [["concept", "parent concept"], ["Café Müller", "Größe, Maß"], ["Größe, Maß", ""]],
    "responses": [
        ["respondent", "segment", "purpose", "search words"],
        [1, "music", "Café Müller", "dance, stage"],
        [2, "music", "Größe, Maß; mehr", "band"],
    ],
}
STORED = {
    "places": lambda: [(p.name, p.lat, p.lon, p.features["price"], p.hours) for p in Place.objects.all()],
    "events": lambda: [
        (p.name, p.lat, p.lon, p.features["price"], dates(p.name)) for p in Place.objects.all()
    ],
    "content": lambda: Item.objects.values_list("source_id", "title", "text", "published_at"),
    "ontology": lambda: Label.objects.filter(text__regex="Müller|Maß").values_list(
        "text", "term__children__labels__text"
    ),
    "responses": lambda: Answer.objects.values_list("response__respondent", "purpose", "words"),
}
EXPECTED = {
    "places": [
        ("Café Müller", 48.137, 11.576, 2, "Mo-Fr 09:00-17:00"),
        ("Größe, Maß; mehr", 48.14, 11.58, 3, "Sa 10:00-14:00"),
    ],
    "events": [
        ("Café Müller", 48.137, 11.576, 2, ["2027-05-03 19:30"]),
        ("Größe, Maß; mehr", 48.14, 11.58, 3, ["2027-05-14 10:00"]),
    ],
    "content": [
        ("1", "Café Müller", "Dance", datetime(2027, 5, 3, tzinfo=UTC)),
        ("2", "Größe, Maß; mehr", "Beer", datetime(2027, 5, 14, tzinfo=UTC)),
    ],
    "ontology": [("Café Müller", None), ("Größe, Maß", "Café Müller")],
    "responses": [("1", "Café Müller", ["dance", "stage"]), ("2", "Größe, Maß; mehr", ["band"])],
}


def text(rows, separator=",", encoding="utf-8", mark=".", day="%Y-%m-%d", pad="", end="\n", before=""):
    def written(cell):
        if isinstance(cell, date):
            return f"{cell:{day}}"
        return str(cell).replace(".", mark) if isinstance(cell, float) else cell

    file = io.StringIO(newline="")
    writer = csv.writer(file, delimiter=separator, lineterminator=end)
    writer.writerows([f"{pad}{written(cell)}{pad}" for cell in row] for row in rows)
    return (before + file.getvalue()).encode(encoding)


def workbook(rows):
    with Workbook(file := io.BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Read me").write(0, 0, "Compiled in spring")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            sheet.write_row(number + 2, 1, row)
    return file.getvalue()


WAYS = {
    "plain": text,
    "byte-order mark": lambda rows: text(rows, encoding="utf-8-sig", end="\r\n"),
    "German Excel": lambda rows: text(rows, ";", "cp1252", mark=",", day="%d.%m.%Y", end="\r\n"),
    "Unicode text": lambda rows: text(rows, "\t", "utf-16", day="%m/%d/%Y"),
    "UTF-16 with no mark": lambda rows: text(rows, "|", "utf-16-le", day="%d/%m/%y"),
    "quoted decimal commas": lambda rows: text(rows, mark=",", day="%d %B %Y", end="\r"),
    "declared separator": lambda rows: text(rows, ";", day="%a, %b %d, %Y", before="sep=;\n"),
    "capitals and spaces": lambda rows: text([[name.upper() for name in rows[0]], *rows[1:]], pad=" "),
    "title rows": lambda rows: text([["Our list, spring 2027"], [], *rows], day="%Y/%m/%d"),
    "empty rows and columns": lambda rows: text([r for row in rows for r in (["", *row, ""], [""] * 3, [])]),
    "other order": lambda rows: text([row[::-1] for row in rows], day="%d-%b-%Y"),
    "workbook": workbook,
}
FAULTS = {
    "never closed": lambda rows: text(rows) + b'3,"cut',
    "empty": lambda rows: b"",
    "Save it as XLSX": lambda rows: b"\xd0\xcf\x11\xe0" + bytes(600),
    "not a readable XLSX|damaged": lambda rows: workbook(rows)[:900],
    "column|header": lambda rows: text(rows[1:]),
}


def run(importer, content, folder):
    (path := folder / ("table.xlsx" if content.startswith(b"PK") else "table.csv")).write_bytes(content)
    call_command(f"import_{importer}", str(path), stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.fixture(autouse=True)
def _no_training(monkeypatch):
    for command in ("events", "content"):
        monkeypatch.setattr(f"recommender.management.commands.import_{command}.after_import", lambda: None)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("importer", TABLES)
def test_a_table_is_read_alike_however_it_was_saved(importer, way, tmp_path, request):
    if importer == "ontology":
        request.getfixturevalue("empty_ontology")
    run(importer, WAYS[way](TABLES[importer]), tmp_path)

    assert sorted(STORED[importer]()) == EXPECTED[importer]


@pytest.mark.parametrize("cause", FAULTS)
@pytest.mark.parametrize("importer", TABLES)
def test_a_broken_table_is_refused_with_its_cause(importer, cause, tmp_path):
    with pytest.raises(CommandError) as refusal:
        run(importer, FAULTS[cause](TABLES[importer]), tmp_path)

    assert re.search(cause, str(refusal.value).replace(str(tmp_path), ""))
    assert not STORED[importer]()


def test_a_date_that_could_be_two_days_is_not_guessed(tmp_path):
    doubt = "“03/05/2027” could be day first or month first"

    with pytest.raises(CommandError, match=doubt):
        run("events", text(TABLES["events"][:2], day="%d/%m/%Y"), tmp_path)
    assert doubt in run("content", text(TABLES["content"][:2], day="%d/%m/%Y"), tmp_path)
    assert Item.objects.get().published_at is None
