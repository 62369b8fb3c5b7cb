import pytest
from django.core.management import CommandError

from recommender.catalogue.models import Feature, Place
from tests.importers.maps import CAFE, HALL, node, snapshot

TOWN = node(1, HALL | {"capacity:seats": "40"}), node(2, CAFE | {"capacity:seats": "lots"})


def test_a_tag_becomes_a_feature_of_the_kinds_that_have_it(load):
    load(*TOWN, feature="capacity:seats:integer")

    feature = Feature.objects.get(name="capacity_seats")
    assert (feature.type, feature.more_label) == ("integer", "Higher capacity seats")
    assert [kind.slug for kind in feature.kinds.all()] == ["eat"]
    assert [place.features.get("capacity_seats") for place in Place.objects.order_by("source_id")] == [
        40,
        None,
    ]


def test_its_values_outlive_imports_with_and_without_the_option(load):
    load(*TOWN, feature="capacity:seats:integer")
    before = snapshot()

    load(*TOWN, feature="capacity:seats:integer")
    load(*TOWN)

    assert snapshot() == before


def test_a_dry_run_makes_no_feature(osm_file, run_import):
    before = snapshot()

    run_import(osm_file(*TOWN), "--feature", "capacity:seats:integer", "--dry-run")

    assert snapshot() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"feature": "capacity"}, "write COLUMN:TYPE"),
        ({"feature": "capacity:big"}, "real, integer, nominal, set, text"),
        ({"feature": "cuisine:text"}, "built-in"),
        ({"feature": "capacity:seats:real"}, "already exists, as integer"),
        ({"feature": "capacty:integer"}, "no place has that tag"),
        ({"kind": "dance"}, "eat, coffee, drink, see, stay, shop"),
        ({"source": "x" * 61}, "1 to 60"),
        ({"source": " "}, "1 to 60"),
    ],
)
def test_a_bad_option_is_named_and_changes_nothing(load, options, message):
    load(*TOWN, feature="capacity:seats:integer")
    before = snapshot()

    with pytest.raises(CommandError, match=message):
        load(*TOWN, node(3, CAFE, 900), **options)

    assert snapshot() == before
