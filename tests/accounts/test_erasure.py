from pathlib import Path

import pytest
from django.db import connection
from django.test import Client

from recommender.accounts.erasure import erase
from recommender.cases import history, starting
from recommender.cases.models import Case
from recommender.travellers.cookies import COOKIE
from recommender.travellers.models import Traveller, create_traveller, traveller_with
from tests.accounts.past import all_rows, browser_of, with_a_past
from tests.api.caller import Caller
from tests.cases.test_pages import begin, sheet, tap
from tests.town import HERE, add_street

GONE = "Your data was deleted"


@pytest.fixture(autouse=True)
def _street(transactional_db, clock):
    add_street()


def erase_after(monkeypatch, module, name):
    """Another tab erases just after this request has read what it needs."""
    read = getattr(module, name)

    def read_then_erase(*arguments):
        found = read(*arguments)
        erase(Traveller.objects.get().pk)
        return found

    monkeypatch.setattr(module, name, read_then_erase)


def test_erasing_asks_first_then_clears_the_rows_and_the_browser():
    _, token = with_a_past()
    client = browser_of(token)

    assert "1 trip · 1 note · 1 search" in client.get("/you/erase/").text
    assert traveller_with(token)
    erased = client.post("/you/erase/")

    assert erased["Clear-Site-Data"] == '"cache", "storage"'
    assert erased.cookies[COOKIE]["max-age"] == 0
    assert traveller_with(token) is None
    assert set(all_rows().values()) == {0}
    assert "has been deleted" in client.post("/you/erase/", follow=True).text


def test_erasing_needs_the_csrf_token():
    client = Client(enforce_csrf_checks=True)
    client.cookies[COOKIE] = with_a_past()[1]

    assert client.post("/you/erase/").status_code == 403
    assert Traveller.objects.count() == 1


def test_tap_in_a_tab_that_was_left_open_is_told_what_happened(client):
    opened = sheet(client, begin(client))
    client.post("/you/erase/")

    answer = tap(client, opened, "Go here")

    assert (answer.status_code, GONE in answer.text) == (404, True)
    assert not Traveller.objects.exists()


@pytest.mark.parametrize("button", ["Go here", "More like this"])
def test_tap_in_flight_is_told_what_happened_and_leaves_no_row(client, monkeypatch, button):
    opened = sheet(client, begin(client))
    erase_after(monkeypatch, history, "load")

    answer = tap(client, opened, button)

    assert (answer.status_code, GONE in answer.text) == (404, True)
    assert set(all_rows().values()) == {0}


def test_call_in_flight_gets_401(monkeypatch):
    api = Caller()
    erase_after(monkeypatch, starting, "current_version")

    assert api.try_start().status_code == 401
    assert set(all_rows().values()) == {0}


def test_fault_of_a_traveller_who_is_still_there_is_not_hidden(client, monkeypatch):
    opened = sheet(client, begin(client))
    monkeypatch.setattr(history, "load", lambda *_: [][0])

    with pytest.raises(IndexError):
        tap(client, opened, "Go here")


def test_ids_that_workers_cache_by_are_never_given_out_again():
    traveller, _ = with_a_past()
    case = Case.objects.get()
    erase(traveller.pk)

    later, _ = create_traveller()

    assert later.pk > traveller.pk
    assert starting.start(later, spot=HERE, kind="eat").case.pk > case.pk


def test_erased_words_cannot_be_read_from_the_database_files():
    with_a_past("Tampere")
    traveller, _ = with_a_past("Rovaniemi")

    erase(traveller.pk)

    assert not Case.objects.filter(label="Rovaniemi").exists()
    # PostgreSQL keeps dead rows until it vacuums.
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        stored = file.read_bytes() + Path(f"{file}-wal").read_bytes()
        assert (b"Tampere" in stored, b"Rovaniemi" in stored) == (True, False)
