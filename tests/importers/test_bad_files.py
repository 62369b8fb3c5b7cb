import bz2
import gzip

import osmium
import pytest
from django.core.management import CommandError

from recommender.catalogue.models import Landmark
from tests.importers.maps import CAFE, HALL, document, node, snapshot, tags_xml

XML = document(*(node(number, HALL, number * 100) for number in range(1, 50))).encode()
BROKEN = {
    "cut.osm": (XML[:-40], "cut short"),
    "cut.osm.gz": (gzip.compress(XML)[:-9], "cut short"),
    "cut.osm.bz2": (bz2.compress(XML)[:-9], "cut short"),
    "garbled.osm.gz": (gzip.compress(XML)[:20] + b"?" * 200, "damaged"),
    "garbled.osm.bz2": (b"BZh9" + b"?" * 200, "damaged"),
    "empty.osm.pbf": (b"", "empty"),
    "table.osm.pbf": (b"name,lat,lon\n", "not an OpenStreetMap file"),
    "page.osm": (b"<html><body>Too many requests</body></html>", "begins with <html>"),
    "north.osm": (
        document(f'<node id="7" lat="95" lon="2">{tags_xml(CAFE)}</node>').encode(),
        "7 is off the globe",
    ),
    "nan.osm": (document('<node id="7" lat="nan" lon="2"/>').encode(), "7 is off the globe"),
    "comma.osm": (document('<node id="7" lat="60,1" lon="2"/>').encode(), "line 3 .*60,1"),
    "anonymous.osm": (document('<node lat="60" lon="2"/>').encode(), "line 3 lacks 'id'"),
    "timeout.osm": (document("<remark>runtime error: Query timed out</remark>").encode(), "timed out"),
    "entities.osm": (b'<!DOCTYPE osm [<!ENTITY a "aa">]><osm>&a;</osm>', "entities"),
}


@pytest.fixture
def refused(osm_file, run_import):
    """Import a sound file and then another, and expect a message and no change."""

    def check(path, message):
        sound, before = osm_file(node(1, CAFE), node(2, {"place": "town", "name": "Alby"})), snapshot()
        with pytest.raises(CommandError, match=message) as error:
            run_import(sound, path)
        assert str(path) in str(error.value)
        assert snapshot() == before
        assert not Landmark.objects.exists()

    return check


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_with_its_fault(refused, tmp_path, name):
    content, message = BROKEN[name]
    (tmp_path / name).write_bytes(content)

    refused(tmp_path / name, message)


def write_pbf(path, opl):
    with osmium.SimpleWriter(str(path)) as writer:
        osmium.apply(osmium.io.FileBuffer(opl.encode(), "opl"), writer)
    return path


def test_a_pbf_cut_anywhere_within_a_block_is_refused(refused, tmp_path):
    whole = write_pbf(
        tmp_path / "whole.osm.pbf", "n1 Tamenity=cafe,name=A x1 y1\nw2 Tname=B Nn1\n"
    ).read_bytes()
    blocks = [index - 6 for index in range(len(whole)) if whole.startswith(b"OSMData", index)]

    # The format has no end mark, so a cut between two blocks leaves a sound file.
    for length in {*range(16, len(whole), 3)} - {start + byte for start in blocks for byte in range(4)}:
        (tmp_path / "cut.osm.pbf").write_bytes(whole[:length])
        refused(tmp_path / "cut.osm.pbf", "cut short")


def test_a_pbf_position_off_the_globe_is_refused(refused, tmp_path):
    with osmium.SimpleWriter(str(tmp_path / "north.osm.pbf")) as writer:
        writer.add_node(osmium.osm.mutable.Node(id=7, location=(2, 95), tags=CAFE))

    refused(tmp_path / "north.osm.pbf", "7 is off the globe")


def test_what_is_not_a_file_is_refused(refused, tmp_path):
    refused(tmp_path / "absent.osm", "no such file")
    refused(tmp_path, "a directory")


def test_a_url_is_not_fetched(refused, osm_file):
    refused(osm_file(node(5, HALL)).as_uri(), "Download the file first")
