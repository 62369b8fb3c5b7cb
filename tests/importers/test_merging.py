import pytest

from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.models import Place
from recommender.importers import places
from tests.importers.maps import CAFE, HALL, at, node, snapshot, square


def test_p3_a_node_and_its_outline_are_one_place_and_two_branches_are_two(load):
    town = node(1, HALL), square(2, HALL, east=8), node(3, CAFE, 100), node(4, CAFE, 700)

    first = load(*town)
    before = snapshot()
    second = load(*town)

    assert sorted(Place.objects.values_list("name", "source_id")) == [
        ("Bean Stop", "node/3"),
        ("Bean Stop", "node/4"),
        ("Lantern Hall", "node/1"),
    ]
    assert (first["created"], first["merged"]) == (3, 1)
    assert (second["created"], second["updated"], second["unchanged"]) == (0, 0, 3)
    assert snapshot() == before


MUSEUM = {"tourism": "museum", "name": "Old Mint"}
KNOWN = MUSEUM | {"wikidata": "Q7"}
PARK = {"leisure": "park", "name": "Bean Stop"}
ONE_PLACE = {
    "door of a large building": (node(1, MUSEUM, 140, 140), square(2, MUSEUM, half=150)),
    "spelt two ways": (node(1, CAFE), node(2, CAFE | {"name": "BEAN-STOP"}, 12)),
    "inn mapped as bar and as hotel": (node(1, HALL), node(2, {"tourism": "hotel", "name": HALL["name"]}, 9)),
    "stale phone on the outline": (
        node(1, HALL | {"phone": "09 1111"}, 15),
        square(2, HALL | {"phone": "09 2222"}),
    ),
    "one sight under a short name and a full one": (
        node(1, KNOWN | {"name": "The Mint"}, 30),
        square(2, KNOWN | {"name": "Mint of Alby"}, half=40),
    ),
    "one sight in two languages": (
        node(1, KNOWN),
        node(2, KNOWN | {"name": "Vanha rahapaja", "name:en": "Old Mint"}, 30),
    ),
}
TWO_PLACES = {
    "branches 40 m apart": (node(1, CAFE), node(2, CAFE, 40)),
    "branches on two floors": (node(1, CAFE | {"level": "0"}), node(2, CAFE | {"level": "3"}, 3)),
    "branches by name": (node(1, CAFE | {"branch": "East"}), node(2, CAFE | {"branch": "West"}, 19)),
    "branches by phone": (node(1, CAFE | {"phone": "09 1111"}), node(2, CAFE | {"phone": "09 2222"}, 19)),
    "café named after its park": (node(1, CAFE, 150), square(2, PARK, half=300)),
    "hotel's restaurant with its own hours": (
        node(1, HALL | {"opening_hours": "18:00-22:00"}),
        square(2, {"tourism": "hotel", "name": HALL["name"], "opening_hours": "24/7"}),
    ),
    "a part with the wikidata id of the whole": (
        node(1, KNOWN | {"name": "Old Mint Vaults"}, 30),
        square(2, KNOWN, half=40),
    ),
    "two sights with one wikidata id": (node(1, KNOWN), node(2, KNOWN | {"name": "Old Mint Annex"}, 5)),
    "a shorter name and no wikidata id": (node(1, MUSEUM | {"name": "Mint"}), square(2, MUSEUM)),
    "neighbours": (node(1, CAFE), node(2, HALL, 1)),
}


@pytest.mark.parametrize("order", ["together", "in turn", "reversed"])
@pytest.mark.parametrize("case", [*ONE_PLACE, *TWO_PLACES])
def test_namesakes_are_judged_alike_in_one_file_and_in_two(load, case, order):
    one, other = (ONE_PLACE | TWO_PLACES)[case]
    files = {"together": [one + other], "in turn": [one, other], "reversed": [other, one]}[order]

    for objects in files:
        load(objects)
    before = snapshot()
    for objects in [*files, one + other]:
        load(objects)

    assert Place.objects.count() == (1 if case in ONE_PLACE else 2)
    assert snapshot() == before


def test_a_merged_place_knows_what_either_record_knew(load):
    load(node(1, HALL | {"cuisine": "thai", "diet:halal": "no", "wheelchair": "yes"}))
    known = {
        "cuisine": "sushi",
        "diet:halal": "yes",
        "dog": "no",
        "wheelchair": "no",
        "opening_hours": "24/7",
    }
    load(square(2, HALL | known | {"tourism": "hotel", "name:sv": "Lyktsalen"}, east=8))

    place = Place.objects.get()
    assert (place.kinds, place.hours, place.names) == (["eat", "stay"], "24/7", {"sv": "Lyktsalen"})
    assert place.features == {
        "category": ["hotel", "restaurant"],
        "cuisine": ["sushi", "thai"],
        "wheelchair": "yes",
    }
    assert place.lacks == {"diet": ["halal"], "amenities": ["dogs"]}
    assert (place.lat, place.lon) == at(0, 0)


def test_each_record_of_a_merged_place_is_updated_alone(load):
    load(node(1, HALL | {"cuisine": "thai"}), square(2, HALL | {"phone": "09 1111"}))

    load(node(1, HALL | {"cuisine": "greek"}))

    place = Place.objects.get()
    assert (place.features["cuisine"], place.phone) == (["greek"], "09 1111")


def test_a_merged_record_that_is_renamed_becomes_a_place_of_its_own(load):
    load(node(1, HALL), node(2, HALL | {"phone": "09 1111"}, 5))

    load(node(1, HALL), node(2, CAFE | {"phone": "09 1111"}, 5))

    assert sorted(Place.objects.values_list("name", "phone")) == [
        ("Bean Stop", "09 1111"),
        ("Lantern Hall", ""),
    ]


def test_twins_in_different_batches_merge_and_a_dry_run_foresees_it(osm_file, run_import, monkeypatch):
    monkeypatch.setattr(places, "BATCH", 1)
    path = osm_file(node(1, HALL, -4), node(2, CAFE, -4, 90), square(3, HALL, 4))

    rehearsal = run_import(path, "--dry-run")
    assert not Place.objects.exists()
    report = run_import(path)

    assert (report["created"], report["merged"]) == (2, 1)
    assert rehearsal == report | {"dry_run": True}


def test_a_place_added_by_hand_is_enriched_rather_than_doubled(load):
    lat, lon = at(3, 0)
    Place(name="Bean Stop", lat=lat, lon=lon, kinds=["coffee"], features={"price": 2}).save()

    load(node(1, CAFE | {"phone": "09 1111"}))
    load(node(1, CAFE | {"phone": "09 2222"}))

    place = Place.objects.get()
    assert (place.source_id, place.phone, place.features["price"]) == ("node/1", "09 2222", 2)


def test_the_sample_town_is_never_merged_with(load):
    lat, lon = at(0, 0)
    Place(name="Bean Stop", lat=lat, lon=lon, kinds=["coffee"], cell=SAMPLE_GRID, source="city").save()
    before = list(Place.objects.values())

    report = load(node(1, CAFE), source="city")

    assert (report["created"], report["retired"]) == (1, 0)
    assert list(Place.objects.filter(cell__gte=SAMPLE_GRID).values()) == before
