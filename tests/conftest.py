import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI everything is installed, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_places():
    """The folder of real map extracts, which lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data" / "places"
    if not folder.is_dir():
        pytest.skip("needs the real data in ../shared/data/places")
    return folder
