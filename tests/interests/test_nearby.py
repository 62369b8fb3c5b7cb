"""Interests on Nearby's first screen."""

import pytest

from recommender.catalogue.geography import cell_of
from recommender.catalogue.listings import minute_of
from recommender.catalogue.models import Place
from recommender.interests import refitting, stating
from recommender.plans.notes import save_note
from recommender.travellers.models import Traveller
from tests.town import HERE, NOON, add_place


@pytest.fixture
def traveller(shelf, api):
    return Traveller.objects.get()


@pytest.mark.parametrize(
    ("kind", "usual", "venue"),
    [
        ("drink", "pub", {"category": ["pub"], "amenities": ["live_music"]}),
        ("drink", "pub", {"category": ["music_venue"]}),
        ("eat", "restaurant", {"category": ["restaurant"], "amenities": ["live_music"]}),
        ("see", "theatre", {"category": ["concert_hall"]}),
        ("shop", "clothes", {"category": ["music"]}),
    ],
)
def test_music_on_tv_lifts_a_venue_with_its_reason_until_the_chip_is_dropped(
    shelf, api, traveller, kind, usual, venue
):
    for number in range(1, 21):
        add_place(f"Usual{number}", 30 * number, kinds=[kind], category=[usual])
    add_place("Kuu", 500, kinds=[kind], **venue)
    api.start(kind=kind, k=3)
    assert "Kuu" not in api.names

    shelf.fan("music", "sport", traveller=traveller)
    refitting.learn()
    [chip] = api.start(kind=kind, k=3)["assumed"]

    assert api.screen["places"][api.names.index("Kuu")]["reason"] == "For your interest in music"
    assert (chip["source"], chip["label"]) == ("Your interests", "music")
    assert api.move("relax", drop=[chip["key"]])["assumed"] == []
    assert "Kuu" not in api.names


def test_only_keen_interests_that_mark_some_of_these_places_get_a_chip(api, traveller):
    add_place("Park", 100, kinds=["see"], category=["park"])
    add_place("Gallery", 150, kinds=["see"], category=["gallery"])
    add_place("Cafe", 100, kinds=["coffee"])
    add_place("Office", 150, kinds=["coffee"], amenities=["wifi"])

    stating.set_levels(traveller, {"music": 9, "technology": 9, "culture": 7, "nature": 6})

    assert [chip["label"] for chip in api.start(kind="see")["assumed"]] == ["art and culture"]
    assert api.names == ["Gallery", "Park"]
    assert api.start(kind="coffee")["assumed"] == []


def test_a_correction_takes_the_lift_away_at_once(shelf, api, traveller):
    add_place("Park", 100, kinds=["see"], category=["park"])
    add_place("Hall", 150, kinds=["see"], category=["concert_hall"])
    shelf.fan(traveller=traveller)
    refitting.learn()

    stating.set_levels(traveller, {"music": 5})

    assert api.start(kind="see")["assumed"] == []


def test_choices_in_the_sample_town_lift_no_real_place(api, traveller):
    add_place("Park", 100, kinds=["see"], category=["park"])
    galleries = [add_place(f"Kuu {number}", 150, kinds=["see"], category=["gallery"]) for number in range(4)]
    for gallery in galleries[1:]:
        save_note(traveller, gallery)

    def lifted():
        Traveller.objects.update(unlearnt=1)
        refitting.learn()
        return "own_interest" in [chip["origin"] for chip in api.start(kind="see")["assumed"]]

    assert lifted()
    Place.objects.filter(pk__in=[one.pk for one in galleries[1:]]).update(
        cell=cell_of(HERE.lat, HERE.lon, sample=True)
    )
    assert not lifted()


def test_an_interest_lifts_events_on_its_topic(api, traveller):
    start = minute_of(NOON) + 120
    for name, metres, topic in (("Match", 100, "sport"), ("Gig", 300, "music")):
        add_place(name, metres, kinds=["event"], topic=[topic], fields={"dates": [[start, start + 60, 0]]})

    stating.set_levels(traveller, {"music": 8})

    assert api.start(kind="event")["places"][0]["reason"] == "For your interest in music"
    assert api.names == ["Gig", "Match"]
