"""What a feed holds, and in what order, through the API."""

import shutil
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from recommender.catalogue.listings import Spot
from recommender.content.models import Item
from recommender.feed import stock
from recommender.interests import nightly, refitting, vectorising
from recommender.interests.models import Signal
from recommender.travellers.models import Traveller
from tests.api.caller import Caller
from tests.feed.reading import HOUR, feed, news_and_tv, nonsense, programme, publish, signal, titles
from tests.interests.shelf import NEWS
from tests.plans.planning import delete, plan
from tests.town import HERE, NOON, add_place

pytestmark = pytest.mark.usefixtures("site")
TAMPERE = Spot(61.498, 23.761)


def music_not_sport(api):
    tv = news_and_tv()
    for topic, name in (("music", "more"), ("sport", "less")):
        for item in tv[topic]:
            signal(api, item, name)
    return tv


@pytest.mark.parametrize("learn", [lambda: None, refitting.learn, nightly.retrain_here])
def test_music_on_tv_puts_music_first_in_news_before_and_after_any_training(api, learn):
    music_not_sport(api)
    learn()

    first, *_, last = feed(api, domain="news")

    assert (first["title"], last["title"]) == (NEWS["music"], NEWS["sport"])
    assert "music" in first["reason"]
    assert "sport" not in last["reason"]


def test_a_reason_names_what_the_traveller_did(api):
    for item in news_and_tv()["music"][:2]:
        signal(api, item, "saved")
    refitting.learn()

    assert feed(api, domain="news")[0]["reason"] == "You saved 2 items about music"


def test_a_picked_interest_and_a_trips_interest_rank_with_no_labels(api):
    news_and_tv()
    plan(api, interests=["food"])
    assert (feed(api)[0]["title"], feed(api)[0]["reason"][:20]) == (NEWS["food"], "Your trip plan lists")

    Traveller.objects.update(interests={"music": 10})

    assert feed(api, domain="news")[0]["reason"] == "You said you like music"


def test_f7_a_rejected_item_and_its_copies_are_gone_at_once_for_that_traveller_alone(api):
    story, _other = publish("Night ferry to the outer islands returns", "Parliament debates the election")
    signal(api, story, "less")
    publish("The night ferry to the outer islands returns!", domain="site")

    assert titles(api) == ["Parliament debates the election"]
    assert "Night ferry to the outer islands returns" in titles(Caller(), domain="news")

    assert delete(api, f"signals/{story}/less/").status_code == 204
    assert len(titles(api, domain="news")) == 2


def test_f8_no_ratings_only_likes_and_one_of_each_all_get_a_feed(api):
    ids = publish(*NEWS.values(), "Night ferry returns")
    fan, mixed = Caller(), Caller()
    for item in ids:
        signal(fan, item, "more")
    signal(mixed, ids[0], "more")
    signal(mixed, ids[1], "less")

    nightly.retrain_here()

    assert [len(feed(one)) for one in (api, fan, mixed)] == [6, 6, 5]


def test_what_was_liked_or_opened_comes_after_what_is_new_to_the_traveller(api):
    liked, opened, *_ = publish("Jazz concert live", "Rock band on tour", "Parliament debates the election")
    signal(api, liked, "more")
    signal(api, opened, "opened")

    first, *rest = feed(api)

    assert first["title"] == "Parliament debates the election"
    assert {item["reason"] for item in rest} == {"You asked for more like this", "You opened this"}


def test_a_story_that_was_opened_does_not_come_again_from_another_outlet(api):
    [story] = publish("Night ferry to the outer islands returns")
    signal(api, story, "opened")

    publish("The night ferry to the outer islands returns!")

    assert [item["id"] for item in feed(api)] == [story]


def test_many_channels_on_now_leave_room_for_the_news(api):
    for title in nonsense(30):
        programme(title, -0.5, outlet=title)
    publish(*nonsense(30, seed=1), published_at=NOON - HOUR)
    publish(*nonsense(30, seed=2), published_at=NOON - 100 * HOUR)

    assert 3 <= [item["domain"] for item in feed(api)].count("news") <= 7


def test_a_new_traveller_gets_the_newest_first(api):
    old, new, middling = nonsense(3)
    for title, hours in ((old, 200), (new, 1), (middling, 40)):
        publish(title, published_at=NOON - hours * HOUR)

    assert [(item["title"], item["reason"]) for item in feed(api)][:2] == [
        (new, "New in the last day"),
        (middling, "For variety"),
    ]


def test_a_hundred_copies_of_one_story_show_once_and_leave_room_for_the_rest(api):
    for outlet in range(100):
        Item.objects.create(title="Harbour bridge closed after storm", domain_id="news", outlet=outlet)
    Item.objects.all().publish(text_revision=1)
    publish(*nonsense(12), published_at=NOON - 100 * HOUR)

    found = titles(api, k=10)

    assert (len(found), found.count("Harbour bridge closed after storm")) == (10, 1)


def test_copies_of_the_best_match_do_not_crowd_out_the_next_best(api):
    signal(api, programme("Jazz concert live", 1), "more")
    for outlet in range(80):
        Item.objects.create(title="Jazz concert tonight on the quay", domain_id="news", outlet=outlet)
    Item.objects.all().publish(text_revision=9)
    music = ["Jazz pianist dies", "A concert hall opens", "Jazz singer signs"]
    publish(*music, *NEWS.values(), "Car sales", "Film premiere", "Video game", "Bank loan", "Doctor visit")

    assert set(music) <= set(titles(api, domain="news", k=6))


def test_tv_is_what_is_on_now_or_soon(api, clock):
    for title, starts, hours in (
        ("Ended", -2, 1),
        ("Running", -0.5, 1),
        ("Tonight", 8, 1),
        ("Distant", 100, 1),
    ):
        programme(title, starts, hours)
    programme("Endless", -1, None)
    assert set(titles(api)) == {"Running", "Endless", "Tonight"}

    clock.shift(3 * HOUR)

    assert titles(api) == ["Tonight"]


def test_events_are_those_near_the_position_the_last_search_or_a_trip(api, clock):
    add_place("Forno")
    for title, spot, days in (("Regatta", HERE, 1), ("Circus", TAMPERE, 2), ("Parade", TAMPERE, 60)):
        programme(title, 24 * days, domain="event", place_id=add_place(title, spot=spot, kinds=["see"]).pk)
    assert titles(api) == ["Regatta", "Circus"]
    assert titles(api, lat=TAMPERE.lat, lon=TAMPERE.lon) == ["Circus"]

    api.start()
    assert titles(api) == ["Regatta"]

    plan(api, lat=TAMPERE.lat, lon=TAMPERE.lon, starts="2027-07-10", ends="2027-07-14")
    assert titles(api) == ["Regatta", "Parade"]

    clock.shift(timedelta(hours=13))
    assert titles(api) == ["Parade"]


def test_paging_repeats_and_skips_nothing_while_items_arrive_and_weights_change(api):
    expected = set(publish(*nonsense(23), *NEWS.values()))
    seen, address = [], "/api/v1/feed/?k=5"

    while address:
        page = api.client.get(address).json()
        seen += [item["id"] for item in page["results"]]
        address = page["next"]
        if len(seen) <= 15:
            expected |= set(publish(*nonsense(2, seed=len(seen))))
            signal(api, seen[-1], "more")
            signal(api, seen[-2], "less")
            nightly.retrain_here() if len(seen) == 10 else refitting.learn()
            # Another worker answers next.
            stock._held = None

    assert sorted(seen) == sorted(expected)


def test_asking_again_gives_the_same_order(api):
    publish(*nonsense(30))

    assert titles(api) == titles(api)


def test_samples_are_given_only_when_asked_for(api):
    publish("Night ferry returns")

    assert {item["sample"] for item in feed(api, sample=True)} == {True}
    assert titles(api) == ["Night ferry returns"]


@pytest.mark.parametrize("most_recent", [2, 5000])
def test_edits_and_hiding_show_at_once_with_the_index_on_disk_or_in_memory(api, monkeypatch, most_recent):
    monkeypatch.setattr(stock, "MOST_RECENT", most_recent)
    first, second, *_ = publish(*NEWS.values())
    assert len(feed(api)) == 5

    Item.objects.filter(pk=first).publish(hidden=True)
    Item.objects.filter(pk=second).publish(domain="site")
    vectorising.catch_up()
    assert (titles(api, domain="site"), len(feed(api))) == ([NEWS["sport"]], 4)

    publish(*nonsense(3))
    assert (titles(api, domain="site"), len(feed(api))) == ([NEWS["sport"]], 7)


@pytest.mark.parametrize("harm", ["none", "cut", "removed", "unwritable"])
def test_a_new_worker_needs_nothing_of_the_cache_folder(api, monkeypatch, settings, tmp_path, harm):
    monkeypatch.setattr(stock, "MOST_RECENT", 2)
    settings.DATA_DIR = tmp_path
    publish(*NEWS.values())
    before = titles(api)
    [cells] = tmp_path.glob("cache/feed/*/cells.npy")
    stock._held = None
    if harm == "cut":
        cells.write_bytes(cells.read_bytes()[:140])
    elif harm != "none":
        shutil.rmtree(tmp_path / "cache")
    if harm == "unwritable":
        (tmp_path / "cache").touch()

    assert titles(api) == before


def test_queries_do_not_grow_with_items_or_signals(api):
    def queries():
        refitting.learn()
        feed(api)
        with CaptureQueriesContext(connection) as captured:
            feed(api)
        return len(captured)

    music_not_sport(api)
    few = queries()
    for item in publish(*nonsense(60))[:30]:
        signal(api, item, "opened")

    assert queries() <= few


def test_saved_items_are_listed_latest_first_and_outlive_their_expiry(api, clock):
    first, second = programme("Jazz concert live", 0), programme("Golf tournament live", 0)
    for item in (first, second, second):
        signal(api, item, "saved")
        clock.shift(HOUR)

    saved = api.get("feed/saved/").json()

    assert [(item["id"], item["signals"]) for item in saved["results"]] == [
        (second, ["saved"]),
        (first, ["saved"]),
    ]
    assert titles(api) == []


def test_opening_passes_over_what_was_above(api):
    above, item = publish(*nonsense(2))

    signal(api, item, "opened", passed_over=[above, 10**9])

    assert set(Signal.objects.values_list("item", "kind")) == {(above, "passed"), (item, "opened")}


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"domain": "radio"}, "domain"),
        ({"k": 0}, "k"),
        ({"k": 201}, "k"),
        ({"after": "x"}, "after"),
        ({"lat": 1}, "lon"),
    ],
)
def test_a_wrong_query_names_its_field(api, query, field):
    response = api.get("feed/", **query)

    assert (response.status_code, list(response.json())) == (400, [field])


def test_a_wrong_signal_names_its_field_and_records_nothing(api):
    [item] = publish("Night ferry returns")

    assert list(api.post("signals/", item=item + 1, signal="more").json()) == ["item"]
    assert list(api.post("signals/", item=item, signal="passed").json()) == ["signal"]
    assert delete(api, f"signals/{item}/loved/").status_code == 404
    assert delete(api, f"signals/{10**30}/more/").status_code == 204
    assert not Signal.objects.exists()


def test_one_picked_interest_leads_a_new_travellers_page_but_takes_only_half(api):
    others = ["Tennis", "Recipe", "Election", "Museum", "Today"]
    topics = ["Guitar"] * 50 + [f"Guitar {other} {other}" for other in others] * 10 + others * 40
    publish(*map(" ".join, zip(topics, nonsense(300), strict=True)))
    Traveller.objects.update(interests={"music": 9})

    music = [title.startswith("Guitar") for title in titles(api)]

    assert music[0]
    assert 4 <= sum(music) <= 6


def test_a_week_old_match_beats_fresh_news_that_matches_nothing(api, clock):
    liked, match, *others = nonsense(12)
    publish(f"{match} {liked.split()[0]}", published_at=timezone.now() - 7 * 24 * HOUR)
    signal(api, publish(liked, *others)[0], "more")

    assert titles(api)[0].startswith(match)


def test_a_few_strangers_likes_do_not_outrank_a_travellers_own(api):
    liked, match, strange, *others = nonsense(12)
    liked_id, strange_id, *_ = publish(liked, strange, f"{match} {liked.split()[0]}", *others)
    signal(api, liked_id, "more")
    signal(Caller(), strange_id, "more")
    nightly.retrain_here()

    first, second, *_ = feed(api)

    assert first["title"].startswith(match)
    assert (second["title"], second["reason"]) == (strange, "Other travellers liked it")


def test_no_reason_claims_an_interest_whose_bar_is_low(api):
    *others, liked = publish("Tennis final", "Golf final", "Tennis open", "Golf open", "Football derby")
    publish("Football transfer")
    for item in others:
        signal(api, item, "less")
    signal(api, liked, "opened")
    refitting.learn()

    assert "sport" not in feed(api)[0]["reason"]
