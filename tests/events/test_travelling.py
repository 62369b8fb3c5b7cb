from datetime import timedelta

import icalendar
import pytest
from django.utils import timezone

from recommender.catalogue import sample
from recommender.catalogue.events.rolling import roll_forward
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Place
from recommender.content.events import show_in_feed
from recommender.content.models import Item
from recommender.interests.nightly import after_import
from tests.events.programme import AGENDA, dates
from tests.plans.planning import plan
from tests.town import HERE

pytestmark = pytest.mark.usefixtures("agenda")


def pk(name):
    return Place.objects.filter(name=name).order_by("source_id").first().pk


def criticise(api, name, feature, op, **body):
    api.start(kind="event", k=10)
    api.move("critiques", place=pk(name), feature=feature, op=op, must=True, **body)
    return sorted(api.names)


def in_feed():
    return sorted(Item.objects.live(timezone.now()).filter(domain="event").values_list("title", flat=True))


def test_a_screen_has_what_is_on_or_coming_up_once_and_nothing_that_is_over_on_arrival(api):
    events = api.start(kind="event", k=10)["places"]

    assert {event["name"]: (event["open"], event["hours_text"]) for event in events} == {
        "Flea market": ("yes", "All day"),
        "Organ recital": ("yes", "On till 13:00"),
        "Jazz night": ("no", "Tonight 21:00"),
        "Opera gala": ("no", "Tomorrow 19:00"),
        "Poetry slam": ("no", "Sat 15 May 18:00"),
        "Midsummer fire": ("no", "Fri 25 Jun 22:00"),
    }
    assert (events[0]["name"], events[-1]["name"]) == ("Jazz night", "Midsummer fire")
    assert api.places(q="yoga")[0]["hours_text"] == "Over before you arrive"


def test_sooner_closer_cheaper_and_by_topic(api):
    assert criticise(api, "Opera gala", "starts_in", "less") == ["Flea market", "Jazz night", "Organ recital"]
    assert api.screen["preferences"][0]["label"] == "before tomorrow 19:00"
    assert criticise(api, "Organ recital", "distance", "less") == ["Flea market", "Jazz night"]
    assert criticise(api, "Organ recital", "price", "less") == ["Flea market", "Poetry slam"]
    assert criticise(api, "Jazz night", "topic", "with", value="Talk") == ["Poetry slam"]


def test_an_event_that_ends_during_a_conversation_leaves_it(api, clock):
    clock.shift(timedelta(minutes=40))
    api.start(kind="event", k=10)
    assert "Organ recital" in api.names

    clock.shift(timedelta(minutes=20))
    api.look()

    assert "Organ recital" not in api.names
    assert api.try_move("select", place=pk("Organ recital")).status_code == 400


def test_a_choice_is_noted_for_when_the_event_starts(api):
    api.start(kind="event", k=10)
    api.move("select", place=pk("Opera gala"))

    assert api.get("notes/").json()["results"][0]["at"] == "2027-05-14T19:00:00+03:00"


def test_the_bag_takes_an_events_own_day_and_time_and_exports_them(api):
    trip = plan(api)
    for name in ("Opera gala", "Flea market", "Midsummer fire"):
        api.post(f"{trip}bag/", place=pk(name))

    bag = api.get(f"{trip}bag/").json()["results"]
    exported = icalendar.Calendar.from_ical(api.client.get(f"/api/v1/{trip}export.ics").content).events

    assert [(item["day"], item["time"]) for item in bag] == [
        ("2027-05-13", None),
        ("2027-05-14", "19:00"),
        (None, None),
    ]
    assert [(str(event.start), str(event.end)) for event in exported[:2]] == [
        ("2027-05-13", "2027-05-14"),
        ("2027-05-14 19:00:00+03:00", "2027-05-14 22:30:00+03:00"),
    ]


def test_a_search_for_the_bag_keeps_to_the_trips_days(api):
    trip = int(plan(api, starts="2027-05-20", ends="2027-05-23").split("/")[1])

    [slam] = api.start(kind="event", trip=trip)["places"]
    api.move("select", place=slam["id"])

    [item] = api.get(f"trips/{trip}/bag/").json()["results"]
    assert (slam["source_id"], item["day"], item["time"]) == ("7", "2027-05-22", "18:00")


def test_a_search_by_name_shows_the_next_of_an_events_repeats(client):
    page = client.get("/search/", {"q": "poetry", "lat": HERE.lat, "lon": HERE.lon})

    assert [card["hours"][:10] for card in page.context["cards"]] == ["Sat 15 May"]


def test_the_feed_has_one_item_for_a_series_and_follows_time_and_imports(api, load, clock):
    assert in_feed() == [
        "Flea market",
        "Jazz night",
        "Midsummer fire",
        "Opera gala",
        "Organ recital",
        "Poetry slam",
        "Yoga",
    ]
    slam = Item.objects.get(title="Poetry slam")

    clock.shift(timedelta(3))
    show_in_feed()
    load(AGENDA.rpartition("9,Midsummer")[0], source="town")
    after_import()

    [item] = api.get("feed/", domain="event").json()["results"]
    assert (item["id"], item["source_id"]) == (slam.pk, "7")
    assert [item["title"] for item in api.get("items/", domain="event").json()["results"]] == ["Poetry slam"]


def test_the_sample_towns_events_are_coming_up_years_later_too(api, clock):
    sample.build()
    clock.shift(timedelta(800))
    roll_forward()

    screen = api.start(Spot(sample.LAT, sample.LON), kind="event", sample=True)

    assert screen["matching"] == 12


def form_of(admin_client, url):
    form = admin_client.get(url).context["adminform"].form
    return {field.name: field.value() for field in form if field.value() not in (None, False)}


def test_an_operators_dates_outlast_an_import_and_reach_the_feed(admin_client, load):
    url = f"/admin/recommender/event/{pk('Jazz night')}/change/"
    form = form_of(admin_client, url)
    assert form["when"] == "2027-05-13 21:00 to 23:00"

    refused = admin_client.post(url, form | {"when": "2027-05-13 21:00\nsoon"})
    admin_client.post(url, form | {"when": "2027-05-16\n2027-05-14 20:00 to 01:00"})
    load(AGENDA.replace("25 €", "free"), source="town")

    assert "The line “soon” cannot be used" in refused.text
    assert dates("Jazz night") == ["2027-05-14 20:00 to 2027-05-15 01:00", "2027-05-16"]
    assert Place.objects.get(name="Jazz night").features["price"] == 1
    assert str(Item.objects.get(title="Jazz night").starts_at) == "2027-05-14 17:00:00+00:00"


def test_an_operator_adds_and_hides_events_apart_from_places(admin_client, api):
    url = "/admin/recommender/event/"
    given = {"name": "Quiz", "lat": HERE.lat, "lon": HERE.lon, "when": "2027-05-13 20:00"}
    admin_client.post(f"{url}add/", form_of(admin_client, f"{url}add/") | given)
    admin_client.post(url, {"action": "hide", "_selected_action": pk("Jazz night")})

    api.start(kind="event", k=10)

    for shown in (api.names, in_feed()):
        assert ("Quiz" in shown, "Jazz night" in shown) == (True, False)
    assert "2027-05-13 20:00" in admin_client.get(url).text
    assert "Quiz" not in admin_client.get("/admin/recommender/place/").text
