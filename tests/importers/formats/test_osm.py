import bz2
import gzip

import osmium
import pytest

from recommender.importers.formats.files import read_file
from recommender.importers.formats.records import Reason, Record, Skipped
from recommender.importers.formats.shapes import centre, metres_between
from tests.importers.maps import CAFE, HALL, at, document, node, relation, square, tags_xml, way

ODD_NAME = "100% Café, a=b @ 東京\u300020階"
# Ways come before their nodes, and ids fall.
TOWN = document(
    relation(9, {"type": "multipolygon", "tourism": "hotel", "name": "Yard Inn"}, [8, -7]),
    square(8, {}, 500, half=50),
    square(-7, {}, 500, half=30),
    square(6, HALL, 200),
    square(-5, CAFE, 300),
    node(1, CAFE | {"name": ODD_NAME, "note": ""}),
).encode()


def places(path):
    return {entry.source_id: entry for entry in read_file(path) if isinstance(entry, Record)}


def as_pbf(xml, path):
    with osmium.SimpleWriter(osmium.io.File(str(path), "pbf")) as writer:
        osmium.apply(osmium.io.FileBuffer(xml, "osm"), writer)


@pytest.mark.parametrize("name", ["a.osm", "A.OSM.GZ", "a.osm.bz2", "A.OSM.PBF", "utf16.osm", "export"])
def test_every_format_gives_the_same_places_from_an_unsorted_file(tmp_path, name):
    path = tmp_path / name
    if name.endswith("PBF"):
        as_pbf(TOWN, path)
    else:
        utf16 = TOWN.decode().replace("UTF-8", "UTF-16").encode("utf-16")
        packed = {"A.OSM.GZ": gzip.compress(TOWN), "a.osm.bz2": bz2.compress(TOWN), "utf16.osm": utf16}
        path.write_bytes(packed.get(name, TOWN))

    found = places(path)

    assert found["node/1"].name == "100% Café, a=b @ 東京 20階"
    # The inn is placed in its building, not in the yard that the building surrounds.
    for source_id, point in {"way/6": (200, 0), "way/-5": (300, 0), "relation/9": (500, -40)}.items():
        assert metres_between(found[source_id].lat, found[source_id].lon, *at(*point)) < 1


def test_an_outline_cut_at_the_border_is_placed_by_what_is_left(osm_file):
    entries = list(read_file(osm_file(square(1, HALL, missing=[0]), square(2, CAFE, missing=range(4)))))

    assert metres_between(entries[0].lat, entries[0].lon, *at(0, 0)) < 10
    assert entries[1] == Skipped("way/2", Reason.UNPLACED)


def test_a_u_shaped_building_is_placed_inside_itself(osm_file):
    corners = [(0, 0), (100, 0), (100, 20), (20, 20), (20, 90), (100, 90), (100, 100), (0, 100)]

    place = places(osm_file(way(1, HALL, corners)))["way/1"]

    assert metres_between(place.lat, place.lon, *at(50, 10)) < 1


def test_a_shape_across_the_date_line_stays_there():
    ring = [(-16.8, 179.999), (-16.8, -179.997), (-16.802, -179.997), (-16.802, 179.999), (-16.8, 179.999)]

    assert centre([ring], area=True)[:2] == (-16.801, -179.999)


def test_what_an_editor_marked_as_deleted_is_left_out(osm_file):
    gone = f'<node id="2" visible="false">{tags_xml(CAFE)}</node>'
    path = osm_file(
        node(1, CAFE, attributes='action="delete"'), gone, node(3, CAFE, attributes='action="modify"')
    )

    assert list(places(path)) == ["node/3"]


def test_overpass_centres_and_inline_geometry_are_understood(osm_file):
    path = osm_file(
        '<note>Open data</note><meta osm_base="2027-01-01T00:00:00Z"/>',
        f'<way id="1"><center lat="10" lon="20"/><nd ref="5"/>{tags_xml(CAFE)}</way>',
        f'<way id="2"><nd ref="6" lat="11" lon="21"/><nd ref="7" lat="11" lon="21.002"/>'
        f"{tags_xml(CAFE)}</way>",
        '<relation id="3"><bounds minlat="12" minlon="22" maxlat="12.2" maxlon="22.2"/>'
        f'<member type="way" ref="9" role=""><nd lat="12" lon="22"/></member>{tags_xml(CAFE)}</relation>',
    )

    assert [(one.lat, one.lon) for one in places(path).values()] == [(10, 20), (11, 21.001), (12.1, 22.1)]
