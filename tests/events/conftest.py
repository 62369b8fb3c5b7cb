import pytest

from recommender.importers.events import Options, import_events
from tests.events.programme import AGENDA


@pytest.fixture
def load(db, clock, tmp_path):
    def import_text(content, name="events", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return import_events([str(path)], Options(**options))

    return import_text


@pytest.fixture
def agenda(load):
    load(AGENDA, source="town")
