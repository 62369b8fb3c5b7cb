import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from recommender.catalogue import sample
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Feature, MergedRecord, Place
from recommender.importers import exporting
from recommender.importers.formats.records import Record
from recommender.importers.models import KnownList
from recommender.importers.places import import_places
from tests.town import add_place

PORTO = Spot(41.15, -8.61)
NAME = "Żurek & Smørrebrød"


def export(path):
    call_command("export_places", path, stdout=StringIO())
    return path


def stored():
    return sorted(Place.objects.values_list(*Record._fields[:-1]), key=lambda place: place[0])


def empty_the_catalogue():
    MergedRecord.objects.all().delete()
    Place.objects.all().delete()


@pytest.fixture
def porto(db):
    add_place(NAME, 0, spot=PORTO, fields={"source_id": "node/1"}, cuisine=["danish", "polish"], price=2)
    add_place(
        "=3*4", 0, spot=PORTO, fields={"source_id": "node/2", "phone": "+351 22 000"}, description="@noon"
    )


@pytest.mark.parametrize("ending", ["csv", "geojson"])
def test_real_places_and_the_operators_features_come_back_the_same(db, shared_places, tmp_path, ending):
    import_places([str(shared_places / "monaco.osm.pbf")], feature_options=["level:real", "phone:text"])
    import_places([str(shared_places / "takamatsu-sights.csv")])
    before, path = stored(), export(tmp_path / f"places.{ending}")

    assert import_places([str(path)]).unchanged == len(before) > 400
    empty_the_catalogue()
    KnownList.objects.all().delete()
    Feature.objects.filter(name__in=["level", "phone"]).delete()
    import_places([str(path)])

    assert stored() == before
    assert Feature.objects.get(name="level").type == "real"
    assert import_places([str(shared_places / "takamatsu-sights.csv")]).unchanged == 14


def test_e1_e2_csv_is_safe_in_a_spreadsheet_and_names_its_licence(porto, tmp_path):
    path, before = export(tmp_path / "places.csv"), stored()
    first, second = csv.DictReader(path.read_text("utf-8-sig").splitlines())

    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert (first["name"], first["lon"], first["cuisine"]) == (NAME, "-8.61", "danish;polish")
    assert (second["name"], second["description"], second["phone"]) == ("'=3*4", "'@noon", "'+351 22 000")
    assert "ODbL" in first["licence"]
    assert "https://www.openstreetmap.org/copyright" in first["licence"]
    empty_the_catalogue()
    import_places([str(path)])
    assert stored() == before


def test_download_holds_only_what_travellers_can_be_shown(porto, admin_client, monkeypatch):
    monkeypatch.setattr(exporting, "BATCH", 50)
    sample.build()
    add_place("Hidden", fields={"hidden": True})
    add_place("Gone", fields={"retired": True})
    add_place("Made here")

    document = json.loads(b"".join(admin_client.get("/admin/upkeep/places.geojson").streaming_content))

    assert [place["properties"]["name"] for place in document["features"]] == [NAME, "=3*4", "Made here"]
    assert document["features"][0]["geometry"] == {"type": "Point", "coordinates": [-8.61, 41.15]}
    assert "https://opendatacommons.org/licenses/odbl/" in document["licence"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (',2,"danish', ',9,"danish', "price “9” is not from 1 to 4"),
        ('"eat"', '"nap"', "the kinds “nap”"),
        ('""id"":""node/1""', '""id"":[]', "not as it was exported"),
        ('""id"":""node/1""', '""footprint"":{""reach_m"":""far""}', "not as it was exported"),
    ],
)
def test_row_spoilt_in_a_spreadsheet_is_skipped_with_its_cause(porto, tmp_path, old, new, cause):
    path = export(tmp_path / "places.csv")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")

    report = import_places([str(path)])

    assert (report.unchanged, report.skipped, report.problems[0].line) == (1, 1, 2)
    assert cause in report.problems[0].cause


def test_empty_catalogue_is_an_empty_collection(db, tmp_path):
    assert json.loads(export(tmp_path / "places.json").read_bytes())["features"] == []


@pytest.mark.parametrize(
    ("name", "said"), [("places.pdf", "must end in"), ("no/places.csv", "cannot be written")]
)
def test_unusable_file_name_is_explained(db, tmp_path, name, said):
    with pytest.raises(CommandError, match=said):
        export(tmp_path / name)
    assert not list(tmp_path.iterdir())
