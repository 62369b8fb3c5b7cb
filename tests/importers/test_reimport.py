from recommender.catalogue.models import Cell, Place
from tests.importers.maps import CAFE, HALL, at, node, snapshot, square


def listed():
    return sorted(Place.objects.listed().values_list("source_id", flat=True))


def test_a_changed_place_is_updated_and_both_its_cells_are_recounted(load):
    load(node(1, CAFE | {"phone": "09 1111"}, -100))

    report = load(node(1, HALL, 100))

    place = Place.objects.get()
    assert (report["updated"], place.name, place.key, place.phone) == (1, "Lantern Hall", "lanternhall", "")
    assert list(Cell.objects.order_by("id").values_list("counts", flat=True)) == [{}, {"eat": 1}]


def test_what_an_operator_changed_is_left_alone(load):
    load(node(1, HALL | {"cuisine": "thai", "wheelchair": "no"}))
    place = Place.objects.get()
    place.name, place.hours, place.hidden = "The Lantern", "10:00-12:00", True
    place.features = {"category": ["restaurant"], "price": 3, "diet": ["vegan"]}
    place.edited = ["name", "hours", "lat", "features.price", "features.wheelchair", "features.diet"]
    place.save()
    newer = HALL | {"cuisine": "greek", "wheelchair": "yes", "opening_hours": "24/7", "diet:vegan": "no"}

    load(node(1, newer, 50, 50))
    before = snapshot()
    load(node(1, newer, 50, 50))

    place.refresh_from_db()
    assert (place.name, place.key, place.hours, place.hidden) == (
        "The Lantern",
        "thelantern",
        "10:00-12:00",
        True,
    )
    assert (place.lat, place.lon) == at(0, 0)
    assert place.features == {"category": ["restaurant"], "cuisine": ["greek"], "price": 3, "diet": ["vegan"]}
    assert place.lacks == {}
    assert snapshot() == before


def test_only_a_named_source_retires_and_a_place_can_come_back(load):
    load(node(1, CAFE), node(2, HALL), source="city")
    load(node(3, HALL, 900), source="suburb")

    load(node(1, CAFE))
    assert listed() == ["node/1", "node/2", "node/3"]
    assert load(node(1, CAFE), source="city")["retired"] == 1
    assert listed() == ["node/1", "node/3"]
    assert load(node(1, CAFE), source="city")["retired"] == 0
    assert load(node(1, CAFE), node(2, HALL), source="city")["updated"] == 1
    assert (listed(), Place.objects.count()) == (["node/1", "node/2", "node/3"], 3)


def test_a_place_that_has_closed_down_is_retired(load):
    load(node(1, CAFE), node(2, HALL), source="city")

    load(node(1, CAFE), node(2, HALL | {"disused": "yes"}), source="city")

    assert listed() == ["node/1"]


def test_a_file_with_no_places_retires_nothing(load):
    load(node(1, CAFE), source="city")

    load(source="city")

    assert listed() == ["node/1"]


def test_a_node_redrawn_as_an_outline_stays_the_same_place(load):
    load(node(1, HALL | {"phone": "09 1111"}), source="city")
    row = Place.objects.get().id

    load(square(2, HALL), source="city")

    assert list(Place.objects.listed().values_list("id", "source_id", "phone")) == [(row, "way/2", "")]


def test_importing_one_kind_retires_no_other(load):
    load(node(1, CAFE), node(2, HALL), node(3, HALL, 900), source="city")

    report = load(node(2, HALL), node(4, CAFE, 900), source="city", kind="eat")

    assert listed() == ["node/1", "node/2"]
    assert report["skipped_by_reason"] == {"another kind": 1}


def test_overlapping_extracts_that_cut_an_outline_differently_settle(load):
    west, east = square(1, HALL, half=50, missing=[1, 2]), square(1, HALL, half=50, missing=[0, 3])
    load(west, source="west")
    before = snapshot()

    load(east, source="east")
    assert snapshot() == before
    load(square(1, HALL, half=50))
    load(west, source="west")

    assert Place.objects.values_list("lat", "lon").get() == at(0, 0)


def test_a_place_in_two_files_of_one_import_is_stored_once(osm_file, run_import):
    report = run_import(osm_file(square(1, HALL)), osm_file(square(1, HALL, missing=[0, 1])))

    assert (report["created"], report["skipped_by_reason"]) == (1, {"listed again": 1})
    assert Place.objects.values_list("lat", "lon").get() == at(0, 0)


def test_new_objects_from_two_editor_files_do_not_overwrite_each_other(load):
    load(node(-1, CAFE))
    load(node(-1, HALL, 500))
    before = snapshot()

    load(node(-1, CAFE))
    load(node(-1, HALL, 500))

    assert sorted(Place.objects.values_list("name", flat=True)) == ["Bean Stop", "Lantern Hall"]
    assert snapshot() == before
