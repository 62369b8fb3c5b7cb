"""What the readers of OpenStreetMap's two file formats have in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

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
