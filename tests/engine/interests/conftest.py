import pytest

from ontology import starter
from ontology.text.reader import reader_of


@pytest.fixture(scope="session")
def reader():
    return reader_of(starter.load())
