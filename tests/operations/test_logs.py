import json
import logging
import os
from io import StringIO

import pytest
from django.test import Client

from config.logs import Handler
from recommender.accounts import devices
from recommender.travellers.models import Traveller

pytestmark = pytest.mark.django_db
# Not literals where they are used, in case a line of source were ever written.
POSITION, TOKEN, ANSWER = "60.16912", "sesame-token", "my secret answer"


@pytest.fixture
def log():
    """What the product's own handler writes."""
    [handler] = [one for one in logging.getLogger().handlers if isinstance(one, Handler)]
    written = StringIO()
    before = handler.setStream(written)

    def lines():
        assert not any(private in written.getvalue() for private in (POSITION, TOKEN, ANSWER))
        return [json.loads(line) for line in written.getvalue().splitlines()]

    yield lines
    handler.setStream(before)


def test_failed_request_is_logged_by_route_with_its_stack_and_nothing_of_the_traveller(log, monkeypatch):
    def link_with(code):
        try:
            float(ANSWER)
        except ValueError as error:
            raise KeyError(code, POSITION) from error

    monkeypatch.setattr(devices, "link_with", link_with)
    client = Client(raise_request_exception=False, headers={"Referer": f"http://testserver/?lat={POSITION}"})
    client.cookies["ontour"] = TOKEN

    assert client.get(f"/join/{TOKEN}/?lat={POSITION}").status_code == 500

    [line] = log()
    assert (line["level"], line["method"], line["route"], line["status"]) == ("error", "GET", "join", 500)
    assert [error["error"] for error in line["errors"]] == ["KeyError", "ValueError"]
    assert line["errors"][0]["stack"][-1].endswith(" link_with")


def test_djangos_own_complaints_do_not_quote_the_request(log, client):
    assert client.get(f"/join/{TOKEN}/", headers={"Host": f"{TOKEN}.example"}).status_code == 400

    [line] = log()
    assert (line["message"], line["errors"][0]["error"]) == ("Bad Request", "DisallowedHost")


def test_database_error_does_not_quote_the_row(log):
    try:
        Traveller.objects.bulk_create([Traveller(token_hash=TOKEN), Traveller(token_hash=TOKEN)])
    except Exception as error:
        logging.getLogger("recommender.jobs").exception("Run %s failed: %s", 7, error)

    assert log()[0]["message"] == "Run 7 failed: IntegrityError"


def test_other_libraries_are_named_but_not_quoted(log, capsys):
    logging.getLogger("some.library").error(f"Cannot read {ANSWER}")
    logging.getLogger("_granian").error(f"Application callable raised an exception\nValueError: {ANSWER}")

    library, granian = log()
    assert library["message"].startswith(f"Reported at {__file__}:")
    assert granian["message"] == "Application callable raised an exception"
    assert capsys.readouterr().out == ""


def test_full_disk_is_named(log):
    logging.getLogger("recommender").error("", exc_info=OSError(28, os.strerror(28), TOKEN))

    assert log()[0]["errors"][0]["error"] == "OSError: No space left on device"
