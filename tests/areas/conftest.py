from types import SimpleNamespace

import pytest

from recommender.importers import areas
from tests.areas.overpass import running_overpass


@pytest.fixture
def overpass(db, settings, clock, monkeypatch):
    """Its `pauses` are the seconds that the loader has slept, which only move the clock."""
    with running_overpass() as server:
        settings.ONTOUR_OVERPASS_URL, server.pauses = server.url, []

        def sleep(seconds):
            server.pauses += [seconds] * bool(seconds)
            clock.shift(seconds)

        monkeypatch.setattr(areas, "time", SimpleNamespace(sleep=sleep))
        yield server
