from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection

from recommender.cases import conversation, screens
from recommender.cases.models import Case, Turn
from recommender.catalogue import cells, nearby
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Feature, Place
from recommender.plans.models import Note
from tests.api.caller import Caller, must
from tests.town import add_place, add_street


def labels(screen):
    return [way["label"] for way in screen["relaxations"]]


@pytest.mark.parametrize(
    ("critique", "left"),
    [
        ({"feature": "distance", "op": "less"}, ["Near"]),
        ({"feature": "closes_in", "op": "more"}, ["Far"]),
        ({"feature": "price", "op": "less"}, ["Far"]),
        ({"feature": "price", "op": "at_least", "value": 4}, ["Near"]),
        ({"feature": "cuisine", "op": "without", "value": "Pizza"}, ["Far"]),
        ({"feature": "cuisine", "op": "with", "value": "Middle Eastern"}, ["Far"]),
        ({"feature": "wheelchair", "op": "with", "value": "yes"}, ["Near"]),
        ({"feature": "description", "op": "with", "value": "SEA view"}, ["Far"]),
        ({"op": "like"}, ["Near"]),
    ],
)
def test_every_type_of_feature_can_be_criticised(api, critique, left):
    add_place("Near", 100, hours="10:00-20:00", price=4, cuisine=["pizza"], wheelchair="yes")
    middle = add_place("Middle", 300, hours="10:00-20:00", price=3, cuisine=["pizza"], wheelchair="no")
    add_place("Far", 900, hours="10:00-23:00", price=1, cuisine=["middle_eastern"], description="A sea view")
    api.start()

    api.move("critiques", place=middle.pk, must=True, **critique)

    assert api.names == left


def test_wish_reorders_and_hides_nothing(api):
    add_street()
    api.start(k=3)

    screen = api.criticise("cuisine", "with", value="thai")

    assert screen["matching"] == 12
    assert sorted(api.names) == ["Place 10", "Place 2", "Place 6"]


def test_suggestion_posted_as_a_must_leaves_its_count(api):
    add_street()
    offers = api.start()["suggestions"]

    assert len(offers) == 3
    for offer in offers:
        assert api.move("critiques", must=True, **offer)["matching"] == offer["count"]
        api.move("undo")


def test_more_never_repeats_and_ends(api):
    add_street()
    api.start()
    seen = api.names

    for _ in range(3):
        api.move("more")
        seen += api.names

    assert (len(seen), len(set(seen)), api.names, api.screen["unseen"]) == (12, 12, [], 0)


def test_reasons_say_what_was_asked_for_or_what_sets_a_card_apart(api):
    add_place("A", 100, cuisine=["pizza"], hours="10:00-20:00")
    add_place("B", 200, cuisine=["sushi"], hours="10:00-20:00", diet=["halal"])
    add_place("C", 300, cuisine=["sushi"], hours="10:00-23:00", diet=["halal"])
    add_place("D", 400, cuisine=["thai"], hours="10:00-20:00")

    assert [place["reason"] for place in api.start()["places"]] == [
        "The closest of 4",
        "The closest sushi place",
        "Open the latest, as far as is known",
        "The only match for Thai",
    ]
    assert [
        place["reason"] for place in api.start(preferences=[must("diet", "with", "halal")])["places"]
    ] == [
        "Closest with halal options",
        "Halal, as you asked",
    ]


def test_empty_result_offers_ways_out_that_open_what_they_promise(api):
    add_street()
    add_place("Across town", 4000, diet=["vegan"], amenities=["terrace"])
    add_place("Evenings", 150, diet=["vegan"], amenities=["terrace"], hours="17:00-23:00")

    screen = api.start(preferences=[must("diet", "with", "vegan"), must("amenities", "with", "terrace")])

    assert (screen["matching"], screen["places"]) == (0, [])
    assert sorted(labels(screen)) == [
        "Drop “terrace”",
        "Drop “vegan”",
        "Go at 17:00",
        "Include 2 where “terrace” is not known",
        "Include 2 where “vegan” is not known",
        "Look within 5 km",
        "Make “terrace” a wish",
    ]
    for way in screen["relaxations"]:
        assert api.move("relax", **way)["matching"] == way["count"]
        api.move("undo")


def test_when_no_one_change_is_enough_two_are_offered_together(api):
    add_place("Far pizza", 4000, cuisine=["pizza"])

    screen = api.start(preferences=[must("cuisine", "with", "thai")])

    assert labels(screen) == ["Look within 5 km and drop “Thai”"]
    assert api.move("relax", **screen["relaxations"][0])["matching"] == 1


def test_included_unknowns_come_last_and_labelled_and_known_failures_never(api):
    add_place("Unknown", 100)
    add_place("No greens", 200, lacks={"diet": ["vegetarian"]})
    add_place("Vegan", 900, diet=["vegan"])
    [way] = api.start(preferences=[must("diet", "with", "vegan")])["relaxations"]

    screen = api.move("relax", **way)

    assert api.names == ["Vegan", "Unknown"]
    assert screen["places"][1]["reason"] == "Not confirmed: vegan"


def test_case_keeps_what_was_shown_and_said_and_chosen(api):
    near, far = add_place("Near", cuisine=["pizza"]), add_place("Far", 500, cuisine=["thai"])
    api.start(k=1)
    api.criticise("cuisine", "without", value="pizza")

    screen = api.move("select", place=far.pk)

    case = Case.objects.get()
    assert (screen["status"], case.status, case.chosen, case.note.place) == ("selected", "selected", far, far)
    assert [(turn.move["do"], turn.shown) for turn in case.turns.order_by("cycle")] == [
        ("start", [near.pk]),
        ("critique", [far.pk]),
        ("select", [far.pk]),
    ]


def test_undoing_a_choice_removes_its_note(api):
    place = add_place("Only")
    api.start()
    api.move("select", place=place.pk)

    screen = api.move("undo")

    assert (screen["status"], Case.objects.get().chosen, Note.objects.count()) == ("open", None, 0)


def test_quit_is_retained_and_takes_no_more_critiques(api):
    add_street()
    place = api.start()["places"][0]["id"]

    assert api.move("quit")["status"] == Case.objects.get().status == "quit"
    assert api.try_move("critiques", place=place, op="like").status_code == 409


@pytest.mark.parametrize("move", ["more", "select"])
def test_move_sent_twice_is_made_once(api, move):
    add_street()
    place = api.start()["places"][0]["id"]

    first, second = (api.try_move(move, place=place) for _ in range(2))

    assert first.json() == second.json()
    assert Turn.objects.count() == 2


@pytest.mark.django_db(transaction=True)
def test_taps_that_race_for_one_cycle_make_one_turn(clock):
    add_street()
    api = Caller()
    cards = [place["id"] for place in api.start()["places"]]

    def tap(card):
        try:
            return api.try_move("critiques", place=card, op="like").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        assert sorted(pool.map(tap, cards)) == [200, 409, 409, 409, 409]
    assert Turn.objects.count() == 2


def test_stale_cycle_is_a_conflict_and_changes_nothing(api):
    add_street()
    api.start()
    latest = api.move("more")

    for cycle in (0, 1, 3):
        refused = api.try_move("quit", cycle=cycle)
        assert (refused.status_code, list(refused.json())) == (409, ["cycle"])
    assert api.look() == latest


def test_place_that_closes_while_the_screen_is_open_leaves_it(api, clock):
    closing = add_place("Closing", hours="10:00-12:15")
    add_place("Open", 900)
    api.start()
    assert "Closing" in api.names
    clock.shift(timedelta(minutes=20))

    assert api.try_move("select", place=closing.pk).status_code == 400
    api.look()

    assert api.names == ["Open"]
    assert Turn.objects.last().shown == [api.screen["places"][0]["id"]]


def test_conversation_left_for_half_an_hour_is_over(api, clock):
    add_street()
    api.start()
    clock.shift(timedelta(minutes=31))

    assert api.try_move("more").status_code == 409
    assert (api.look()["status"], api.names) == ("quit", [])


def test_edit_shows_on_the_next_tap_of_a_worker_that_has_the_area_cached(api):
    street = add_street()
    api.start(k=12)

    street[0].name, street[1].hidden, street[2].hours = "Renamed", True, "off"
    for place in street[:3]:
        place.save()
    api.criticise("cuisine", "with", value="thai", card=5)

    assert api.screen["matching"] == 10
    assert "Renamed" in api.names


def test_new_feature_gets_critiques_with_no_code_and_cases_outlive_it(api):
    add_place("Loud", 100, noise=80)
    add_place("Quiet", 900, noise=40)
    noise = Feature.objects.create(name="noise", label="Noise", type="real", less_label="Quieter")
    noise.kinds.add("eat")

    [offer] = [offer for offer in api.start()["suggestions"] if offer["label"] == "Quieter"]
    screen = api.move("critiques", must=True, **offer)
    assert (api.names, screen["preferences"][0]["label"]) == (["Quiet"], "noise under 80")

    noise.delete()
    assert "Drop “noise under 80”" in labels(api.look())


def test_another_worker_gives_the_same_screen(api):
    add_street()
    api.start()
    api.criticise("price", "less")
    warm = api.criticise("cuisine", "with", value="thai", card=1)
    api.move("undo")

    screens.forget()
    cells.forget()
    cold = api.criticise("cuisine", "with", value="thai", card=1)

    assert cold | {"cycle": 0} == warm | {"cycle": 0}


def test_start_like_a_place_in_another_city(api):
    add_street()
    known = add_place("Back home", spot=Spot(48.2, 16.37), cuisine=["burger"])

    screen = api.start(like=known.pk, k=3)

    assert sorted(api.names) == ["Place 11", "Place 3", "Place 7"]
    assert screen["places"][0]["reason"] == "Like Back home, as you wished"


@pytest.mark.parametrize("spot", [Spot(-16.8, 179.9999), Spot(89.999, 10), Spot(-90, 0)])
def test_search_reaches_across_the_date_line_and_the_poles(api, spot):
    lon = spot.lon - 359.999 if spot.lon > 179 else -170
    Place.objects.create(name="Other side", lat=spot.lat, lon=lon, kinds=["eat"])

    api.start(spot)

    assert api.names == ["Other side"]


def test_search_over_too_many_places_is_narrowed_and_says_so(api, monkeypatch):
    monkeypatch.setattr(nearby, "MOST_PLACES", 12)
    add_street()
    add_place("Suburb", 45_000)

    screen = api.start(radius_m=50_000)

    assert (screen["radius_m"], screen["matching"]) == (37_500, 12)


def test_endless_conversation_is_refused(api, monkeypatch):
    monkeypatch.setattr(conversation, "MOST_CYCLES", 2)
    add_street()
    api.start()
    api.move("more")

    assert api.try_move("more").json() == {"cycle": ["A search can take at most 2 steps. Start a new one."]}


def test_place_with_no_hours_sinks_while_others_of_its_category_are_shut(api):
    add_place("Known museum", 1500, kinds=["see"], hours="10:00-18:00", category=["museum"])
    add_place("Museum", 100, kinds=["see"], hours="", category=["museum"])
    add_place("Statue", 300, kinds=["see"], hours="", category=["artwork"])

    assert api.start(kind="see", k=1, at="2027-05-13T12:00")["places"][0]["name"] == "Museum"
    assert api.start(kind="see", k=1, at="2027-05-13T03:30")["places"][0]["name"] == "Statue"


def test_wish_for_a_diet_still_puts_places_first_after_the_next_wish(api):
    for number in range(8):
        add_place(f"Unknown {number}", 50 + number, cuisine=["burger" if number else "pizza"])
    for number in range(3):
        add_place(f"Vegan {number}", 600 + number, cuisine=["thai"], diet=["vegan"])
    api.start(k=3)
    api.criticise("diet", "with", value="vegan")

    api.criticise("cuisine", "without", value="pizza")

    assert sorted(api.names) == ["Vegan 0", "Vegan 1", "Vegan 2"]


def test_one_chain_does_not_fill_the_screen(api):
    for metres, name in enumerate(["Bean Stop", "BEAN STOP", "Bean-Stop Forum", "Kuu", "Forno"], 1):
        add_place(name, 100 * metres)

    api.start(k=3)

    assert api.names == ["Bean Stop", "Kuu", "Forno"]


@pytest.mark.parametrize(("words", "found"), [("Sushi", "Kuu"), ("wi-fi", "Desk"), ("Sea view", "Quay")])
def test_own_words_find_their_feature(api, words, found):
    add_place("Kuu", cuisine=["sushi"])
    add_place("Desk", amenities=["wifi"])
    add_place("Quay", description="Has a sea view")
    card = api.start()["places"][0]["id"]

    assert api.try_move("critiques", place=card, op="with", value="moon rock").status_code == 400
    api.move("critiques", place=card, op="with", value=words, must=True)

    assert api.names == [found]


def test_word_that_goes_without_saying_is_neither_suggested_nor_a_reason(api):
    add_place("A", 100)
    add_place("B", 200, amenities=["toilets"], cuisine=["coffee_shop"])

    screen = api.start()

    assert (screen["suggestions"], screen["places"][1]["reason"]) == ([], "200 m away")
