import re

import pytest

from recommender.catalogue.models import Feature, Revision
from recommender.travellers.models import Traveller

pytestmark = pytest.mark.usefixtures("db", "clock")


def switches(client):
    return dict(re.findall(r'id="need-([^"]+)".*? aria-checked="(\w+)"', client.get("/you/").text))


def change_diets(**fields):
    Feature.objects.filter(name="diet").update(**fields)
    Revision.objects.update(schema=Revision.objects.get().schema + 1)


@pytest.mark.parametrize("path", ["/you/", "/you/erase/", "/you/export/", "/you/link/"])
def test_looking_creates_no_traveller(client, path):
    assert client.get(path, follow=True).status_code == 200
    assert not Traveller.objects.exists()


def test_each_tap_saves_one_need_and_a_repeated_tap_changes_nothing(client):
    for tap in ("on diet:vegan", "on wheelchair:yes", "on diet:halal", "on diet:halal", "off diet:vegan"):
        assert client.post("/you/needs/", dict([tap.split()])).status_code == 303

    assert Traveller.objects.get().needs == [["diet", "halal"], ["wheelchair", "yes"]]
    assert [key for key, on in switches(client).items() if on == "true"] == ["diet:halal", "wheelchair:yes"]


@pytest.mark.parametrize("need", ["diet:gravel", "wheelchair:no", "cuisine:thai", "diet", ""])
def test_need_that_is_not_offered_is_refused_and_creates_no_traveller(client, need):
    refusal = client.post("/you/needs/", {"on": need})

    assert refusal.status_code == 400
    assert "diet:vegan" in refusal.text
    assert not Traveller.objects.exists()


def test_operators_diets_are_offered_and_a_withdrawn_one_can_still_be_turned_off(client):
    client.post("/you/needs/", {"on": "diet:vegan"})
    change_diets(word_labels={"jain": "Jain"})

    assert switches(client) == {"diet:jain": "false", "diet:vegan": "true", "wheelchair:yes": "false"}
    client.post("/you/needs/", {"off": "diet:vegan"})
    assert switches(client) == {"diet:jain": "false", "wheelchair:yes": "false"}
