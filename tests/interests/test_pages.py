"""The bars, on the You page and in the API."""

import json

import pytest

from recommender.interests import refitting, signals
from recommender.travellers.models import Traveller, create_traveller
from tests.accounts.past import browser_of

ALL, PICK = "/you/interests/", "/you/interests/pick/"


def patch(api, interests):
    return api.client.patch(
        "/api/v1/you/interests/", {"interests": interests}, content_type="application/json"
    )


def test_captions_count_what_was_done(shelf):
    traveller, token = create_traveller()
    for item, kind in zip(
        [*shelf.tv["music"], *shelf.tv["sport"]],
        ["opened", "opened", "saved", "more", "saved", "opened"],
        strict=True,
    ):
        signals.record(traveller.pk, item.pk, kind)
    refitting.learn()

    page = browser_of(token).get("/you/").text

    assert "From 2 things you opened and 1 thing you saved" in page
    assert "From 1 thing you liked, 1 thing you opened and more" in page
    assert (page.count("<meter"), "All 23 interests" in page) == (2, True)


def test_a_stranger_sees_every_interest_and_is_not_stored(db, client):
    assert "Pick some to start with" in client.get("/you/").text
    assert client.get(ALL).text.count("No leaning yet") == 23
    assert client.get(PICK).text.count('type="checkbox"') == 23
    assert not Traveller.objects.exists()


def test_a_correction_sent_twice_moves_the_bar_once(db, client):
    for _ in range(2):
        row = client.post(ALL, {"interest": "music", "level": 7}, headers={"HX-Request": "true"}).text

    assert ('max="10" value="7"' in row, "Set by you" in row) == (True, True)
    client.post(ALL, {"interest": "music", "level": ""})
    assert Traveller.objects.get().interests == {}


def test_picking_again_keeps_levels_and_dislikes(db, client):
    for slug, level in (("music", 7), ("book", 10), ("sport", 1)):
        client.post(ALL, {"interest": slug, "level": level})

    assert client.get(PICK).text.count(" checked") == 2
    assert client.post(PICK, {"interests": ["music", "food"]}).status_code == 303
    assert Traveller.objects.get().interests == {"music": 7, "food": 9, "sport": 1}


@pytest.mark.parametrize(
    ("url", "form", "cause"),
    [
        (ALL, {"interest": "<b>", "level": 3}, "no such interest"),
        (ALL, {"interest": "music", "level": 11}, "from 0 to 10"),
        (ALL, {"interest": "music", "level": "nan"}, "whole number"),
        (PICK, {"interests": ["music", "\0"]}, "no such interest"),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(db, client, url, form, cause):
    response = client.post(url, form)

    assert (response.status_code, cause in response.text) == (400, True)
    assert not Traveller.objects.exists()


def test_api_shows_sets_and_resets_levels(shelf, api):
    shelf.fan("music", traveller=Traveller.objects.get())
    refitting.learn()

    first, *_rest, last = patch(api, {"sport": 0}).json()["interests"]

    assert (first["slug"], first["origin"], first["caption"]) == (
        "music",
        "learnt",
        "From 3 things you liked",
    )
    assert last == {"slug": "sport", "name": "Sport", "level": 0, "origin": "stated", "caption": "Set by you"}
    patch(api, {"sport": None})
    assert {one["origin"] for one in api.get("you/interests/").json()["interests"]} == {"learnt", "none"}


@pytest.mark.parametrize("interests", [{"nothing": 5}, {"music": 11}, {"music": "much"}, ["music"], None])
def test_api_names_the_field_of_a_bad_level(api, interests):
    response = patch(api, interests)

    assert (response.status_code, "interests" in response.json()) == (400, True)


def test_export_names_each_item_and_holds_the_corrections(shelf, api):
    signals.record(Traveller.objects.get().pk, shelf.news["music"].pk, "saved")
    patch(api, {"sport": 0})
    refitting.learn()

    exported = json.loads(b"".join(api.get("you/export/").streaming_content))

    assert [(row["kind"], row["item_title"]) for row in exported["signals"]] == [
        ("saved", "Singer releases a new album")
    ]
    assert exported["traveller"]["interests"] == {"sport": 0}
    assert list(exported["learned_weights"][0]["interests"]) == ["music"]
