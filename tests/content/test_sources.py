import io
import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from recommender.content.expiry import delete_lapsed
from recommender.content.models import Item, Source
from recommender.importers.sources import refresh, refresh_due
from recommender.jobs.models import Run
from recommender.jobs.running import perform
from tests.content.publisher import MONDAY, entry, rss

FEED = rss(entry("Jazz concert with a live band", "1", "/stories/jazz", MONDAY))
SOURCES, ITEMS = "/admin/recommender/source/", "/admin/recommender/item/"

pytestmark = pytest.mark.usefixtures("db", "today")


def tick():
    refresh_due()
    for run in Run.objects.filter(job="refresh_source", stage="waiting"):
        perform(run.pk)


def test_f4_validators_go_back_unchanged_and_not_modified_is_a_success(publisher, today):
    Source.objects.create(url=publisher.serve("/feed", FEED, ETag='"k7"', Last_Modified=MONDAY))
    tick()
    publisher.serve("/feed", status=304)

    for _ in range(2):
        today.shift(timedelta(days=20))
        tick()

    sent = [(one.headers["If-None-Match"], one.headers["If-Modified-Since"]) for one in publisher.requests]
    assert sent == [(None, None), ('"k7"', MONDAY), ('"k7"', MONDAY)]
    source = Source.objects.get()
    assert (source.succeeded_at, source.failures, source.outcome) == (timezone.now(), 0, "Not modified.")
    delete_lapsed()
    assert Item.objects.live(timezone.now()).count() == 1


def test_j1_a_refresh_that_is_delivered_twice_is_done_once(publisher, today):
    source = Source.objects.create(url=publisher.serve("/feed", FEED))
    assert refresh(source.pk) == "1 created, 0 updated, 0 unchanged, 0 merged, 0 skipped."
    once = list(Item.objects.values()), list(Source.objects.values())
    today.shift(1)

    assert refresh(source.pk) == "Not due."
    assert (list(Item.objects.values()), list(Source.objects.values())) == once
    assert len(publisher.requests) == 1


def test_a_failing_source_backs_off_deletes_nothing_and_harms_no_other(publisher, today):
    failing = Source.objects.create(url=publisher.serve("/a", FEED))
    tick()
    publisher.serve("/a", FEED[:-5], ETag="broken")
    Source.objects.create(url=publisher.serve("/b", rss(entry("Tram"))))

    hours = []
    for _ in range(7):
        today.move_to(Source.objects.get(pk=failing.pk).due_at)
        tick()
        failing.refresh_from_db()
        hours.append((failing.due_at - timezone.now()) / timedelta(hours=1))

    assert hours == [1, 2, 4, 8, 16, 24, 24]
    assert "cut short" in failing.error and failing.etag == ""
    assert Item.objects.live(timezone.now()).count() == 2


def test_a_server_that_asks_for_a_pause_gets_it(publisher):
    Source.objects.create(url=publisher.serve("/feed", status=429, Retry_After="10800"))
    tick()

    assert Source.objects.get().due_at == timezone.now() + timedelta(hours=3)


def test_two_sources_with_one_story_do_not_rewrite_it_in_turns(publisher):
    Source.objects.create(url=publisher.serve("/a", FEED))
    other = Source.objects.create(url=publisher.serve("/b", FEED.replace("City", "Arts")))
    tick()

    other.refresh_from_db()
    assert other.outcome == "0 created, 0 updated, 0 unchanged, 1 merged, 0 skipped."
    assert Item.objects.get().outlet == "City News"


def test_the_admin_adds_a_source_shows_its_error_and_refreshes_it_now(admin_client, publisher):
    form = {"url": publisher.serve("/feed", status=500), "holds": "items", "minutes": 60, "active": "on"}
    assert b"http or https" in admin_client.post(f"{SOURCES}add/", form | {"url": "ftp://a.example"}).content
    admin_client.post(f"{SOURCES}add/", form)
    tick()
    assert b"Failing: The server answered with status 500." in admin_client.get(SOURCES).content

    publisher.serve("/feed", FEED)
    admin_client.post(SOURCES, {"action": "refresh_now", "_selected_action": Source.objects.get().pk})
    tick()

    assert b"1 created" in admin_client.get(SOURCES).content


def test_the_admin_finds_an_item_and_hides_it(admin_client, load):
    load(rss(entry("Café opens"), entry("Tram")))
    cafe = Item.objects.get(title="Café opens")

    assert list(admin_client.get(ITEMS, {"q": "CAFE"}).context["cl"].result_list) == [cafe]
    admin_client.post(ITEMS, {"action": "hide", "_selected_action": cafe.pk})
    assert Item.objects.values_list("title", "hidden").get(revision__gt=cafe.revision) == ("Café opens", True)
    admin_client.post(f"{ITEMS}{cafe.pk}/change/", {})
    assert Item.objects.live(timezone.now()).count() == 2


def test_changing_the_days_kept_moves_the_expiry_of_stored_items(admin_client, load):
    load(FEED)

    admin_client.post(
        "/admin/recommender/domain/news/change/", {"label": "News", "position": 0, "keep_days": 5}
    )

    assert Item.objects.get().expires_at == timezone.now() + timedelta(days=5)


def test_the_command_leaves_items_classified_for_the_api_and_apart_from_the_sample(publisher, api):
    url, out = publisher.serve("/city/feed.xml", FEED), io.StringIO()

    call_command("import_content", url.replace("://", "://me:secret@"), "--json", stdout=out)

    assert json.loads(out.getvalue())["created"] == 1
    samples = api.get("items/", sample=True, domain="tv").json()
    assert samples["count"] == 36 and all(item["sample"] and item["segments"] for item in samples["results"])
    (item,) = api.get("items/").json()["results"]
    assert (item["source_id"], item["domain"], item["segments"][0]) == ("1", "news", "music")
    assert item["url"] == url.replace("/city/feed.xml", "/stories/jazz")
    assert [api.get("items/", q=q).json()["count"] for q in ("live JAZZ", "tram", "%")] == [1, 0, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.xml"], "no such file"),
        (["feed.xml", "--zone", "Mars"], "not a time zone"),
        (["feed.xml", "--domain", "?"], "cannot name a domain"),
    ],
)
def test_the_command_fails_plainly(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("import_content", *arguments)


def test_a_source_that_turns_out_to_be_a_calendar_loads_events_at_its_position(publisher):
    event = "BEGIN:VEVENT\nUID:1\nSUMMARY:Jazz night\nDTSTART:20270304T190000Z\nEND:VEVENT"
    url = publisher.serve("/calendar", f"BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n")
    Source.objects.create(url=url, lat=60.17, lon=24.94)
    tick()

    assert Source.objects.values_list("holds", "error").get() == ("events", "")
    assert Item.objects.values_list("domain", "title", "place__lat").get() == ("event", "Jazz night", 60.17)
