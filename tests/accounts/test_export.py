import json

import pytest

from recommender.accounts import export
from recommender.accounts.models import DeviceLink
from tests.accounts.past import browser_of, with_a_past
from tests.town import add_place

pytestmark = pytest.mark.usefixtures("db", "clock")


@pytest.mark.parametrize("batch", [2, 500])
def test_export_is_one_readable_file_with_names_and_the_credit_and_no_keys(monkeypatch, batch):
    monkeypatch.setattr(export, "BATCH", batch)
    add_place('麺処 "Kuu"', 50, cuisine=["ramen"])
    add_place("Passed over", 1500, cuisine=["thai"])
    add_place("Never shown", kinds=["see"])
    traveller, token = with_a_past(needs=[["diet", "vegan"]])

    response = browser_of(token).get("/you/export/")
    text = response.getvalue().decode()
    file = json.loads(text)

    assert response["Content-Disposition"] == 'attachment; filename="ontour-2027-05-13.json"'
    assert response["Cache-Control"] == "no-store"
    assert "© OpenStreetMap contributors" in file["credit"]
    assert file["traveller"]["needs"] == [["diet", "vegan"]]
    assert (file["trips"][0]["starts"], file["trips"][0]["budget_label"]) == ("2027-05-13", "Moderate")
    assert file["notes"][0]["place_name"] == file["cases"][0]["chosen_name"] == '麺処 "Kuu"'
    assert [turn["move"]["do"] for turn in file["turns"]] == ["start", "critique", "select"]
    assert [place["name"] for place in file["places"]] == ['麺処 "Kuu"', "Passed over"]
    assert "麺処" in text
    assert traveller.token_hash not in text
    assert list(file["device_links"][0]) == ["id", "expires_at"]
    assert DeviceLink.objects.get().code_hash not in text
