"""Model-written lists in the shapes that portals give them."""

import pytest
from django.core.management import CommandError

from recommender.catalogue.landmarks import find_starting_points
from recommender.catalogue.models import Landmark, Place
from recommender.importers import uploads

ROME = ("name,lat,lon", "Forno,41.895,12.484")
# On land, in Ethiopia.
SWAPPED = ("name,lat,lon", "Da Enzo,12.477,41.888", "Roscioli,12.474,41.894", "Pierluigi,12.467,41.897")


@pytest.mark.parametrize(
    "lines",
    [
        ("Name,Location", 'Needle,"(47.62, -122.35)"'),
        ("Name,Location 1", 'Needle,"400 Broad St\nSeattle, WA\n(47.62, -122.35)"'),
        ("SHAPE,NAME", "POINT (-122.35 47.62),Needle"),
        ("name,epsg_2926_x,epsg_2926_y,epsg_4326_lat,epsg_4326_lon", "Needle,1266000,230000,47.62,-122.35"),
    ],
)
def test_a_position_is_found_whatever_its_heading(load_list, lines):
    load_list(*lines)

    assert list(Place.objects.values_list("name", "lat", "lon")) == [("Needle", 47.62, -122.35)]


def test_a_semicolon_does_not_cut_a_name(load_list):
    load_list("name,lat,lon", "Eat; Drink &amp; Stay,41.9,12.5")

    assert Place.objects.get().name == "Eat; Drink & Stay"


def test_a_file_swapped_from_land_to_land_is_told_by_the_catalogue(load_list):
    load_list(*ROME)

    with pytest.raises(CommandError, match=r"look swapped: the guide has nothing .*--column lat=lon"):
        load_list(*SWAPPED, name="more.csv")
    assert load_list(*SWAPPED, name="more.csv", options="--column lat=lon --column lon=lat")["created"] == 3
    assert Place.objects.get(name="Da Enzo").lat == 41.888


def test_a_town_known_only_from_a_list_can_be_typed_and_so_can_its_streets(load_list):
    lines = (
        "name,address,city,lat,lon",
        "Linde,Marktstraße 3,Bad Tölz,47.760,11.557",
        'Post,"Marktstraße 41a, 83646 Bad Tölz",Bad Tölz,47.761,11.560',
        "Kapelle,behind the church,B. Tölz,47.765,11.556",
        "Lodge,12 MILL LANE,Bad Tölz,47.762,11.558",
    )

    assert [load_list(*lines)["landmarks"] for _ in range(2)] == [3, 0]
    assert load_list("name,city,lat,lon", "Alm,Toelz,47.76,11.56", name="other.csv")["landmarks"] == 0
    assert sorted(Landmark.objects.values_list("name", flat=True)) == ["Bad Tölz", "Marktstraße", "Mill Lane"]
    assert [point.name for point in find_starting_points("marktstrasse 7 bad tolz")] == ["Marktstraße"]
    assert [(point.lat, point.lon) for point in find_starting_points("tölz")] == [(47.761, 11.558)]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Lokal,lat,lon\nA,41.9,12.5", "no column was found for name. Choose one. Its columns"),
        ("name,Lat (N),Lon (E)\nA,13.4,52.5", "Exchange the two columns."),
        ("name,lat,lon\nA,41.9,12.5", "You can choose another."),
    ],
)
def test_the_admin_speaks_of_no_command_options(db, table, said):
    shown = uploads.preview(uploads.receive([("list.csv", table.encode())]))

    assert said in (words := " ".join([shown.error, *shown.notes]))
    assert "--" not in words
