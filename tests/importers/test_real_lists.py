"""Real lists, against the counts published with them."""

import json
from collections import Counter

import pytest
from django.core.management import CommandError

from recommender.catalogue.hours import understand
from recommender.catalogue.listings import Spot
from recommender.catalogue.models import MergedRecord, Place
from tests.importers.chicago import CHICAGO, FEATURES, chicago_with_coordinates
from tests.importers.maps import snapshot
from tests.importers.test_real_extracts import published_column


def test_rome_has_its_500_restaurants(shared_places, run_import):
    report = run_import(shared_places / "rome.geojson")

    assert (report["created"], report["kinds"]["eat"], report["skipped"]) == (500, 500, 0)
    assert Place.objects.get(source_id="node/252601050").features["cuisine"] == ["chinese"]


def test_every_published_place_of_berlin_is_stored_or_accounted_for(shared_places, run_import):
    path = shared_places / "berlin.overpass.json"
    run_import(path)
    fates = dict.fromkeys(MergedRecord.objects.values_list("source_id", flat=True), "merged")
    fates |= dict.fromkeys(Place.objects.values_list("source_id", flat=True), "stored")

    counts = Counter(
        f"{column} {fates.get('{type}/{id}'.format(**one), 'skipped')}"
        for one in json.loads(path.read_bytes())["elements"]
        if "name" in one["tags"] and (column := published_column(one["tags"]))
    )

    assert counts == {
        "eat stored": 792,
        "eat merged": 3,
        "eat skipped": 1,
        "drink stored": 228,
        "drink merged": 1,
        "sight stored": 1,
        "lodging stored": 1,
    }


def test_the_reply_that_timed_out_fails_with_its_reason(shared_places, run_import):
    with pytest.raises(CommandError, match='Query timed out in "query" at line 4 after 2 seconds'):
        run_import(shared_places / "timeout.overpass.json")


def test_the_uci_tables_are_joined_on_their_id(shared_places, run_import):
    arguments = [*sorted(shared_places.glob("uci/*.csv")), "--feature=Rpayment:set", "--feature=rating:real"]
    report, places = run_import(*arguments), Place.objects.all()

    assert (report["created"], report["kinds"], report["problems"]) == (130, {"eat": 130}, [])
    assert sum("cuisine" in place.features for place in places) == 95
    assert sum(bool(understand(place.hours)) for place in places) == 128
    assert Counter(place.features["price"] for place in places) == {1: 45, 2: 60, 3: 25}
    assert places.get(source_id__endswith="/134999").features["rating"] == 1.6
    before = snapshot()
    assert (run_import(*arguments)["unchanged"], snapshot()) == (130, before)


def test_takamatsus_new_edition_updates_the_old(shared_places, run_import):
    old = run_import(shared_places / "takamatsu-sights.csv", "--source=takamatsu")
    new = run_import(shared_places / "takamatsu-sights.xlsx", "--source=takamatsu")

    assert (old["created"], old["problems"], new["problems"]) == (14, [], [])
    assert [new[name] for name in ("created", "updated", "unchanged", "retired")] == [40, 2, 10, 2]
    assert Place.objects.listed().filter(hours="").count() == 43
    baths = Place.objects.get(name="香南楽湯")
    assert (baths.kinds, baths.hours, baths.features["price"]) == (["see"], "Mo-Su 10:00-23:00", 1)


def test_chicago_is_criticised_on_its_own_columns(shared_places, run_import, api, tmp_path):
    assert run_import(chicago_with_coordinates(shared_places, tmp_path), *FEATURES)["created"] == 676
    shown = api.start(Spot(*CHICAGO), k=20)["places"]
    card, plain = min(enumerate(shown), key=lambda one: one[1]["features"]["food"] or 9)

    better = api.criticise("food", "more", card, must=True)["places"]
    romantic = api.criticise("atmosphere", "with", value="romantic", must=True)["places"]

    assert plain["source_id"].startswith("chi-")
    assert min(place["features"]["food"] for place in better) > plain["features"]["food"]
    assert all("romantic" in place["features"]["atmosphere"] for place in romantic)
    assert romantic
