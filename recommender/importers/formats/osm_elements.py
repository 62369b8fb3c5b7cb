"""What the readers of OpenStreetMap's file formats have in common."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from recommender.importers.formats import osm_kinds
from recommender.importers.formats.records import BadInput, Point

# An object with none of these keys is neither a place nor a landmark.
WANTED_KEYS = frozenset({"name", "name:en", "amenity", "shop", "tourism", "historic", *osm_kinds.FORMER_KEYS})


class Element(NamedTuple):
    type: str
    id: int
    tags: osm_kinds.Tags
    # A node's position, or the centre that Overpass gives to a way or a relation.
    point: Point | None = None
    nodes: Sequence[int] = ()
    ways: Sequence[int] = ()
    deleted: bool = False


class MapFile(Protocol):
    def elements(self) -> Iterator[Element]:
        """The objects that have a wanted key: nodes, then ways, then relations, whatever the file's order."""

    def locate(self, nodes: Sequence[int]) -> list[Point]:
        """The positions of those of the nodes that the file holds. Works from the first way onwards."""

    def nodes_of(self, ways: set[int]) -> dict[int, Sequence[int]]:
        """The nodes of those of the ways that the file holds. Works after the last element."""


def off_the_globe(node: object) -> BadInput:
    return BadInput(f"node {node} is off the globe: latitude must be within ±90 and longitude within ±180")


def point_of(position: Mapping[str, Any], owner: object) -> Point:
    lat, lon = float(position["lat"]), float(position["lon"])
    if not (abs(lat) <= 90 and abs(lon) <= 180):
        raise off_the_globe(owner)
    return round(lat, 7), round(lon, 7)


def check_remark(remark: str) -> None:
    """Overpass answers 200 even when it gives up, and says so after what it had found by then."""
    if "error" in remark.lower():
        raise BadInput(f"the server that wrote it did not finish: {remark.strip().rstrip('.')[:300]}")


class HeldMap:
    """The nodes and ways of a text file, kept for the outlines that refer to them."""

    def __init__(self) -> None:
        self._node_ids, self._coordinates = array("q"), array("d")
        self.ways: dict[int, Sequence[int]] = {}

    def keep(self, node: str | int, position: Mapping[str, Any]) -> Point:
        point = point_of(position, node)
        self._node_ids.append(int(node))
        self._coordinates.extend(point)
        return point

    @cached_property
    def _index(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        ids, first = np.unique(np.asarray(self._node_ids, np.int64), return_index=True)
        return ids, np.asarray(self._coordinates, np.float64).reshape(-1, 2)[first]

    def locate(self, nodes: Sequence[int]) -> list[Point]:
        ids, points = self._index
        if not len(ids):
            return []
        wanted = np.asarray(nodes, np.int64)
        rows = np.minimum(ids.searchsorted(wanted), len(ids) - 1)
        return [(lat, lon) for lat, lon in points[rows[ids[rows] == wanted]].tolist()]

    def nodes_of(self, ways: set[int]) -> dict[int, Sequence[int]]:
        return {way: self.ways[way] for way in ways & self.ways.keys()}
