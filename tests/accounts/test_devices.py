import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client

from recommender.accounts import devices
from recommender.accounts.models import DeviceLink
from recommender.cases.refusals import Refused
from recommender.travellers.cookies import COOKIE
from recommender.travellers.models import Traveller, create_traveller, traveller_with
from tests.accounts.past import browser_of, with_a_past
from tests.town import add_street


@pytest.fixture
def old(db, clock):
    add_street()
    return browser_of(with_a_past("Helsinki", [["diet", "vegan"]])[1])


def link_from(client):
    return re.search(r"<code[^>]*>([^<]+)</code>", client.post("/you/link/").text)[1]


def traveller_in(client):
    return traveller_with(client.cookies[COOKIE].value)


def test_link_survives_previews_works_once_and_leaves_both_devices_signed_in(old, client):
    url = link_from(old)

    assert Client().head(url).status_code == 200
    assert "1 trip · 1 note · 1 search" in client.get(url).text
    assert COOKIE not in client.cookies
    assert "This device is linked" in client.post(url, follow=True).text

    assert traveller_in(client) == traveller_in(old) == Traveller.objects.get()
    assert [Client().get(url).status_code, Client().post(url).status_code] == [410, 410]


def test_link_ends_after_ten_minutes(old, client, clock):
    url = link_from(old)

    clock.shift(timedelta(minutes=9, seconds=59))
    assert client.get(url).status_code == 200
    clock.shift(timedelta(seconds=1))
    assert "Make a new one" in client.post(url).text


def test_new_link_ends_the_last(old, client):
    first, second = link_from(old), link_from(old)

    assert [client.get(first).status_code, client.get(second).status_code] == [410, 200]


def test_link_opened_where_it_was_made_says_so(old):
    assert "linked already" in old.get(link_from(old)).text


def test_database_holds_neither_the_code_nor_the_token(old):
    code = link_from(old).split("/")[-2]

    link = DeviceLink.objects.get()

    assert code not in link.code_hash
    assert old.cookies[COOKIE].value.encode() not in bytes(link.sealed_token)


def test_link_uses_the_public_address(old, settings):
    settings.CSRF_TRUSTED_ORIGINS = ["https://guide.example"]

    assert link_from(old).startswith("https://guide.example/join/")


def test_link_to_localhost_warns_that_no_other_device_can_open_it(old):
    assert "only on this machine" in old.post("/you/link/", headers={"Host": "localhost"}).text


def test_device_with_a_past_keeps_it(old):
    _, token = with_a_past("Turku", [["diet", "vegan"], ["wheelchair", "yes"]])
    new, url = browser_of(token), link_from(old)

    assert "is kept, and added" in new.get(url).text
    new.post(url)

    both = traveller_in(new)
    assert sorted(both.trips.values_list("destination", flat=True)) == ["Helsinki", "Turku"]
    assert both.needs == [["diet", "vegan"], ["wheelchair", "yes"]]
    assert traveller_with(token) is None


def test_only_one_of_a_race_gets_the_link(transactional_db):
    code, together = devices.invite(create_traveller()[1]).code, Barrier(4)

    def race(_):
        together.wait()
        try:
            return bool(devices.join(code, None))
        except Refused:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(race, range(4))) == [False, False, False, True]


def test_signing_out_the_others_ends_their_token_and_the_link(old, client):
    client.post(link_from(old))
    unused = link_from(old)

    client.post("/you/sign-out-others/")

    assert traveller_in(old) is None
    assert traveller_in(client).trips.count() == 1
    assert Client().get(unused).status_code == 410


def test_signing_out_the_others_can_be_retried_when_the_answer_is_lost(old):
    token = old.cookies[COOKIE].value
    form = {"retry_key": re.search(r'name="retry_key" value="([^"]+)"', old.get("/you/").text)[1]}
    browser_of(token).post("/you/sign-out-others/", form)

    other = browser_of(token)
    other.post("/you/sign-out-others/", {"retry_key": "another"})
    old.post("/you/sign-out-others/", form)

    assert traveller_in(other) is None
    assert traveller_in(old).trips.count() == 1
