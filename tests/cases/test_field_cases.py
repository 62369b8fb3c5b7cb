"""Faults that travellers met in similar products. P3 is with the importer, and G1 to G3 with the browser."""

from datetime import UTC, datetime

import pytest

from recommender.catalogue.listings import Spot
from recommender.engine.rankers import RANKERS
from tests.api.caller import must
from tests.town import HERE, add_place

SEOUL, VIENNA, BANGKOK = Spot(37.566, 126.978), Spot(48.208, 16.373), Spot(13.756, 100.502)


@pytest.mark.parametrize("hours", ["Fr 19:00-03:00", "Fr 19:00-03:00; Sa 12:00-22:00"])
def test_t1_friday_night_runs_into_saturday(api, hours):
    add_place("Owl", hours=hours)

    [place] = api.start(at="2027-05-15T01:30")["places"]

    assert (place["open"], place["hours_text"]) == ("yes", "Open till 03:00")
    assert api.start(at="2027-05-15T03:30")["places"] == []


def test_t2_verdict_and_printed_time_use_the_places_zone(api, clock, settings):
    settings.TIME_ZONE = "Europe/Lisbon"
    clock.move_to(datetime(2027, 3, 3, 2, 30, tzinfo=UTC), tick=False)
    add_place("Bibim", spot=SEOUL, hours="11:00-15:00")

    screen = api.start(SEOUL)

    assert screen["at"] == "2027-03-03T11:30:00+09:00"
    assert screen["places"][0]["hours_text"] == "Open till 15:00"


def test_t3_holiday_closes_a_place_and_a_missing_calendar_is_owned_up_to(api, client):
    add_place("Vienna museum", spot=VIENNA, hours="10:00-18:00; PH off")
    museum = add_place("Bangkok museum", spot=BANGKOK, hours="10:00-18:00; PH off")

    [vienna], [bangkok] = (api.places(spot, at="2027-01-06T12:00") for spot in (VIENNA, BANGKOK))

    assert (vienna["open"], vienna["hours_note"]) == ("no", None)
    assert (bangkok["open"], bangkok["hours_note"]) == ("yes", "Hours may differ on holidays.")
    assert "Hours may differ on holidays." in client.get(f"/places/{museum.pk}/").text


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("preferences", [[], [{"feature": "cuisine", "op": "with", "value": "cake"}]])
def test_t4_unknown_hours_say_so_and_rank_below_an_equal_open_place(api, settings, ranker, preferences):
    settings.ONTOUR_RANKER = ranker
    for name, hours in [("None", ""), ("Bell", "ring the bell"), ("Open", "08:00-20:00")]:
        add_place(name, hours=hours, cuisine=["cake"])

    places = api.start(preferences=preferences)["places"]

    assert [(place["name"], place["open"], place["hours_text"]) for place in places] == [
        ("Open", "yes", "Open till 20:00"),
        ("None", "unknown", "Hours unknown"),
        ("Bell", "unknown", "Hours unknown"),
    ]


def test_t5_place_that_closes_before_arrival_is_not_recommended_and_its_page_warns(api, client):
    gallery = add_place("Gallery", 1650, hours="10:00-18:00", kinds=["see"])

    screen = api.start(kind="see", at="2027-05-13T17:50")
    page = client.get(f"/places/{gallery.pk}/", {"lat": HERE.lat, "lon": HERE.lon, "at": "2027-05-13T17:50"})

    assert screen["places"] == []
    assert "<b>25</b> min" in page.text
    assert "Closes at 18:00, before you arrive" in page.text
    assert "Go here" not in page.text


def test_p1_vegan_is_vegetarian_but_not_the_reverse(api):
    add_place("Vegan", diet=["vegan"])
    add_place("Vegetarian", 200, diet=["vegetarian"])

    api.start(preferences=[must("diet", "with", "vegetarian")])
    assert api.names == ["Vegan", "Vegetarian"]
    api.start(preferences=[must("diet", "with", "vegan")])
    assert api.names == ["Vegan"]


@pytest.mark.parametrize(
    ("typed", "name"), [("coeur de peche", "Cœur de Pêche"), ("weisser kran", "Weißer Kran")]
)
def test_p2_names_are_found_without_their_accents_and_shown_with_them(api, client, typed, name):
    add_place("Cœur de Pêche")
    add_place("Weißer Kran")

    assert [place["name"] for place in api.places(q=typed)] == [name]
    assert name in client.get("/search/", {"q": typed, "lat": HERE.lat, "lon": HERE.lon}).text
