import json
import threading
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from recommender.areas import asking
from recommender.areas.grid import Square
from recommender.areas.models import Area, Step
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import Place
from recommender.importers.areas import load_waiting
from recommender.jobs import queue, running
from tests.api.caller import Caller
from tests.areas.overpass import reply_of
from tests.town import HERE, add_place

FAR = Spot(-33.87, 151.21)


def load(*options, spot=HERE):
    call_command("load_area", f"{spot.lat},{spot.lon}", *options, stdout=(output := StringIO()))
    return output.getvalue()


def ask(caller, spot=HERE):
    return caller.post("areas/", lat=spot.lat, lon=spot.lon)


def listed():
    return Place.objects.listed().count()


def test_area_asked_for_by_api_is_loaded_and_can_be_searched(overpass):
    caller = Caller()
    status = lambda: caller.get("areas/", lat=HERE.lat, lon=HERE.lon).json()["status"]  # noqa: E731

    assert (status(), ask(caller).status_code, status()) == ("missing", 202, "waiting")
    assert load_waiting() == "Areas: 1 loaded, 0 failed."
    assert (status(), caller.start()["matching"]) == ("loaded", 12)
    assert overpass.agents[0].startswith("ontour/")


def test_overpass_cannot_tell_two_positions_in_a_square_apart(overpass):
    load(spot=Spot(60.1612, 24.9426))
    load("--refresh", spot=Spot(60.1934, 24.9511))

    assert overpass.queries[0] == overpass.queries[1]
    assert "(60.1330," in overpass.queries[0]


def test_stored_area_is_not_fetched_again_for_four_weeks_even_if_empty(overpass, clock):
    overpass.replies, caller = [reply_of([])], Caller()
    assert "lists nowhere" in load()
    clock.shift(timedelta(days=27))

    assert (ask(caller).status_code, ask(caller).json()["places"]) == (200, 0)
    assert "Add --refresh" in load()
    assert len(overpass.queries) == 1
    clock.shift(timedelta(days=2))
    assert ask(caller).status_code == 202


def test_only_stale_areas_are_refreshed_together(overpass, clock):
    load()
    clock.shift(timedelta(days=29))
    load(spot=FAR)

    call_command("load_area", "--stale", stdout=StringIO())

    assert overpass.queries[2:] == overpass.queries[:1]


def test_nothing_is_fetched_where_there_are_places(overpass):
    add_place("Here already")

    assert ask(Caller()).json()["status"] == "covered"
    assert not Area.objects.exists()


def test_p4_timeout_fails_with_its_reason_and_all_places_stay(overpass, shared_places):
    few = reply_of([1], remark="runtime error: Query timed out")
    overpass.replies = [reply_of(range(1, 121)), (shared_places / "timeout.overpass.json").read_bytes(), few]
    load()

    for _reply in range(2):
        with pytest.raises(CommandError, match="Query timed out"):
            load("--refresh")
    assert (listed(), Area.objects.get().step) == (120, "failed")
    assert ask(Caller()).json()["status"] == "loaded"


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (b"<html>Runtime error</html>", "not Overpass’s JSON"),
        (b"name,lat,lon\nTable,60.1,24.9\n", "not Overpass’s JSON"),
        (reply_of(range(1, 13))[:-40], "not whole"),
        ((406, {}), "status 406"),
        (reply_of([]), "no place at all"),
        (reply_of([1, 2]), "10 of its 12"),
    ],
    ids=["page", "table", "cut", "refused", "empty", "most gone"],
)
def test_bad_answer_is_explained_and_deletes_nothing(overpass, reply, said):
    overpass.replies.append(reply)
    load()

    with pytest.raises(CommandError, match=said):
        load("--refresh")
    assert (listed(), len(overpass.queries)) == (12, 2)


def test_refresh_retires_what_has_gone_from_that_area_only(overpass):
    overpass.replies += [reply_of([1001, 1002], FAR), reply_of(range(1, 11)), reply_of([1])]
    load()
    load(spot=FAR)

    assert json.loads(load("--refresh", "--json"))["retired"] == 2
    assert listed() == 12
    assert "9 retired" in load("--force-retire")


@pytest.mark.parametrize(
    ("busy", "pauses"),
    [
        ([(429, {})], [30]),
        ([(429, {"Retry-After": "2"})], [30]),
        ([(429, {"Retry-After": "95"})], [95]),
        ([(504, {}), (504, {})], [30, 60]),
    ],
)
def test_busy_server_is_left_alone_for_a_while(overpass, busy, pauses):
    overpass.replies[:0] = busy

    load()

    assert (overpass.pauses, listed()) == (pauses, 12)


def test_third_refusal_ends_the_load_and_the_next_area_waits_too(overpass):
    overpass.replies[:0] = [(429, {})] * 3
    with pytest.raises(CommandError, match="too busy"):
        load()

    load(spot=FAR)

    assert overpass.pauses == [30, 60, 120]


def test_long_pause_is_kept_without_anybody_waiting_for_it(overpass):
    overpass.replies = [(429, {"Retry-After": "3570"})]
    with pytest.raises(CommandError, match="pause until"):
        load()

    refusal = ask(Caller(), FAR)

    assert (refusal.status_code, overpass.pauses, len(overpass.queries)) == (429, [], 1)
    assert "60 minutes" in refusal.json()["detail"]


def test_traveller_has_a_share_of_the_sites_daily_cap(overpass, settings, clock):
    settings.ONTOUR_OVERPASS_PER_DAY, one, other = 4, Caller(), Caller()

    assert [ask(one, Spot(lat, 0)).status_code for lat in (1, 1, 2, 3, 4)] == [202, 202, 202, 202, 429]
    assert [ask(other, Spot(lat, 0)).status_code for lat in (1, 4, 5)] == [202, 202, 429]
    load_waiting()
    assert (len(overpass.queries), ask(other, Spot(5, 0)).status_code) == (4, 429)
    clock.shift(timedelta(days=1))
    assert ask(one, Spot(5, 0)).status_code == 202


def test_retries_count_towards_the_cap(overpass, settings):
    settings.ONTOUR_OVERPASS_PER_DAY, overpass.replies = 2, [(504, {})]

    with pytest.raises(CommandError, match="as many areas as it may"):
        load()
    assert len(overpass.queries) == 2


def test_second_worker_sends_nothing_while_a_request_is_open(transactional_db, overpass):
    def work():
        running.perform(queue.request(asking.JOB).pk)
        connection.close()

    overpass.answering.clear()
    ask(Caller())
    (first := threading.Thread(target=work)).start()
    assert overpass.asked.wait(30)
    ask(Caller(), FAR)

    assert not running.perform(queue.request(asking.JOB).pk)
    assert len(overpass.queries) == 1
    overpass.answering.set()
    first.join()
    assert list(Area.objects.values_list("step", flat=True)) == ["loaded", "loaded"]


def test_area_left_by_a_dead_worker_is_taken_up_again(overpass):
    Area.objects.create(pk=Square.at(HERE.lat, HERE.lon).number, step=Step.SAVING, tries=1)

    assert "12 created" in load()


def test_turned_off_it_is_neither_offered_nor_done(api, client):
    assert "Load this area" not in client.get("/").text
    assert ask(api).status_code == 409
    with pytest.raises(CommandError, match="turned off"):
        load()


@pytest.mark.parametrize(
    ("typed", "said"), [("Helsinki", "not a position"), ("151.2,-33.9", "latitude comes")]
)
def test_command_names_what_is_wrong_with_a_position(db, typed, said):
    with pytest.raises(CommandError, match=said):
        call_command("load_area", typed)


def test_operator_loads_and_refreshes_in_the_admin(overpass, admin_client):
    areas = "/admin/recommender/area/"
    assert "not a position" in admin_client.post(f"{areas}add/", {"position": "here"}).text
    admin_client.post(f"{areas}add/", {"position": "60.169, 24.9426"})
    load_waiting()
    admin_client.post(areas, {"action": "refresh", "_selected_action": Area.objects.get().pk})
    load_waiting()

    assert "0 created, 0 updated, 12 unchanged" in admin_client.get(areas).text


def test_page_explains_a_failure_and_then_an_empty_area(overpass, client):
    overpass.replies = [(500, {}), reply_of([])]
    here = {"lat": HERE.lat, "lon": HERE.lon}
    url = client.post("/area/", here | {"kind": "eat"}).url
    assert 'http-equiv="refresh"' in client.get(url).text
    load_waiting()

    assert "refused to answer. Nothing is lost." in client.get(url).text
    client.post(url)
    load_waiting()
    for page in (client.get(url).text, client.get("/", here).text):
        assert "OpenStreetMap lists nowhere" in page
        assert "Load this area" not in page
        assert 'http-equiv="refresh"' not in page


def test_area_without_the_wanted_kind_leads_to_the_kinds_that_it_has(overpass, client):
    url = client.post("/area/", {"lat": HERE.lat, "lon": HERE.lon, "kind": "stay"}).url
    load_waiting()

    assert 'id="go-eat"' in client.get(url, follow=True).text


def test_times_are_local_although_no_place_tells_the_zone_yet(overpass, client):
    there = {"lat": FAR.lat, "lon": FAR.lon}
    overpass.replies = [reply_of([1], FAR)]

    # 09:00 UTC is the evening in Sydney.
    assert client.get("/", there).context["loadable"][0]["slug"] == "eat"
    url = client.post("/area/", there | {"kind": "eat", "at": "2027-05-14T12:30"}).url
    load_waiting()
    assert "12:30" in client.get(url, follow=True, headers={"Accept-Language": "en-GB"}).context["when"]
