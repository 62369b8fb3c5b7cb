import pytest
from django.db import transaction


@pytest.fixture
def site(db, clock, monkeypatch):
    # A test's transaction never commits.
    monkeypatch.setattr(transaction, "on_commit", lambda then, **_options: then())
    monkeypatch.setattr("recommender.jobs.queue.send", lambda run: None)
