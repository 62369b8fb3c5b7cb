"""Five real extracts, against the counts published with them."""

from collections import Counter

import osmium
import pytest

from recommender.catalogue.models import MergedRecord, Place
from recommender.importers.formats.files import read_file
from recommender.importers.formats.records import Skipped
from tests.importers.maps import snapshot

KINDS = {"eat": {"eat"}, "drink": {"coffee", "drink"}, "sight": {"see"}, "lodging": {"stay"}}
LODGING = "hotel hostel guest_house motel apartment chalet camp_site alpine_hut"
SIGHTS = "attraction museum gallery viewpoint artwork zoo aquarium theme_park"
# Eat, drink, sight and lodging as published; then those of them that are no place of their own.
EXPECTED = {
    "helsinki.osm.pbf": (
        (267, 159, 109, 29),
        {"drink: merged": 1, "drink: a route, not a place": 1, "sight: merged": 3},
    ),
    "tokyo.osm.pbf": ((342, 186, 77, 36), {"eat: merged": 1}),
    "monaco.osm.pbf": ((119, 39, 104, 19), {"eat: merged": 3, "sight: merged": 1}),
    "garmisch.osm.pbf": (
        (65, 27, 31, 104),
        {"drink: merged": 1, "sight: merged": 2, "lodging: merged": 1, "lodging: private": 1},
    ),
    "taipei.osm": ((16, 2, 0, 7), {}),
}


def published_column(tags):
    if tags.get("amenity") in ("restaurant", "fast_food"):
        return "eat"
    if tags.get("amenity") in ("cafe", "bar", "pub"):
        return "drink"
    if tags.get("tourism") in LODGING.split():
        return "lodging"
    return "sight" if tags.get("tourism") in SIGHTS.split() or "historic" in tags else None


@pytest.mark.parametrize("name", EXPECTED)
def test_every_published_place_is_stored_or_accounted_for(shared_places, run_import, name):
    path = shared_places / name
    published = {
        f"{type(one).__name__.lower()}/{one.id}": column
        for one in osmium.FileProcessor(path).with_filter(osmium.filter.KeyFilter("name"))
        if (column := published_column(one.tags))
    }

    run_import(path)

    stored = dict(Place.objects.values_list("source_id", "kinds"))
    fates = dict.fromkeys(MergedRecord.objects.values_list("source_id", flat=True), "merged")
    fates |= {entry.source_id: entry.reason.value for entry in read_file(path) if isinstance(entry, Skipped)}
    absent = Counter(
        f"{column}: {fates.get(source_id, 'lost')}"
        for source_id, column in published.items()
        if KINDS[column].isdisjoint(stored.get(source_id, ()))
    )
    counts = Counter(published.values())
    assert (tuple(counts[column] for column in KINDS), dict(absent)) == EXPECTED[name]


def test_a_cathedral_and_its_crypt_keep_their_own_names_and_facts(shared_places, run_import):
    run_import(shared_places / "helsinki.osm.pbf")

    both = Place.objects.filter(source_id__in=["way/419479428", "node/4371604494"]).order_by("name")
    assert [(place.name, place.features["wheelchair"], bool(place.hours)) for place in both] == [
        ("Helsingin tuomiokirkko", "limited", True),
        ("Tuomiokirkon krypta", "yes", False),
    ]


def test_importing_them_all_again_changes_nothing(shared_places, run_import):
    paths = [shared_places / name for name in EXPECTED]
    run_import(*paths)
    before = snapshot()

    reports = [run_import(path) for path in paths]

    assert {(report["created"], report["updated"], report["landmarks"]) for report in reports} == {(0, 0, 0)}
    assert snapshot() == before
    for place in Place.objects.all():
        place.clean_fields()
