import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from recommender.catalogue.models import Place
from recommender.plans.models import BagItem, Note, Trip
from tests.plans.planning import add_town, fill_in
from tests.town import HERE, add_place

AT_HERE = {"lat": HERE.lat, "lon": HERE.lon}


@pytest.fixture(autouse=True)
def forno(db, clock):
    return add_place("Forno", hours="Mo-Fr 11:00-22:00")


@pytest.fixture
def item(client, forno):
    address = f"{fill_in(client).url}bag/{forno.pk}/"
    client.post(f"{address}add/")
    return address


def test_plan_is_shown_as_a_ticket(client):
    add_town()

    fill_in(client, q="helsinki", children=1, budget=2)
    text = client.get("/trips/").text

    for words in (">Helsinki<", "day 4 of 7", "10 to 16 May", "2 adults, 1 child", "Moderate"):
        assert words in text


def test_namesakes_must_be_told_apart_and_nothing_typed_is_lost(client):
    add_town("Springfield", 60.2, 24.9)
    add_town("Springfield", 61.2, 24.9)

    asked = fill_in(client, q="Springfield", adults=7)
    picks = re.findall(r'name="pick" value="([^"]+)"', asked.text.replace("&amp;", "&"))
    fill_in(client, q="Springfield", pick=picks[1])

    assert "Which of these do you mean?" in asked.text
    assert 'value="7"' in asked.text
    assert Trip.objects.get().lat == 61.2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"q": "Atlantis"}, "No place by that name"),
        ({"q": "95, 10"}, "Latitude"),
        ({"ends": "2027-05-01"}, "The last day cannot come before the first."),
        ({"interests": "gone"}, "The interests on offer have just changed."),
    ],
)
def test_bad_plan_says_why(client, changes, message):
    response = fill_in(client, **changes)

    assert response.status_code == 400
    assert message in response.text
    assert not Trip.objects.exists()


def test_tab_opens_the_trip_under_way_then_the_next_then_none(client, clock):
    fill_in(client, starts="2027-06-01", ends="2027-06-01")
    fill_in(client)
    stages = []
    for _ in range(3):
        stages += re.findall(r"<small>Your trip · ([^<]+)|Past trips", client.get("/trips/").text)
        clock.shift(timedelta(days=10))

    assert stages == ["day 4 of 7", "starts in 9 days", ""]


@pytest.mark.parametrize(
    ("day", "time", "line"),
    [
        ("2027-05-14", "12:00", "Open then, till 22:00"),
        ("2027-05-14", "09:00", "Closed then · Hours that day: 11:00–22:00"),
        ("2027-05-14", "", ">Hours that day: 11:00–22:00"),
        ("2027-05-15", "", "Closed that day"),
    ],
)
def test_bag_says_whether_a_place_is_open_when_planned(client, item, day, time, line):
    assert line in client.post(item, {"day": day, "time": time}, follow=True).text


def test_shortening_a_trip_keeps_its_items_and_flags_them(client, item):
    client.post(item, {"day": "2027-05-16"})

    fill_in(client, f"/trips/{Trip.objects.get().pk}/edit/", ends="2027-05-14")
    saved = client.post(item, {"day": "2027-05-16", "remark": "a\r\n" * 499 + "aa"}, follow=True)

    assert "Outside the trip’s dates" in saved.text
    assert len(BagItem.objects.get().remark) == 1000


def test_place_that_left_the_guide_stays_in_the_bag_and_says_so(client, item):
    Place.objects.update(retired=True)

    for path in ("/trips/", item, "/trips/saved/"):
        assert "No longer in the guide" in client.get(path).text


def test_place_page_offers_the_bag_only_within_reach_of_a_trip(client, forno):
    fill_in(client)

    assert "Add to travel bag" in client.get(f"/places/{forno.pk}/").text
    assert "Add to travel bag" not in client.get(f"/places/{add_place('Far', 60_000).pk}/").text


def test_deleting_asks_first_and_twice_is_harmless(client, item):
    address = f"/trips/{Trip.objects.get().pk}/delete/"

    assert "the 1 place in its bag" in client.get(address).text
    assert Trip.objects.exists()
    assert [client.post(address).url for _ in range(2)] == ["/trips/"] * 2
    assert not BagItem.objects.exists()


def test_rating_returns_only_to_this_site(client, item):
    backs = [item, "//example.org/", "https://example.org/", "notes", "/a\nb"]

    found = [client.post(f"{item}rate/", {"rating": 4, "back": back}).url for back in backs]

    assert found == [item, "/trips/", "/trips/", "/trips/", "/trips/"]
    assert client.post(f"{item}rate/", {"rating": 6}).status_code == 400
    assert BagItem.objects.get().rating == 4


def asks(client):
    return re.findall(r"How was <b[^>]*>(\w+)", client.get("/", AT_HERE).text)


def test_one_visit_after_a_choice_asks_how_it_was(client, forno, clock):
    client.post(f"/places/{add_place('Earlier').pk}/note/")
    clock.shift(60)
    client.post(f"/places/{forno.pk}/note/")
    asked = []
    for minutes in (1, 120, 1, 60):
        clock.shift(60 * minutes)
        asked.append(asks(client))

    assert asked == [["Forno"], ["Forno"], ["Forno"], []]


@pytest.mark.parametrize(("answer", "rating"), [({"rating": 2}, 2), ({"skip": 1}, None)])
def test_answer_or_skip_ends_the_question(client, forno, answer, rating):
    client.post(f"/places/{forno.pk}/note/")

    client.post(f"/notes/{Note.objects.get().pk}/rate/", answer)

    assert (asks(client), Note.objects.get().rating) == ([], rating)


@pytest.mark.parametrize("sent", [{"later": 1}, {"at": "2027-05-14T12:00"}])
def test_place_not_yet_visited_is_not_asked_about(client, forno, sent):
    client.post(f"/places/{forno.pk}/note/", AT_HERE | sent)

    assert asks(client) == []


def test_nobody_else_can_read_or_change_anything(client, item, forno):
    client.post(f"/places/{forno.pk}/note/")
    trip, note = f"/trips/{Trip.objects.get().pk}/", f"/notes/{Note.objects.get().pk}/"
    other = Client()
    fill_in(other)

    for visitor in (other, Client()):
        answers = [visitor.get(f"{trip}{part}") for part in ("", "edit/", "bag/", "export.ics", "export.gpx")]
        answers += [visitor.get(item), visitor.get(note), fill_in(visitor, f"{trip}edit/")]
        for path in (item, f"{item}add/", f"{item}rate/", f"{item}remove/", note, f"{note}rate/"):
            answers.append(visitor.post(path, {"rating": 1, "remark": "Mine"}))
        assert {answer.status_code for answer in answers} == {404}
        visitor.post(f"{trip}delete/")
        for path in ("/trips/", "/trips/saved/", "/notes/", "/notes/export.gpx", "/"):
            assert "Forno" not in visitor.get(path).text

    assert list(BagItem.objects.values_list("rating", "remark")) == [(None, "")]


def test_markup_stays_text(client, item):
    markup = '"><script>x</script>'
    Place.objects.update(name=markup)
    Trip.objects.update(destination=markup)
    note = client.post(f"/places/{Place.objects.get().pk}/note/").url
    for path in (item, note):
        client.post(path, {"remark": markup})
    trip = item.partition("bag/")[0]

    for path in (
        trip,
        f"{trip}edit/",
        f"{trip}delete/",
        f"{trip}bag/?q=forno",
        item,
        note,
        "/trips/saved/",
        "/",
    ):
        text = client.get(path).text
        assert "&lt;script&gt;x" in text
        assert "<script>x" not in text


def test_queries_do_not_grow_with_trips_bag_or_notes(client, item):
    trip = item.partition("bag/")[0]

    def grow(number):
        place = add_place(f"Place {number}")
        fill_in(client, starts=f"2027-06-0{number}", ends="2027-06-10")
        client.post(f"{trip}bag/{place.pk}/add/", AT_HERE | {"at": "2027-05-14T12:00"})
        client.post(f"/places/{place.pk}/note/")
        client.get(trip)
        with CaptureQueriesContext(connection) as queries:
            for path in (trip, "/notes/", "/trips/saved/", f"{trip}export.ics", f"{trip}bag/?q=place"):
                assert client.get(path).status_code == 200
        return len(queries)

    assert len({grow(number) for number in range(1, 4)}) == 1
