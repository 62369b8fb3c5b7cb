import pytest
from django.db import transaction

from tests.interests.shelf import Shelf


@pytest.fixture
def shelf(db, clock, monkeypatch):
    # A test's transaction never commits.
    monkeypatch.setattr(transaction, "on_commit", lambda then, **_options: then())
    monkeypatch.setattr("recommender.jobs.queue.send", lambda run: None)
    return Shelf()
