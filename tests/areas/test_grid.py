import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from recommender.areas.grid import Square
from recommender.catalogue.geography import distances_m
from recommender.importers.formats.osm_kinds import Verdict, judge, landmark_type
from recommender.importers.formats.osm_pbf import PbfFile
from recommender.importers.formats.overpass_query import query_for

LATS, LONS = st.floats(-90, 90), st.floats(-180, 180)


@given(LATS, LONS, st.floats(-0.03, 0.03), st.floats(-0.06, 0.06) | st.floats(-180, 180))
@example(90, 0, -0.02, 170)
@example(-89.97, 10, -0.02, 40)
@example(-16.8, 179.999, 0, 0.025)
@example(-16.8, -180, 0, -0.025)
@example(60.16, 24.94, -0.0269, 0)
def test_whatever_is_within_3_km_is_in_the_boxes(lat, lon, north, east):
    boxes = Square.at(lat, lon).boxes()
    there = min(max(lat + north, -90), 90), (lon + east + 180) % 360 - 180

    assert all(-90 <= s < n <= 90 and -180 <= w < e <= 180 for s, w, n, e in boxes)
    if distances_m(lat, lon, *there) < 2999:
        assert any(s <= there[0] <= n and w <= there[1] <= e for s, w, n, e in boxes)


@given(LATS, LONS)
def test_a_square_is_found_again_from_its_number_and_its_label(lat, lon):
    square = Square.at(lat, lon)

    assert Square.numbered(square.number) == Square.at(*map(float, square.label.split(","))) == square


@pytest.mark.parametrize("lat", [0, 35.68, 60.17, -78])
def test_a_box_is_about_ten_kilometres_each_way(lat):
    [(south, west, north, east)] = Square.at(lat, 20).boxes()

    assert 10_400 < distances_m(south, west, north, west) < 10_500
    assert 10_400 < distances_m(lat, west, lat, east) < 10_600


def asked_for(tags, filters):
    """What Overpass would do with the query's statements."""
    for key, pattern, further in filters:
        if key in tags and re.search(pattern, tags[key], re.IGNORECASE):
            notable = {"wikidata", "wikipedia", "heritage"} & tags.keys()
            if "wikidata" not in further or notable:
                return True
    return False


@pytest.mark.parametrize("town", ["helsinki", "monaco"])
def test_query_asks_for_all_that_the_importer_takes_and_little_else(shared_places, town):
    query = query_for([(1, 2, 3, 4)], [(1, 2, 3, 4)])
    filters = re.findall(r'^nwr\["(\w+)"(?:~"(.+?)",i)?\](.*)\(1', query, re.MULTILINE)
    named = [one.tags for one in PbfFile(shared_places / f"{town}.osm.pbf").elements() if "name" in one.tags]
    wanted = [tags for tags in named if isinstance(judge(tags), Verdict) or landmark_type(tags, None)]

    assert len(wanted) > 500
    assert [tags for tags in wanted if not asked_for(tags, filters)] == []
    assert sum(asked_for(tags, filters) for tags in named) < 1.05 * len(wanted)
