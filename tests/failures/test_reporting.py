"""What is said of failures that the tests with real processes do not bring about."""

import errno
import sqlite3
from contextlib import suppress
from io import StringIO

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from ontology.management.base import plain_errors
from recommender.operations.outages import server_error


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (psycopg.errors.DiskFull(), 503, "the database's disk is full"),
        (OSError(errno.ENOSPC, "No space"), 503, "the server's disk is full"),
        (psycopg.errors.DeadlockDetected(), 500, "It was not your doing"),
    ],
)
def test_only_an_outage_is_called_one(rf, error, status, words):
    try:
        try:
            raise error
        except Exception:
            raise OperationalError from error
    except OperationalError:
        response = server_error(rf.get("/api/v1/cases/"))

    assert (response.status_code, words in response.text) == (status, True)


def test_a_command_names_a_full_temporary_folder():
    staging = sqlite3.connect("")
    staging.execute("PRAGMA max_page_count = 1")

    with pytest.raises(CommandError, match="The disk is full"), plain_errors():
        staging.execute("CREATE TABLE staged (id)")


def test_the_admin_home_shows_an_interrupted_import_until_it_is_finished(admin_client, tmp_path, monkeypatch):
    def interrupt(*_arguments, **_options):
        raise KeyboardInterrupt

    def run(*options):
        with suppress(CommandError):
            call_command("import_places", path, "--kind", "eat", *options, stdout=StringIO())
        return "ontour import_places list.csv" in admin_client.get("/admin/").text

    path = tmp_path / "list.csv"
    assert not run()
    path.write_text("name,lat,lon\nQuokka,48,9\n")
    with monkeypatch.context() as patch:
        patch.setattr("recommender.importers.places.carry_out", interrupt)
        assert run()

    assert (run("--dry-run"), run("--kind", "nonesuch"), run()) == (True, True, False)
