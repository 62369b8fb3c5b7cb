from datetime import UTC, datetime

import pytest

from recommender.importers.content import import_content
from tests.content.publisher import publishing


@pytest.fixture
def publisher(settings):
    settings.ONTOUR_PRIVATE_HOSTS = ["127.0.0.1"]
    with publishing() as server:
        yield server


@pytest.fixture
def today(time_machine):
    """Stopped at noon UTC on Wednesday 3 March 2027."""
    time_machine.move_to(datetime(2027, 3, 3, 12, tzinfo=UTC), tick=False)
    return time_machine


@pytest.fixture
def load(db, tmp_path, today):
    """Imports some text as a file, and gives (created, updated, unchanged, merged, skipped)."""

    def run(text, name="feed.xml", **options):
        (tmp_path / name).write_text(text, "utf-8")
        report = import_content([str(tmp_path / name)], **options)
        return report.created, report.updated, report.unchanged, report.merged, report.skipped

    return run
