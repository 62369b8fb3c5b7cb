from recommender.catalogue.geography import distances_m
from recommender.catalogue.models import Place
from recommender.evaluation.synthetic import Town, write_towns
from recommender.importers.places import import_places

DINERS = Town(60.17, 24.94, 1500, 2000, kind="eat")


def test_a_town_is_as_asked_for_and_varied(db, tmp_path):
    write_towns(tmp_path / "a.osm.pbf", [DINERS])

    report = import_places([str(tmp_path / "a.osm.pbf")])

    places = list(Place.objects.all())
    assert 1990 <= report.created <= 2000
    assert list(report.kinds) == ["eat"]
    assert report.merged > 10
    assert len({place.hours for place in places}) > 200
    assert max(distances_m(60.17, 24.94, place.lat, place.lon) for place in places) <= 1501


def test_the_seed_decides_the_file(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_towns(tmp_path / f"{name}.osm.pbf", [Town(48, 11, 500, 50)], seed)

    first, again, other = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert first == again != other
