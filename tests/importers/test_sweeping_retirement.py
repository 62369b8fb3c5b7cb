import pytest
from django.core.management import CommandError

from recommender.catalogue.models import Feature, Place
from tests.importers.maps import CAFE, HALL, node, snapshot, square
from tests.importers.test_bad_files import write_pbf

CAFES = [node(number, CAFE, number * 100) for number in (1, 2, 3)]


def test_retiring_more_than_half_of_a_source_is_refused_until_insisted_on(load, osm_file, run_import):
    load(*CAFES, source="city")
    before = snapshot()
    rest = osm_file(CAFES[0], node(9, HALL | {"capacity": "20"})), "--source=city"

    for options in ([], ["--dry-run"], ["--feature=capacity:integer"]):
        with pytest.raises(CommandError, match=r"retire 2 of its 3 places.*--force-retire"):
            run_import(*rest, *options)

    assert snapshot() == before
    assert not Feature.objects.filter(name="capacity").exists()
    assert run_import(*rest, "--force-retire")["retired"] == 2


def test_with_a_kind_the_half_is_of_that_kind(load):
    halls = [node(number, HALL, number * 100) for number in range(4, 10)]
    load(*CAFES, *halls, source="city")

    with pytest.raises(CommandError, match="retire 2 of its 3 places"):
        load(CAFES[0], *halls, source="city", kind="coffee")


def test_places_that_another_source_still_lists_are_not_counted(load):
    load(*CAFES, source="city")
    load(square(7, CAFE, 200), square(8, CAFE, 300), source="outlines")

    assert load(CAFES[0], source="city")["retired"] == 0


def test_a_pbf_cut_between_its_nodes_and_its_ways_retires_nothing(run_import, tmp_path):
    nodes = [f"n{n} Tamenity=cafe,name=Cafe{n} x1 y1.{n:03}\n" for n in range(1, 31)]
    ways = [f"w{n} Ttourism=hotel,name=Inn{n} Nn{n},n{n + 1}\n" for n in range(1, 11)]
    path = write_pbf(tmp_path / "town.osm.pbf", "".join(nodes + ways))
    run_import(path, "--source=city")
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.rindex(b"OSMData") - 6])

    with pytest.raises(CommandError, match="retire 10 of its 10 places that are mapped as ways"):
        run_import(path, "--source=city")

    assert Place.objects.listed().count() == 40
