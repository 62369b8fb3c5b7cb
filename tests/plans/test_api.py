import pytest

from ontology.editing.journal import recording
from ontology.editing.merging import merge
from recommender.plans import bag, trips
from recommender.plans.models import BagItem, Note, Trip
from tests.api.caller import Caller
from tests.plans.planning import DATES, add_segment, add_town, delete, patch, plan, try_plan
from tests.town import HERE, add_place


@pytest.fixture
def forno(api):
    return add_place("Forno", hours="Mo-Fr 11:00-22:00")


def test_plan_comes_back_as_sent_with_the_zone_of_its_destination(api, empty_ontology, forno):
    add_segment("Music")

    trip = api.get(plan(api, adults=2, children=1, budget=2, age_band=3, interests=["music", "music"])).json()

    del trip["id"]
    assert trip == DATES | {
        "destination": "Helsinki",
        "lat": 60.169,
        "lon": 24.9426,
        "sample": False,
        "zone": "Europe/Helsinki",
        "adults": 2,
        "children": 1,
        "budget": 2,
        "interests": ["music"],
        "age_band": 3,
    }


def test_destination_without_a_position_is_looked_up(api):
    add_town("Porvoo", 60.39, 25.66)

    found = api.post("trips/", destination="porvoo", **DATES).json()
    lost = api.post("trips/", destination="Porv", **DATES)

    assert (found["destination"], found["lat"]) == ("Porvoo", 60.39)
    assert (lost.status_code, list(lost.json())) == (400, ["destination"])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("ends", "2027-05-09"),
        ("ends", "2028-05-10"),
        ("starts", "0001-01-01"),
        ("ends", "9999-12-31"),
        ("adults", 0),
        ("children", 51),
        ("budget", 5),
        ("lat", 91),
        ("interests", ["no-such"]),
        ("interests", "music"),
        ("destination", "x" * 201),
        ("destination", "a\0b"),
    ],
)
def test_bad_plan_is_refused_by_the_name_of_its_field(api, field, value):
    response = try_plan(api, **{field: value})

    assert (response.status_code, list(response.json())) == (400, [field])
    assert not Trip.objects.exists()


def test_same_plan_twice_is_one_trip_even_at_the_limit(api, monkeypatch):
    monkeypatch.setattr(trips, "MOST_TRIPS", 1)

    assert plan(api) == plan(api)
    assert try_plan(api, adults=3).json() == {
        "destination": ["You can keep at most 1 trips. Delete one first."]
    }


@pytest.mark.parametrize(
    ("at", "lat", "expected"),
    [
        ("2027-05-09T20:59Z", 60.17, None),
        ("2027-05-09T21:00Z", 60.17, "Helsinki"),
        ("2027-05-16T23:59", 60.17, "Helsinki"),
        ("2027-05-17T00:00", 60.17, None),
        ("2027-05-13T12:00", 60.45, "Tuusula"),
        ("2027-05-14T12:00", 60.45, "Helsinki"),
        ("2027-05-13T12:00", 61.5, None),
    ],
)
def test_current_trip_follows_local_date_and_position(api, forno, at, lat, expected):
    plan(api)
    plan(api, destination="Tuusula", lat=60.4, starts="2027-05-13", ends="2027-05-13")

    trip = api.get("trips/current/", lat=lat, lon=HERE.lon, at=at).json()["trip"]

    assert (trip and trip["destination"]) == expected


def test_merged_interest_becomes_its_heir_and_a_retired_one_goes(api, empty_ontology):
    jazz, music, golf = map(add_segment, ["Jazz", "Music", "Golf"])
    trip = plan(api, interests=["jazz", "golf"])

    with recording("expert") as journal:
        merge(journal, jazz.root, music.root)
    golf.root.retired = True
    golf.root.save()

    assert patch(api, trip, adults=4).json()["interests"] == ["music"]
    assert api.get("trips/interests/").json()["results"] == [{"slug": "music", "name": "Music"}]


def test_bag_is_an_itinerary_that_says_what_is_open_then(api, forno):
    trip = plan(api)
    api.post(f"{trip}bag/", place=add_place("Undated").pk)
    api.post(f"{trip}bag/", place=forno.pk, day="2027-05-15", time="12:00")
    api.post(f"{trip}bag/", place=add_place("Who knows", hours="").pk, day="2027-05-14", time="09:00")

    def itinerary():
        return [
            (item["place"]["name"], item["open_then"]) for item in api.get(f"{trip}bag/").json()["results"]
        ]

    assert itinerary() == [("Who knows", "unknown"), ("Forno", "no"), ("Undated", None)]
    patch(api, f"{trip}bag/{forno.pk}/", day="2027-05-13")
    assert itinerary()[0] == ("Forno", "yes")
    assert patch(api, f"{trip}bag/{forno.pk}/", day=None).json()["time"] is None


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"day": "2027-05-17"}, "day"),
        ({"time": "12:00"}, "day"),
        ({"rating": 6}, "rating"),
        ({"remark": "x" * 1001}, "remark"),
        ({"place": 999_999}, "place"),
    ],
)
def test_bad_item_is_refused_and_not_added(api, forno, sent, field):
    response = api.post(f"{plan(api)}bag/", **{"place": forno.pk} | sent)

    assert (response.status_code, list(response.json())) == (400, [field])
    assert not BagItem.objects.exists()


def test_full_bag_takes_no_more_and_a_repeat_loses_nothing(api, forno, monkeypatch):
    monkeypatch.setattr(bag, "LARGEST_BAG", 1)
    trip = plan(api)
    api.post(f"{trip}bag/", place=forno.pk, rating=4, remark="Window seat")

    again = api.post(f"{trip}bag/", place=forno.pk).json()

    assert (again["rating"], again["remark"]) == (4, "Window seat")
    assert api.post(f"{trip}bag/", place=add_place("Kuu").pk).status_code == 400


def test_choice_is_a_note_of_the_trip_that_it_falls_in_and_outlives_it(api, forno):
    api.start()
    api.move("select", place=forno.pk)
    api.post("notes/", place=add_place("Next week").pk, at="2027-05-17T00:00")
    trip = plan(api)

    [note] = api.get("notes/", trip=trip.split("/")[1]).json()["results"]
    patch(api, f"notes/{note['id']}/", rating=5)
    patch(api, f"notes/{note['id']}/", remark="Ask for Room 2")

    assert delete(api, trip).status_code == 204
    note = api.get(f"notes/{note['id']}/").json()
    assert (note["at"], note["rating"], note["remark"]) == ("2027-05-13T12:00:00+03:00", 5, "Ask for Room 2")


def test_lists_are_paged(api):
    for number in range(3):
        api.post("notes/", place=add_place(f"Place {number}").pk)

    first = api.get("notes/", page_size=2).json()
    last = api.client.get(first["next"]).json()

    assert (first["count"], len(first["results"]), last["next"]) == (3, 2, None)
    assert [note["place"]["name"] for note in last["results"]] == ["Place 0"]


def test_nobody_else_can_read_or_change_anything(api, forno):
    trip = plan(api)
    api.post(f"{trip}bag/", place=forno.pk)
    note, other = f"notes/{api.post('notes/', place=forno.pk).json()['id']}/", Caller()

    answers = [other.get(f"{trip}{part}") for part in ("bag/", "export.ics", "export.gpx")]
    answers += [other.post(f"{trip}bag/", place=forno.pk), other.get("notes/", trip=trip.split("/")[1])]
    for path in (trip, f"{trip}bag/{forno.pk}/", note, f"trips/{10**30}/", f"{trip}bag/{10**30}/"):
        answers += [other.get(path), patch(other, path, rating=1), delete(other, path)]

    assert {answer.status_code for answer in answers} == {404}
    assert [other.get(path).json()["count"] for path in ("trips/", "notes/")] == [0, 0]
    assert [list(model.objects.values_list("rating", flat=True)) for model in (BagItem, Note)] == [[None]] * 2


def test_two_visits_noted_one_after_the_other_are_two_notes(api, forno):
    for day, remark in ((3, "Lunch"), (10, "Dinner"), (10, "Dinner")):
        api.post("notes/", place=forno.pk, at=f"2027-05-{day:02}T12:00", remark=remark)

    assert [note["remark"] for note in api.get("notes/").json()["results"]] == ["Dinner", "Lunch"]
