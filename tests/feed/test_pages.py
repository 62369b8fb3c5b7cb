from datetime import UTC, datetime

import pytest

from recommender.catalogue.listings import Spot, minute_of
from recommender.catalogue.models import Place
from recommender.content.models import Domain
from recommender.interests.models import Signal
from recommender.travellers.models import Traveller
from tests.feed.reading import HOUR, attribute, headlines, news_and_tv, nonsense, programme, publish
from tests.town import HERE, NOON, add_place

pytestmark = pytest.mark.usefixtures("site")
HTMX = {"HX-Request": "true"}
MADRID = Spot(40.4168, -3.7038)


def test_a_new_visitor_gets_a_feed_and_an_invitation_and_leaves_no_row(client):
    news_and_tv()

    response = client.get("/feed/")

    assert len(headlines(response)) == 10
    assert "Pick interests" in response.text
    assert "ontour" not in response.cookies
    assert not Traveller.objects.exists()


def test_only_domains_with_something_to_show_get_a_chip(client):
    Domain.objects.create(slug="radio", label="Radio")
    publish("Night ferry returns", domain="radio")
    programme("Distant", 100)

    text = client.get("/feed/").text

    assert ">Radio</a>" in text
    assert ">TV</a>" not in text
    assert "Show everything" in client.get("/feed/?domain=tv").text


def test_samples_show_labelled_until_there_is_real_content_and_then_only_in_the_sample_town(client):
    assert client.get("/feed/").text.count("· Fictional") == 10

    publish("Night ferry returns")

    assert headlines(client.get("/feed/")) == ["Night ferry returns"]
    assert "Show the real feed" in client.get("/feed/?sample=1").text


def test_f5_tv_is_on_the_clock_where_the_traveller_is_and_otherwise_says_utc(client, clock):
    clock.move_to(datetime(2027, 6, 12, 18, tzinfo=UTC))
    add_place("Sol", spot=MADRID)
    publish("Late", domain="tv", starts_at=datetime.fromisoformat("2027-06-12T20:15-04:00"))
    publish("Evening", domain="tv", starts_at=datetime(2027, 6, 12, 20, 15, tzinfo=UTC))

    text = client.get("/feed/", {"lat": MADRID.lat, "lon": MADRID.lon}).text

    assert "TV · Sunday 02:15<" in text
    assert "TV · Saturday 22:15<" in text
    assert "Saturday 20:15 UTC" in client.get("/feed/").text


def test_f6_a_programme_with_no_stated_end_is_not_said_to_be_on_now(client):
    programme("Endless", -1, None)

    text = client.get("/feed/").text

    assert "Started <time" in text
    assert "on now" not in text.lower()


def test_an_event_links_to_its_page_and_tells_the_walk(client):
    place, start = add_place("Brass bands", 700, kinds=["event"]), minute_of(NOON + 9 * HOUR)
    Place.objects.filter(pk=place.pk).update(dates=[[start, start + 60, 0]])
    programme("Brass bands", 9, domain="event", place_id=place.pk)

    text = client.get("/feed/", {"lat": HERE.lat, "lon": HERE.lon}).text

    assert "Event · Tonight 21:00 · 11 min walk" in text
    assert f'href="/places/{place.pk}/?lat=' in text


def test_a_publishers_text_stays_text_and_its_link_tells_it_nothing(client):
    publish("<img src=x> & co", outlet="<b>Courier", url='https://news.example/?a="b"')

    text = client.get("/feed/").text

    assert "<img" not in text
    assert "&lt;b&gt;Courier" in text
    assert 'rel="noopener noreferrer"' in text


def test_with_no_script_less_leads_back_to_the_same_page_with_an_undo(client):
    publish(*nonsense(25))
    second = client.get(attribute(client.get("/feed/"), r'href="([^"]+)" rel="next'))
    item, action = attribute(second, r'id="item-(\d+)"'), attribute(second, r' action="([^"]+)"')

    after = client.post(action, {"item": item, "signal": "less"}, follow=True)
    assert after.redirect_chain[0][0].endswith(f"#item-{item}")
    assert headlines(after) == headlines(second)[1:]

    assert headlines(client.post(action, {"item": item, "undo": "less"}, follow=True)) == headlines(second)


def test_a_tap_answers_with_its_card_alone(client):
    [item] = publish("Night ferry returns")

    text = client.post("/feed/signal/", {"item": item, "signal": "saved"}, headers=HTMX).text

    assert text.startswith("<article")
    assert "You saved this" in text
    assert headlines(client.get("/feed/saved/")) == ["Night ferry returns"]
    client.post("/feed/signal/", {"item": item, "undo": "saved"}, headers=HTMX)
    assert "Nothing saved yet" in client.get("/feed/saved/").text


def test_the_saved_list_has_pages(client):
    for item in publish(*nonsense(11)):
        client.post("/feed/signal/", {"item": item, "signal": "saved"})

    second = client.get(attribute(client.get("/feed/saved/"), r'href="([^"]+)" rel="next'))

    assert headlines(second) == nonsense(1)


def test_only_a_post_from_our_own_page_counts_as_opening(client):
    above, item = publish(*nonsense(2))
    address = f"/feed/opened/?items={above}.{item}"

    assert client.get(address).status_code == 405
    assert client.post(address).status_code == 403
    assert client.post(address, headers={"Origin": "https://news.example"}).status_code == 403
    assert not Traveller.objects.exists()

    assert client.post(address, headers={"Origin": "http://testserver"}).status_code == 204
    assert set(Signal.objects.values_list("item", "kind")) == {(above, "passed"), (item, "opened")}


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("domain=radio", "no such domain"),
        ("after=x", "no place in the feed"),
        ("items=1.x", "Items"),
        ("lat=1", "longitude"),
    ],
)
def test_a_wrong_address_is_explained(client, query, words):
    response = client.get(f"/feed/?{query}")

    assert (response.status_code, words in response.text) == (400, True)


def test_a_tap_on_a_deleted_item_says_so(client):
    response = client.post("/feed/signal/", {"item": 5, "signal": "more"}, headers=HTMX)

    assert (response.status_code, response["HX-Retarget"], response["HX-Reswap"]) == (
        404,
        "#app",
        "innerHTML",
    )
