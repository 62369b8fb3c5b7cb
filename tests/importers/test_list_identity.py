"""Which place a row is: one on the map, one from an earlier import, or a new one."""

import pytest
from django.core.management import CommandError

from recommender.catalogue.models import Place
from recommender.catalogue.names import public_id
from recommender.plans.models import Note
from recommender.travellers.models import create_traveller
from tests.importers.maps import CAFE, HALL, at, node, snapshot

HEAD = "id,name,lat,lon,price"
TOWN = "--source town"


def row(number, name, north=0, price="$$"):
    return "{},{},{},{},{}".format(number, name, *at(north, 0), price)


def street(count, first=1):
    return [row(first + number, f"House {number}", number * 200) for number in range(count)]


def listed():
    places = Place.objects.listed().order_by("name", "source_id")
    return [(public_id(place.source_id), place.name, place.features.get("price")) for place in places]


@pytest.mark.parametrize("own_id", ["7", ""])
@pytest.mark.parametrize("order", [1, -1])
def test_a_row_enriches_its_place_on_the_map_in_either_order_and_through_reimports(
    load, load_list, order, own_id
):
    steps = [
        lambda: load(node(1, HALL | {"opening_hours": "24/7"}), source="map"),
        lambda: load_list(
            HEAD, row(own_id, "Restaurant LANTERN HALL", 40, "$$$"), options="--kind eat --source prices"
        ),
    ][::order]

    reports = [step() for step in steps]
    before = snapshot()
    for step in steps:
        step()

    assert [(report["created"], report["merged"]) for report in reports] == [(1, 0), (0, 1)]
    assert listed() == [("node/1", "Lantern Hall", 3)]
    assert Place.objects.values_list("hours", "lat").get() == ("24/7", 60.16)
    assert snapshot() == before


def test_a_price_follows_its_list_after_the_map_renames_the_place(load, load_list):
    load(node(1, HALL))
    load_list(HEAD, row(7, "Lantern Hall"))
    load(node(1, HALL | {"name": "Lamp Hall"}))
    load_list(HEAD, row(7, "Lantern Hall", price="$"))

    assert listed() == [("node/1", "Lamp Hall", 1)]
    assert Place.objects.get().kinds == ["eat"]


def test_an_amount_is_banded_for_the_kind_of_the_place_that_it_enriches(load, load_list):
    load(node(1, HALL), node(2, {"tourism": "hotel", "name": "Post"}, 500))
    rows = row(1, "Lantern Hall", 0, "25 €"), row(2, "Post", 500, "25 €"), row(3, "Tower", 900, "25 €")

    for _ in range(2):
        load_list(HEAD, *rows)
        assert listed() == [("node/1", "Lantern Hall", 2), ("node/2", "Post", 1), ("3", "Tower", 3)]


def test_two_lists_enrich_one_place_under_their_own_ids(load, load_list):
    load(node(1, HALL))
    load_list(HEAD, row(7, "Lantern Hall"), name="prices.csv")
    load_list("id,name,lat,lon,hours", row("x", "Lantern Hall", price="10:00-12:00"), name="hours.csv")

    assert Place.objects.values_list("features__price", "hours").get() == (2, "10:00-12:00")


def test_only_the_nearer_of_two_branches_is_the_one_on_the_map(load, load_list):
    load(node(1, CAFE), node(2, {"tourism": "hotel", "name": "Hotel Post"}, 500))
    load_list(
        HEAD,
        row(1, "Bean Stop", -60, "$"),
        row(2, "Bean Stop", 3),
        row(3, "Café Post", 500),
        options="--kind coffee",
    )

    assert listed() == [
        ("1", "Bean Stop", 1),
        ("node/1", "Bean Stop", 2),
        ("3", "Café Post", 2),
        ("node/2", "Hotel Post", None),
    ]


def test_rows_with_their_own_ids_stay_distinct_at_one_spot(load_list):
    twins = HEAD, row("a", "Kiosk", price="$"), row("b", "Kiosk")

    assert (load_list(*twins)["created"], load_list(*twins)["unchanged"]) == (2, 2)
    assert listed() == [("a", "Kiosk", 1), ("b", "Kiosk", 2)]


@pytest.mark.parametrize(("name", "north"), [("list.csv", 3000), ("other.csv", 0)])
def test_one_id_in_two_unrelated_files_is_two_places(load_list, name, north):
    for _ in range(2):
        load_list(HEAD, row(1, "Aalto"))
        load_list(HEAD, row(1, "Birch", north), name=name)

    assert listed() == [("1", "Aalto", 2), ("1", "Birch", 2)]


def test_a_list_is_known_by_its_rows_whatever_its_file_is_called(load_list):
    load_list(HEAD, *street(3))

    report = load_list(HEAD, *street(2), row(3, "Renamed", 400, "$"), name="list (2).csv")

    assert (report["created"], report["updated"], report["unchanged"]) == (0, 1, 2)


def test_rows_without_ids_are_not_doubled(load_list):
    head = "note,name,lat,lon,price"
    load_list(head, row("", "Aalto"), row("", "Aalto", 600))
    report = load_list(head, row("", "Aalto", 600, "$"), row("", "Aalto", 5, "$$$"))

    assert (report["created"], report["updated"], report["merged"]) == (0, 1, 1)
    assert sorted(price for *_, price in listed()) == [1, 3]


@pytest.mark.parametrize(("options", "first"), [("", 2), (TOWN, 2), (TOWN, 100)])
def test_places_keep_their_identity_when_a_list_is_numbered_afresh(load_list, options, first):
    load_list(HEAD, *street(4), options=options)
    before = set(Place.objects.values_list("id", "name"))

    report = load_list(HEAD, row(1, "New", 5000), *street(4, first), options=options)

    assert (report["created"], report["retired"]) == (1, 0)
    assert before <= set(Place.objects.listed().values_list("id", "name"))


def test_a_reimport_updates_and_retires_but_keeps_edits_and_notes(load_list):
    load_list(HEAD, *street(4), options=TOWN)
    first, *_, last = Place.objects.order_by("name")
    Place.objects.filter(pk=first.pk).update(name="Edited", edited=["name"])
    Note.objects.create(traveller=create_traveller()[0], place=last, rating=1)
    changed = HEAD, row(1, "House 0", price="$"), "2,House 1,,,", street(3)[2]

    assert load_list(*changed)["retired"] == 0
    assert load_list(*changed, options=TOWN)["retired"] == 1
    assert listed() == [("1", "Edited", 1), ("2", "House 1", 2), ("3", "House 2", 2)]
    assert Note.objects.get().place == last


def test_a_column_that_is_left_out_keeps_its_values_and_an_emptied_cell_does_not(load_list):
    load_list(f"{HEAD},phone", row(1, "Aalto") + ",09 12345", options="--kind stay")
    load_list(HEAD, row(1, "Aalto", price=""))

    assert Place.objects.values_list("features", "phone", "kinds").get() == ({}, "09 12345", ["stay"])


@pytest.mark.parametrize("on_the_map", [False, True])
def test_a_list_that_has_lost_most_of_its_rows_needs_the_operators_word(load, load_list, on_the_map):
    if on_the_map:
        load(*(node(number + 1, HALL | {"name": f"House {number}"}, number * 200) for number in range(5)))
    load_list(HEAD, *street(5), options=TOWN)
    before = snapshot()

    with pytest.raises(CommandError, match="would retire 4 of its 5 places"):
        load_list(HEAD, *street(1), options=TOWN)
    assert snapshot() == before

    load_list(HEAD, *street(1), options=f"{TOWN} --force-retire")
    assert [price for *_, price in listed()] == [2, *[None] * 4 * on_the_map]
