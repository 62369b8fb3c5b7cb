"""The JSON that Overpass and OpenStreetMap's own servers answer with."""

from array import array
from collections.abc import Iterator
from typing import Any

from recommender.importers.formats.json_files import JsonFile
from recommender.importers.formats.osm_elements import WANTED_KEYS, Element, HeldMap, check_remark, point_of
from recommender.importers.formats.records import BadInput, Point


class OverpassFile(HeldMap):
    def __init__(self, document: JsonFile) -> None:
        super().__init__()
        check_remark(str(document.head.get("remark") or ""))
        self._document = document

    def _point(self, item: dict[str, Any]) -> Point | None:
        if "lat" in item:
            return self.keep(item["id"], item)
        if "center" in item:
            return point_of(item["center"], f"at the centre of {item['id']}")
        if box := item.get("bounds"):
            middle = {axis: (box[f"min{axis}"] + box[f"max{axis}"]) / 2 for axis in ("lat", "lon")}
            return point_of(middle, f"at the centre of {item['id']}")
        return None

    def _element(self, item: dict[str, Any]) -> Element:
        number, nodes, ways = int(item["id"]), array("q", item.get("nodes", ())), []
        if nodes:
            self.ways[number] = nodes
        for node, corner in zip(nodes, item.get("geometry") or (), strict=False):
            if corner:
                self.keep(node, corner)
        for member in item.get("members", ()):
            if member["type"] == "way":
                ways.append(int(member["ref"]))
            elif member["type"] == "node":
                nodes.append(member["ref"])
        tags = {key: str(value) for key, value in item.get("tags", {}).items()}
        return Element(item["type"], number, tags, self._point(item), nodes, ways)

    def elements(self) -> Iterator[Element]:
        later: dict[str, list[Element]] = {"way": [], "relation": []}
        for count, item in enumerate(self._document.items("elements.item"), 1):
            try:
                if item["type"] not in ("node", *later):
                    continue
                element = self._element(item)
            except KeyError as error:
                raise BadInput(f"element {count} lacks {error}") from error
            except (AttributeError, TypeError, ValueError, OverflowError) as error:
                raise BadInput(f"element {count} cannot be read ({error})") from error
            if WANTED_KEYS.isdisjoint(element.tags):
                continue
            if element.type == "node":
                yield element
            else:
                later[element.type].append(element)
        yield from later["way"] + later["relation"]
