import pytest

from tests.ontology.admin.expert import Expert, install_menu


@pytest.fixture
def ana(db):
    install_menu()
    return Expert("ana")


@pytest.fixture
def ben(ana):
    return Expert("ben")
