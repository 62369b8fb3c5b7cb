from random import Random

import pytest
from django.db import transaction

from recommender.studies import assignment


@pytest.fixture(autouse=True)
def _seeded_lots(db, clock, monkeypatch):
    monkeypatch.setattr(assignment, "lots", Random(1))
    # A test's transaction never commits.
    monkeypatch.setattr(transaction, "on_commit", lambda then, **_options: then())
    monkeypatch.setattr("recommender.jobs.queue.send", lambda run: None)
