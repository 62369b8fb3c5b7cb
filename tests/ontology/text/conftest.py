import pytest

from ontology import starter
from ontology.text.reader import reader_of


@pytest.fixture(scope="session")
def records():
    return starter.load()


@pytest.fixture(scope="session")
def reader(records):
    return reader_of(records)
