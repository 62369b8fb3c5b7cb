import json

import pytest
from django.test import Client

from recommender.travellers.models import Traveller
from tests.api.caller import Caller
from tests.town import add_place, add_street

VEGAN = {"feature": "diet", "value": "vegan"}


def put_needs(api, needs):
    return api.client.put("/api/v1/you/needs/", {"needs": needs}, content_type="application/json")


def test_needs_are_offered_and_replaced(api):
    offered = api.get("you/").json()["needs_on_offer"]
    put_needs(api, offered)

    assert offered[-1] == {"feature": "wheelchair", "value": "yes", "label": "wheelchair access"}
    assert put_needs(api, [VEGAN, VEGAN]).json()["needs"] == [VEGAN | {"label": "vegan"}]
    assert Traveller.objects.get().needs == [["diet", "vegan"]]


def test_saved_need_reaches_the_next_search(api):
    add_place("Grill", 50, lacks={"diet": ["vegan"]})
    add_place("Sprout", 500, diet=["vegan"])
    put_needs(api, [VEGAN])

    api.start()

    assert api.names == ["Sprout"]


@pytest.mark.parametrize(
    "needs", [[{"feature": "diet", "value": "gravel"}], [{"feature": "diet"}], ["vegan"], None, [VEGAN] * 101]
)
def test_wrong_needs_name_the_field_and_change_nothing(api, needs):
    put_needs(api, [VEGAN])

    refusal = put_needs(api, needs)

    assert (refusal.status_code, list(refusal.json())) == (400, ["needs"])
    assert Traveller.objects.get().needs == [["diet", "vegan"]]


def test_link_gives_the_token_once_to_a_caller_with_none(api):
    link = api.post("you/links/").json()

    def join():
        return Client().post("/api/v1/you/join/", {"code": link["code"]}, content_type="application/json")

    assert link["url"] == f"http://testserver/join/{link['code']}/"
    assert link["expires_at"] == "2027-05-13T09:10:00+00:00"
    assert f"Bearer {join().json()['token']}" == api.client.defaults["HTTP_AUTHORIZATION"]
    assert (join().status_code, list(join().json())) == (400, ["code"])


def test_caller_who_joins_brings_their_cases(api):
    add_street()
    other = Caller()
    case = other.start()["id"]

    other.post("you/join/", code=api.post("you/links/").json()["code"])

    assert api.get(f"cases/{case}/").status_code == 200
    assert other.get("you/").status_code == 401


def test_new_token_ends_the_old_and_a_retry_gets_it_again(api):
    token = api.post("you/token/", retry_key="k" * 16).json()["token"]

    assert api.get("you/").status_code == 401
    assert api.post("you/token/").status_code == 401
    assert api.post("you/token/", retry_key="k" * 16).json()["token"] == token
    assert Client().get("/api/v1/you/", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_export_then_erase(api):
    add_street()
    case = api.start()["id"]

    assert [row["id"] for row in json.loads(api.get("you/export/").getvalue())["cases"]] == [case]
    assert api.client.delete("/api/v1/you/").status_code == 204
    assert api.get("you/export/").status_code == 401
    assert not Traveller.objects.exists()
