"""Export, erasure and merging reach every table that holds a traveller's data."""

import json

import pytest
from django.apps import apps
from django.db import models

from recommender.accounts import devices
from recommender.accounts.erasure import erase
from recommender.accounts.export import export, section_of
from recommender.accounts.holdings import holdings, keys_to
from recommender.travellers.models import Traveller
from tests.accounts.past import all_rows, rows_of, with_a_past
from tests.town import add_street

OWNED = {Traveller, *(holding.model for holding in holdings())}
# Tables that have one row for each traveller, or for each traveller and something else.
KEPT_ONCE = {"DeviceLink": 0, "Weights": 1, "Report": 1}


@pytest.fixture
def two(db, clock):
    add_street()
    return with_a_past("Helsinki"), with_a_past("Turku")


def test_whatever_points_at_a_travellers_row_is_the_travellers_too():
    outsiders = [str(key) for model in OWNED for key in keys_to(model) if key.model not in OWNED]

    assert outsiders == [], "Give the model a cascading key towards its traveller."


def test_no_table_names_a_travellers_row_without_a_foreign_key():
    names = {f"{model._meta.model_name}{ending}" for model in OWNED for ending in ("_id", "_pk")} | {
        "traveller"
    }
    loose = [
        str(field)
        for model in set(apps.get_models()) - OWNED
        for field in model._meta.concrete_fields
        if field.name in names and not isinstance(field, models.ForeignKey)
    ]

    assert loose == []


def test_every_table_is_filled_for_these_tests(two):
    empty = [name for name, count in rows_of(two[0][0]).items() if not count]

    assert empty == [], "Add rows in tests/accounts/past.py, and see that export, erasure and merging hold."


def test_export_has_each_of_the_travellers_rows_and_nobody_elses(two):
    (traveller, _), _other = two
    text = b"".join(export(traveller)).decode()

    exported = {h.model.__name__: 2 * len(json.loads(text)[section_of(h.model)]) for h in holdings()}

    assert exported == all_rows()
    assert "Turku" not in text


def test_erasure_leaves_only_other_travellers_rows(two):
    (traveller, _), (other, _) = two
    theirs = rows_of(other)

    erase(traveller.pk)

    assert all_rows() == theirs
    assert list(Traveller.objects.all()) == [other]


def test_merging_loses_no_row(two):
    (traveller, token), (other, _) = two
    before = all_rows()

    devices.join(devices.invite(token).code, other)

    assert rows_of(traveller) == before | KEPT_ONCE
    assert list(Traveller.objects.all()) == [traveller]
