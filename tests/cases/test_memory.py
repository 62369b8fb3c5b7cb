"""How a conversation starts from what is remembered."""

from datetime import date, timedelta

import pytest

from recommender.accounts.needs import Need, keep_needs
from recommender.cases import screens
from recommender.cases.learning import refresh_case_base
from recommender.cases.models import Case
from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.listings import Spot
from recommender.plans.models import BagItem, Note, Trip
from recommender.travellers.models import Traveller
from tests.api.caller import Caller, must
from tests.plans.planning import patch
from tests.town import HERE, add_place

both_rankers = pytest.mark.parametrize("ranker", ["posterior", "similarity"])


@pytest.fixture
def town(db):
    """Pizza is nearest, then sushi, then Thai."""
    cuisines = ["pizza"] * 2 + ["sushi"] * 2 + ["thai"] * 2
    places = [
        add_place(f"{cuisine} {number % 2 + 1}", 100 + 10 * number, cuisine=[cuisine], price=3 - number // 2)
        for number, cuisine in enumerate(cuisines)
    ]
    return {place.name: place.pk for place in places}


def choose(api, place, **start):
    api.start(**start)
    return api.move("select", place=place)


def plan(starts=date(2027, 5, 12), **fields):
    """A trip for the newest traveller."""
    here = {"destination": "Helsinki", "lat": HERE.lat, "lon": HERE.lon, "zone": "Europe/Helsinki"}
    return Traveller.objects.latest("id").trips.create(
        starts=starts, ends=starts + timedelta(3), **here | fields
    )


def assumed(screen):
    return [f"{one['source']}: {one['label']}" for one in screen["assumed"]]


def weights(screen, origin):
    return next(one["weights"] for one in screen["assumed"] if one["origin"] == origin)


@both_rankers
def test_last_choice_leads_until_one_tap_drops_it(api, town, settings, ranker):
    settings.ONTOUR_RANKER = ranker
    blank = api.start(k=1)["places"]
    assert choose(api, town["thai 1"])["assumed"] == []

    screen = api.start(k=1)

    assert assumed(screen) == ["Your notes: like thai 1"]
    assert (api.names, screen["places"][0]["reason"]) == (["thai 1"], "You chose it before")
    assert api.move("relax", drop=["assumed:last_choice"])["assumed"] == []
    assert api.screen["places"] == blank != screen["places"]
    assert assumed(api.move("undo")) == ["Your notes: like thai 1"]


def test_choice_of_another_kind_or_traveller_is_not_assumed(api, town):
    both = add_place("Kuu", kinds=("eat", "coffee"))
    choose(api, both.pk, kind="coffee")
    choose(Caller(), town["thai 1"])

    assert api.start()["assumed"] == []
    assert assumed(api.start(kind="coffee")) == ["Your notes: like Kuu"]


def test_choice_that_was_rated_badly_is_skipped_and_held_back(api, town):
    choose(api, town["thai 1"])
    choose(api, town["pizza 1"])
    Note.objects.filter(place=town["pizza 1"]).update(rating=1)

    assert assumed(api.start(k=2)) == ["Your notes: like thai 1", "Your ratings: not pizza 1"]
    assert "pizza 1" not in api.names


def test_case_replays_the_same_after_its_sources_have_gone(api, town):
    choose(api, town["thai 1"])
    before = api.start()

    Note.objects.all().delete()
    screens.forget()

    assert api.look() == before


@both_rankers
def test_choice_after_the_most_similar_plan_leads(clock, town, settings, ranker):
    settings.ONTOUR_RANKER = ranker
    for name, party in (("thai 2", {"adults": 2, "children": 2}), ("sushi 1", {"age_band": 4})):
        other = Caller()
        plan(**party)
        choose(other, town[name])
    api = Caller()
    trip = plan(adults=2, children=3, age_band=2)

    screen = api.start(k=1)

    assert screen["trip"] == trip.pk
    assert screen["assumed"][0]["places"][0] == town["thai 2"]
    assert screen["places"][0]["features"]["cuisine"] == ["thai"]
    assert screen["places"][0]["reason"] in ("Chosen on a trip like yours", "Like a choice on a similar trip")


def test_own_plan_and_badly_rated_choices_are_no_precedent(api, town):
    plan()
    choose(api, town["thai 1"])
    assert assumed(api.start()) == ["Your notes: like thai 1"]

    Note.objects.update(rating=2)
    other = Caller()
    plan()

    assert other.start()["assumed"] == []


def test_trip_lends_its_budget_and_interests_only_while_it_runs(api, town):
    add_place("Park", 100, kinds=("see",), category=["park"])
    add_place("Gallery", 150, kinds=("see",), category=["gallery"])
    plan(budget=1, interests=["culture", "no-such-segment"])

    assert assumed(api.start(k=1)) == ["Your trip: € or less"]
    assert api.names == ["thai 1"]
    assert assumed(api.start(kind="see")) == ["Your trip: art and culture"]
    assert api.screen["places"][0]["reason"] == "For your interest in art and culture"
    assert (api.start(at="2027-05-16T12:00")["trip"], api.screen["assumed"]) == (None, [])


def test_own_weights_replace_everyones_past_the_threshold(api, town, settings):
    settings.ONTOUR_RANKER, settings.ONTOUR_ALPHA, settings.ONTOUR_BETA = "similarity", 2, 4
    settings.ONTOUR_THRESHOLD = 2
    api.start(k=1)
    api.criticise("price", "less")
    api.criticise("cuisine", "without", value="sushi")
    api.move("quit")
    refresh_case_base()

    assert weights(Caller().start(), "everyone") == {"cuisine": 0.5, "price": 0.25}
    assert assumed(api.start()) == ["Others’ searches: cuisine first"]

    api.criticise("price", "less")
    api.move("quit")

    # Price: (1/4 · 1/4 + 1) / 2. Cuisine: (1/2 · 1/4) / 2.
    assert weights(api.start(), "own_critiques") == {"cuisine": 0.0625, "price": 0.53125}
    assert assumed(api.screen) == ["Your searches: price first"]


def test_switch_ignores_history_once_something_is_stated(api, town, settings):
    choose(api, town["thai 1"])
    wish = [{"feature": "price", "op": "at_most", "value": 2}]
    assert assumed(api.start(preferences=wish)) == ["Your notes: like thai 1"]

    settings.ONTOUR_STATED_ONLY = True

    assert api.start(preferences=wish)["assumed"] == []
    assert api.start()["assumed"] != []


@both_rankers
def test_standing_need_hides_failures_and_puts_unknowns_last_where_the_kind_has_it(api, settings, ranker):
    settings.ONTOUR_RANKER = ranker
    add_place("Grill", 50, lacks={"diet": ["vegan"]})
    add_place("Unsure", 100)
    add_place("Green", 900, diet=["vegan"])
    add_place("Museum", kinds=("see",))
    Traveller.objects.update(needs=[["diet", "vegan"]])

    screen = api.start()

    assert (api.names, screen["places"][1]["reason"]) == (["Green", "Unsure"], "Not confirmed: vegan")
    assert [need["label"] for need in screen["needs"]] == ["vegan"]
    assert (api.start(kind="see")["needs"], api.names) == ([], ["Museum"])


def test_standing_need_is_never_offered_for_dropping_and_cannot_be_overridden(api):
    add_place("Steps", 100, wheelchair="no", cuisine=["thai"])
    add_place("Ramp", 3000, wheelchair="yes", cuisine=["pizza"])
    Traveller.objects.update(needs=[["wheelchair", "yes"]])

    screen = api.start(preferences=[must("cuisine", "with", "thai")])

    assert [(way["label"], way["count"]) for way in screen["relaxations"]] == [
        ("Look within 5 km and drop “Thai”", 1)
    ]
    refused = api.try_move("relax", drop=[screen["needs"][0]["key"]])
    assert refused.json() == {"drop": ["A standing need applies to every search."]}
    against = api.try_start(preferences=[must("wheelchair", "with", "no")])
    assert against.json() == {"value": ["That goes against one of your standing needs."]}


def test_search_for_a_trip_fills_its_bag_and_undo_takes_out_only_what_it_added(api, town):
    trip = plan(date(2027, 6, 1))
    trip.bag.create(place_id=town["pizza 1"])

    api.screen = api.post("cases/", kind="eat", trip=trip.pk).json()
    assert (api.screen["at"], api.screen["for_bag"]) == ("2027-06-01T12:00:00+03:00", True)
    api.move("select", place=town["thai 1"])
    item = trip.bag.get(place=town["thai 1"])
    assert (f"{item.day} {item.time}", Note.objects.count()) == ("2027-06-01 12:00:00", 0)

    api.move("undo")
    api.move("select", place=town["pizza 1"])
    api.move("undo")

    assert [item.place_id for item in BagItem.objects.all()] == [town["pizza 1"]]


def test_bag_is_filled_only_for_ones_own_trip_near_its_destination_while_it_exists(api, town):
    trip = plan()
    assert Caller().try_start(trip=trip.pk).json() == {"trip": ["You have no trip with that id."]}
    assert "not near" in api.try_start(Spot(48.8, 2.3), trip=trip.pk).json()["trip"][0]

    api.start(trip=trip.pk)
    Trip.objects.all().delete()

    assert api.try_move("select", place=town["thai 1"]).status_code == 409
    assert Case.objects.get().status == "open"


def test_page_starts_with_features_each_a_must_or_a_wish(client, clock, town):
    here = {"lat": HERE.lat, "lon": HERE.lon, "kind": "eat"}
    assert '<option value="without:pizza">Not pizza</option>' in client.get("/features/", here).text
    asked = {
        "pick-price": "at_most:2",
        "strength-price": "must",
        "pick-cuisine": "with:thai",
        "pick-diet": "",
    }

    context = client.post("/features/", here | asked, follow=True).context

    assert [(chip["lead"], chip["label"]) for chip in context["chips"]] == [
        ("Wish", "Thai"),
        ("Must", "€€ or less"),
    ]
    assert [card["name"] for card in context["cards"]] == ["thai 1", "thai 2", "sushi 1", "sushi 2"]
    assert client.post("/features/", here | {"pick-price": "at_most:cheap"}).status_code == 400


def test_lunch_shapes_lunch_and_not_dinner_unless_it_was_bad(api, town):
    choose(api, town["thai 1"], at="2027-05-13T12:30")
    assert api.start(at="2027-05-13T19:00")["assumed"] == []

    choose(api, town["sushi 1"], at="2027-05-13T23:00")
    assert assumed(api.start(at="2027-05-14T13:00")) == ["Your notes: like thai 1"]
    assert assumed(api.start(at="2027-05-15T01:00")) == ["Your notes: like sushi 1"]

    Note.objects.filter(place=town["thai 1"]).update(rating=2)
    assert assumed(api.start(at="2027-05-14T20:00")) == [
        "Your notes: like sushi 1",
        "Your ratings: not thai 1",
    ]


def test_bad_rating_is_not_mentioned_where_the_place_is_out_of_reach(api, town):
    api.post("notes/", place=town["pizza 1"], rating=1)
    api.post("notes/", place=add_place("Far", 30_000).pk, rating=1)

    assert assumed(api.start()) == ["Your ratings: not pizza 1"]
    assert api.start(radius_m=50)["assumed"] == []


def test_bad_rating_in_the_bag_holds_a_place_back_until_a_note_says_otherwise(api, town):
    trip = plan()
    choose(api, town["pizza 1"], trip=trip.pk)
    patch(api, f"trips/{trip.pk}/bag/{town['pizza 1']}/", rating=1)

    assert assumed(api.start(k=2)) == ["Your ratings: not pizza 1"]
    assert "pizza 1" not in api.names
    assert "places chosen: 0" in refresh_case_base()

    api.post("notes/", place=town["pizza 1"], rating=4)
    assert assumed(api.start()) == ["Your notes: like pizza 1"]


@both_rankers
def test_change_of_needs_reaches_a_search_under_way_even_through_undo(api, settings, ranker):
    settings.ONTOUR_RANKER = ranker
    add_place("Steps", 50, wheelchair="no")
    add_place("Ramp", 900, wheelchair="yes")

    def need(*needs):
        api.client.put("/api/v1/you/needs/", {"needs": needs}, content_type="application/json")

    api.start(k=1)
    assert api.names == ["Steps"]
    api.move("more")
    need({"feature": "wheelchair", "value": "yes"})

    assert (len(api.move("undo")["needs"]), api.names) == (1, ["Ramp"])
    need()
    assert (api.move("more")["needs"], api.names) == ([], ["Steps"])


def test_places_rated_badly_are_not_offered_as_ones_to_be_like(client, clock, town):
    for name in ("pizza 1", "thai 1"):
        client.post(f"/places/{town[name]}/note/")
    Note.objects.filter(place=town["thai 1"]).update(rating=2)

    places = client.get("/like/", {"lat": HERE.lat, "lon": HERE.lon}).context["places"]

    assert [place["name"] for place in places] == ["pizza 1"]


def test_sample_town_choice_is_neither_assumed_nor_asked_about_outside_it(client, clock, town):
    place = add_place("Made up", fields={"cell": SAMPLE_GRID})
    client.post(f"/places/{place.pk}/note/")
    here = {"lat": HERE.lat, "lon": HERE.lon}

    assert client.get("/", here).context["how_was"] is None
    assert client.post("/cases/", here | {"kind": "eat"}, follow=True).context["assumed"] == []
    assert client.get("/", {"sample": 1, "lat": place.lat, "lon": place.lon}).context["how_was"]


def test_new_need_puts_the_confirmed_first_on_the_screen_that_is_open(api):
    add_place("Unsure", 50)
    add_place("Green", 900, diet=["vegan"])
    api.start()
    assert api.names == ["Unsure", "Green"]

    keep_needs(Traveller.objects.get(), [Need("diet", "vegan")])

    assert (api.look()["cycle"], api.names) == (2, ["Green", "Unsure"])
    assert api.look()["cycle"] == 2


def test_sight_that_was_visited_does_not_lead_the_next_screen(api):
    seen = add_place("Seen", 100, kinds=["see"], category=["museum"])
    add_place("Other museum", 400, kinds=["see"], category=["museum"])
    add_place("Statue", 300, kinds=["see"], category=["artwork"])
    api.start(kind="see")
    api.move("select", place=seen.pk)

    api.start(kind="see", k=2)

    assert api.names == ["Other museum", "Statue"]
