"""OpenStreetMap's XML, as servers, editors and Overpass write it.

libosmium cannot see an editor's action="delete" or Overpass's error remark, and refuses Overpass's centres,
so this reads with expat.
"""

from array import array
from collections.abc import Iterator
from io import BufferedIOBase
from xml.parsers import expat

from recommender.importers.formats.osm_elements import WANTED_KEYS, Element, HeldMap, check_remark, point_of
from recommender.importers.formats.osm_kinds import Tags
from recommender.importers.formats.records import BadInput, Point

_OBJECTS = ("node", "way", "relation")


class XmlFile(HeldMap):
    def __init__(self, stream: BufferedIOBase) -> None:
        super().__init__()
        self._stream = stream
        self._found: dict[str, list[Element]] = {name: [] for name in _OBJECTS}
        self._remark: list[str] = []
        self._begin({})
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start_root
        self._parser.EndElementHandler = self._end
        self._parser.EntityDeclHandler = self._refuse_entity

    def _refuse_entity(self, *_declaration: object) -> None:
        raise BadInput("it declares XML entities, which no OpenStreetMap file does")

    def _start_root(self, name: str, _attributes: dict[str, str]) -> None:
        if name != "osm":
            raise BadInput(f"it is XML that begins with <{name}>, not OpenStreetMap's <osm>")
        self._parser.StartElementHandler = self._start

    def _begin(self, attributes: dict[str, str]) -> None:
        self._attributes = attributes
        self._tags: Tags = {}
        self._members: dict[str, list[int]] = {"node": [], "way": [], "relation": []}
        self._centre: Point | None = None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == "tag":
            self._tags[attributes["k"]] = attributes.get("v", "")
        elif name in _OBJECTS:
            self._begin(attributes)
        elif name == "nd" and "ref" in attributes:
            self._members["node"].append(int(attributes["ref"]))
            if "lat" in attributes:
                self.keep(attributes["ref"], attributes)
        elif name == "member":
            self._members[attributes["type"]].append(int(attributes["ref"]))
        elif name == "center":
            self._centre = point_of(attributes, f"at the centre of {self._attributes['id']}")
        elif name == "bounds" and self._attributes:
            middle = {
                axis: str((float(attributes[f"min{axis}"]) + float(attributes[f"max{axis}"])) / 2)
                for axis in ("lat", "lon")
            }
            self._start("center", middle)
        elif name == "remark":
            self._parser.CharacterDataHandler = self._remark.append

    def _end(self, name: str) -> None:
        if name in _OBJECTS:
            attributes, point, members = self._attributes, self._centre, self._members
            number = int(attributes["id"])
            deleted = attributes.get("action") == "delete" or attributes.get("visible") == "false"
            if name == "node" and not deleted and ("lat" in attributes or "lon" in attributes):
                point = self.keep(attributes["id"], attributes)
            elif name == "way" and not deleted and members["node"]:
                self.ways[number] = array("q", members["node"])
            if not WANTED_KEYS.isdisjoint(self._tags):
                element = Element(name, number, self._tags, point, members["node"], members["way"], deleted)
                self._found[name].append(element)
            self._attributes = {}
        elif name == "remark":
            self._parser.CharacterDataHandler = None
            check_remark("".join(self._remark))

    def _parse(self, chunk: bytes) -> None:
        try:
            self._parser.Parse(chunk, not chunk)
        except expat.ExpatError as error:
            raise BadInput(f"its XML is {'broken' if chunk else 'cut short'} ({error})") from error
        except KeyError as error:
            raise BadInput(f"line {self._parser.CurrentLineNumber} lacks {error}") from error
        except (ValueError, OverflowError, LookupError) as error:
            raise BadInput(f"line {self._parser.CurrentLineNumber} cannot be read ({error})") from error

    def elements(self) -> Iterator[Element]:
        while chunk := self._stream.read(1 << 16):
            self._parse(chunk)
            yield from self._found["node"]
            self._found["node"].clear()
        self._parse(b"")
        for name in _OBJECTS:
            yield from self._found.pop(name)
