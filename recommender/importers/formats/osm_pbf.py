"""OpenStreetMap's binary format.

Fetching tags from libosmium one by one costs more than the rest of an import. So it filters the file and
writes what is left as OPL, a line of text for each object, which Python splits several times faster.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import osmium
from osmium.osm import NODE, RELATION, WAY, osm_entity_bits

from recommender.importers.formats.osm_elements import WANTED_KEYS, Element, off_the_globe
from recommender.importers.formats.osm_kinds import Tags
from recommender.importers.formats.records import BadInput, Point

_MEMBER = re.compile(r"[M,]([nw])(-?\d+)@")


@lru_cache(maxsize=4096)
def _character(code: str) -> str:
    return chr(int(code, 16))


def _unescape(text: str) -> str:
    if "%" not in (spaced := text.replace("%20%", " ")):
        return spaced
    pieces = text.split("%")
    pieces[1::2] = map(_character, pieces[1::2])
    return "".join(pieces)


def _tags(field: str) -> Tags:
    # A NUL can be in no tag, so it still parts keys from values once commas are unescaped.
    items = iter(_unescape(field[1:].replace("=", "\0").replace(",", "\0")).split("\0"))
    return dict(zip(items, items, strict=False))


def _node_ids(field: str) -> list[int]:
    return [int(node) for node in field[2:].split(",n") if node.strip()]


class PbfFile:
    def __init__(self, path: Path) -> None:
        # Absolute, because libosmium hands a name that begins like a URL to curl.
        self._file = osmium.io.File(str(path.absolute()), "pbf")
        self._positions = osmium.index.create_map("flex_mem")

    def _lines(self, entities: osm_entity_bits, *handlers: Any) -> Iterator[list[str]]:
        with TemporaryDirectory(prefix="ontour-") as folder:
            lines = Path(folder, "objects")
            with (
                osmium.io.Reader(self._file, entities) as reader,
                osmium.SimpleWriter(osmium.io.File(str(lines), "opl,add_metadata=version")) as writer,
            ):
                if reader.header().has_multiple_object_versions:
                    raise BadInput("it holds the map's history; use an extract of the current map")
                osmium.apply(reader, *handlers, writer)
            with lines.open(encoding="utf-8", newline="\n") as opened:
                for line in opened:
                    yield line.split(" ")

    def elements(self) -> Iterator[Element]:
        wanted = osmium.filter.KeyFilter(*WANTED_KEYS)
        index = osmium.NodeLocationsForWays(self._positions)
        index.ignore_errors()
        for name, _, state, tags, lon, lat in self._lines(NODE, index, wanted):
            deleted = state == "dD"
            point = None if lon == "x" else (float(lat[1:]), float(lon[1:]))
            if not deleted and (point is None or abs(point[0]) > 90 or abs(point[1]) > 180):
                raise off_the_globe(name[1:])
            yield Element("node", int(name[1:]), _tags(tags), point, (), (), deleted)
        # The index of an unsorted file sorts itself only when it meets a way.
        osmium.apply(osmium.io.FileBuffer(b"w1 Nn1\n", "opl"), index)
        for name, _, state, tags, nodes in self._lines(WAY, wanted):
            yield Element("way", int(name[1:]), _tags(tags), None, _node_ids(nodes), (), state == "dD")
        for name, _, state, tags, members in self._lines(RELATION, wanted):
            found = _MEMBER.findall(members)
            points, ways = ([int(member) for of, member in found if of == letter] for letter in "nw")
            yield Element("relation", int(name[1:]), _tags(tags), None, points, ways, state == "dD")

    @cached_property
    def _new_nodes(self) -> dict[int, Point]:
        """Those with negative ids, which libosmium's index leaves out."""
        return {
            int(name[1:]): (float(lat[1:]), float(lon[1:]))
            for name, *_, lon, lat in self._lines(NODE)
            if name[1] == "-" and lon != "x"
        }

    def locate(self, nodes: Sequence[int]) -> list[Point]:
        points = []
        for node in nodes:
            try:
                if node < 0:
                    points.append(self._new_nodes[node])
                else:
                    location = self._positions.get(node)
                    points.append((location.lat, location.lon))
            except KeyError:
                continue
            except osmium.InvalidLocationError:
                raise off_the_globe(node) from None
        return points

    def nodes_of(self, ways: set[int]) -> dict[int, Sequence[int]]:
        only = [osmium.filter.IdFilter(ways)] if min(ways) > 0 else []
        return {
            int(name[1:]): _node_ids(nodes)
            for name, *_, nodes in self._lines(WAY, *only)
            if int(name[1:]) in ways
        }
