"""Two servers and two workers that share PostgreSQL and Redis, and no disk."""

import re
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from types import SimpleNamespace

import pytest

from tests.failures.site import SEARCH, Site, Traveller, drain
from tests.installation import ended, eventually
from tests.operations.visitor import Visitor, cards
from tests.services import private_redis

pytestmark = pytest.mark.own_database


@pytest.fixture(scope="module")
def city(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("machines")
    with ExitStack() as stack:
        redis = stack.enter_context(private_redis(folder))
        settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
        sites = [Site(folder / f"machine{number}", settings=settings) for number in range(4)]
        sites[0].call("town()", "items()", "operator()")
        workers = [stack.enter_context(ended(site.start("worker"))) for site in sites[2:]]
        servers = [stack.enter_context(site.serve("--workers", "1")) for site in sites[:2]]
        assert all(worker.stdout.readline().startswith("Running jobs: ") for worker in workers)
        for process in (*workers, *(server.process for server in servers)):
            drain(process)
        ada = Visitor(servers[0].url)
        ada.log_in()
        yield SimpleNamespace(site=sites[0], servers=servers, workers=workers, redis=redis, ada=ada)


@contextmanager
def stopped(service):
    service.stop()
    try:
        yield
    finally:
        service.start()


def upload(city, name):
    """Chosen through one server, and confirmed through the other."""
    ada, (first, second) = city.ada, city.servers
    ada.url = first.url
    table = f"name,lat,lon\n{name},{SEARCH['lat']},{SEARCH['lon']}\n"
    page = ada.post(
        f"{first.url}/admin/recommender/upload/add/",
        {"csrfmiddlewaretoken": ada.cookies["csrftoken"]},
        files={"chosen": (f"{name}.csv", table)},
    )
    ada.url = second.url
    ada.submit(page.request.path_url, kind="eat", column1="name", column2="lat", column3="lon", start="")
    ada.url = first.url


def names_nearby(traveller, server):
    found = traveller.call(server, f"places/?lat={SEARCH['lat']}&lon={SEARCH['lon']}&kind=eat")
    return [place["name"] for place in found["results"]]


def test_the_nights_jobs_run_once(city):
    nightly = ("harvest", "retrain", "train_chunk", "case_base")
    eventually(lambda: all("done" in city.site.stages(job) for job in nightly))
    ticks = len(city.site.stages("close_cases"))
    eventually(lambda: len(city.site.stages("close_cases")) > ticks + 1)

    runs = city.site.sql(f"SELECT job, attempts FROM recommender_run WHERE scheduled AND job IN {nightly}")
    assert sorted(runs) == [("case_base", 1), ("harvest", 1), ("retrain", 1)]


def test_a_conversation_that_alternates_between_servers_goes_as_it_does_on_one(city):
    def converse(servers):
        visitor = Visitor(servers[-1].url)
        page, screens = visitor.begin(), []
        for server in islice(cycle(servers), 4):
            visitor.url = server.url
            page = visitor.criticise(page)
            screens.append([card.split("/")[-2] for card in cards(page)])
        return screens

    eventually(lambda: "done" in city.site.stages("case_base") and "done" in city.site.stages("train_chunk"))
    alternating = converse(city.servers)

    assert alternating == converse(city.servers[:1])
    assert alternating[0] != alternating[-1]


def test_edits_through_one_server_show_in_the_other(city):
    other = city.servers[1]
    traveller = Traveller(other)

    def seen():
        return (
            [place["id"] for place in traveller.call(other, "cases/", SEARCH)["places"]],
            [item["id"] for item in traveller.call(other, "feed/?k=200")["results"]],
            [one["slug"] for one in traveller.call(other, "classify/", {"text": "zzyzx"})["segments"]],
        )

    [place, *_], [item, *_], segments = seen()
    assert segments == []
    [(music,)] = city.site.sql("SELECT id FROM ontology_segment WHERE slug = 'music'")
    city.ada.submit("/admin/recommender/place/", action="hide", _selected_action=place)
    city.ada.submit("/admin/recommender/item/", action="hide", _selected_action=item)
    city.ada.submit(f"/admin/ontology/segments/{music}/", do="words", words="zzyzx", language="en")

    places, items, segments = seen()
    assert (place in places, item in items, segments) == (False, False, ["music"])


def test_an_upload_is_imported_by_a_worker_on_another_machine(city):
    traveller = Traveller(city.servers[0])
    upload(city, "Quokka")

    eventually(lambda: "Quokka" in names_nearby(traveller, city.servers[0]))
    assert "Quokka" in names_nearby(traveller, city.servers[1])


def test_without_redis_travellers_are_served_and_afterwards_jobs_catch_up(city):
    with stopped(city.redis):
        upload(city, "Wombat")
        for server in city.servers:
            traveller = Traveller(server)
            assert traveller.criticise(server, traveller.call(server, "cases/", SEARCH))["cycle"] == 2
            assert traveller.call(server, "feed/")["results"]
            assert cards(Visitor(server.url).begin())
            assert server.status("/healthz") == 200
        assert "Wombat" not in names_nearby(traveller, server)
    city.site.let_time_pass("import_upload")

    eventually(lambda: "Wombat" in names_nearby(traveller, server))
    assert [worker.poll() for worker in city.workers] == [None, None]


def test_without_the_database_the_error_is_clear_and_afterwards_all_goes_on(city, postgres):
    asked, idle = city.servers
    traveller, visitor = Traveller(asked), Visitor(asked.url)
    screen, page = traveller.call(idle, "cases/", SEARCH), visitor.begin()

    with stopped(postgres):
        replies = [
            traveller.ask(asked, "cases/", SEARCH),
            visitor.get(page.url),
            city.ada.get(f"{asked.url}/admin/"),
        ]
        code, output = city.site.run("harvest")
        assert asked.status("/healthz") == 503

    for reply in replies:
        assert (reply.status_code, reply.headers["Retry-After"]) == (503, "10")
        assert re.search("The guide is unavailable.*the database cannot be reached", reply.text, re.S)
    assert replies[0].json().keys() == {"detail"}
    assert (code, "The database cannot be used" in output, "Traceback" in output) == (1, True, False)
    # One server knows that its connection is lost, and the other has had no cause to notice.
    assert traveller.criticise(asked, traveller.criticise(idle, screen))["cycle"] == 3
    assert cards(visitor.criticise(page))
    upload(city, "Numbat")
    eventually(lambda: "Numbat" in names_nearby(traveller, idle))
    assert [worker.poll() for worker in city.workers] == [None, None]
