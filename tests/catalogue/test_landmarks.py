from io import StringIO
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.management import call_command

from recommender.catalogue import geography
from recommender.catalogue.landmarks import find_starting_points, name_of
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Place
from tests.town import add_place


@pytest.fixture
def two_towns(db, tmp_path):
    points = [
        (50.0, 8.0, "Altheim", "place", "town"),
        (51.0, 8.0, "Neuheim", "place", "town"),
        (50.01, 8.0, "Große Brücke", "railway", "station"),
        (51.01, 8.0, "Große Brücke", "railway", "station"),
        (50.02, 8.0, "Hotel Krone", "tourism", "hotel"),
    ]
    nodes = "".join(
        f'<node id="{number}" lat="{lat}" lon="{lon}">'
        f'<tag k="name" v="{name}"/><tag k="{key}" v="{value}"/></node>'
        for number, (lat, lon, name, key, value) in enumerate(points, 1)
    )
    path = tmp_path / "towns.osm"
    path.write_text(f'<osm version="0.6">{nodes}</osm>')
    call_command("import_places", path, stdout=StringIO())


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("GROSSE BR", 50.01),
        ("brucke", 50.01),
        ("Große Brücke 12, Neuheim", 51.01),
        ("hotel kro", 50.02),
        ("neuh", 51.0),
    ],
)
def test_position_is_found_as_people_type_it(two_towns, typed, first):
    assert find_starting_points(typed)[0].lat == first


@pytest.mark.parametrize("typed", ["nowhere", "%", "12", "Alt Berlin"])
def test_unknown_name_finds_nothing(two_towns, typed):
    assert find_starting_points(typed) == []


def test_position_is_named_after_what_is_next_to_it_or_else_its_town(two_towns):
    assert name_of(Spot(50.011, 8.0)).name == "Große Brücke"
    assert name_of(Spot(50.0, 8.02)).name == "Altheim"
    assert name_of(Spot(10, 8)) is None


def test_one_match_is_used_at_once_and_several_are_asked_about(two_towns, client):
    one = client.get("/where/", {"use": 1, "q": "altheim", "at": "2027-05-13T19:35"})
    several = client.get("/where/", {"use": 1, "q": "brücke", "pick": "lat=50.0&lon=8.0&label=Altheim"})

    assert parse_qs(urlsplit(one.url).query) == {
        "lat": ["50.0"],
        "lon": ["8.0"],
        "label": ["Altheim"],
        "at": ["2027-05-13T19:35"],
    }
    assert "Station, Altheim" in several.text
    assert "Station, Neuheim" in several.text


def test_one_match_that_only_begins_as_typed_is_shown_before_it_is_used(two_towns, client):
    assert "Hotel Krone" in client.get("/where/", {"use": 1, "q": "hotel"}).text


def test_far_from_every_place_the_start_page_names_each_region_once(two_towns, client):
    add_place("Second inn", spot=Spot(50.1, 8.0))
    add_place("Northern inn", spot=Spot(51.0, 8.0))

    page = client.get("/", {"lat": 10, "lon": 10}).text

    assert (page.count(">Altheim<"), page.count(">Neuheim<")) == (1, 1)


def test_coordinates_can_be_typed_and_are_checked(db, client):
    assert "lat=60.17&lon=-24.9" in client.get("/where/", {"use": 1, "q": "60.17, -24.9"}).url
    assert "lat=-33.9&lon=18.4" in client.get("/where/", {"use": 1, "q": "33,9° S, 18,4° E"}).url
    assert "Latitude: Ensure" in client.get("/where/", {"use": 1, "q": "160.17, 24.9"}).text


def test_zone_is_read_off_the_places_around_even_at_a_border(db, monkeypatch):
    tornio, haparanda, oulu = Spot(65.848, 24.147), Spot(65.835, 24.13), Spot(65.012, 25.465)
    for spot in (tornio, haparanda, oulu):
        add_place("Café", 0, spot=spot)

    monkeypatch.delattr(geography, "zone_at")
    renamed = Place.objects.first()
    renamed.name = "Kahvila"
    renamed.save()

    assert [spot.zone for spot in (tornio, haparanda, oulu)] == [
        "Europe/Helsinki",
        "Europe/Stockholm",
        "Europe/Helsinki",
    ]
