"""The towns and streets that a list's rows name, so that a traveller can type them where no map is loaded."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from recommender.catalogue.names import name_key
from recommender.importers.formats import positions, text
from recommender.importers.formats.records import Point, Signpost
from recommender.importers.formats.shapes import metres_between

# Enough for a town. A list of a whole country comes with a map.
MOST_ROWS = 2000
MOST_TOWNS = 200
# Nearer than this, a rarer name is a district or another spelling.
TOWN_SPACING_M = 5000
# How the id of such a signpost begins.
LISTED_TOWN = "town/"
_NUMBER = r"\d{1,5}[a-zA-Z]?(?:[-/]\d{1,5}[a-zA-Z]?)?"
_WORDS = r"[^\W\d_][^\d,]{2,60}?"
# Only a house number shows that words are a street, and not “behind the church”.
_STREET = re.compile(rf"(?:{_NUMBER},? ({_WORDS})|({_WORDS}),? {_NUMBER}) ?(?:,|$)")


def _titled(name: str) -> str:
    name = text.line(name, text.NAME_LENGTH)
    return name.title() if name.isupper() or name.islower() else name


class Signposts:
    def __init__(self) -> None:
        self._rows = 0
        self._streets: list[Signpost] = []
        self._towns: dict[str, list[tuple[str, Point]]] = defaultdict(list)

    def add(self, row: Mapping[str, str], lat: float, lon: float) -> None:
        """row: its filled cells by field."""
        self._rows += 1
        if self._rows > MOST_ROWS:
            return
        if key := name_key(town := row.get("town", "").lstrip("0123456789 ")):
            self._towns[key].append((town, (lat, lon)))
        address = f"{row.get('address', '')} {row.get('house_number', '')}"[: text.ADDRESS_LENGTH]
        if street := _STREET.match(address.replace("\n", ",").strip()):
            self._streets.append(
                Signpost(f"{lat},{lon}", _titled(street[1] or street[2]), {}, lat, lon, "STREET")
            )

    def __iter__(self) -> Iterator[Signpost]:
        yield from self._streets
        taken: list[Point] = []
        for rows in sorted(self._towns.values(), key=len, reverse=True)[:MOST_TOWNS]:
            (name, first), points = rows[0], [point for _, point in rows]
            centre = positions.middle(points) or first
            if all(metres_between(*centre, *other) > TOWN_SPACING_M for other in taken):
                taken.append(centre)
                yield Signpost(f"{LISTED_TOWN}{centre}", _titled(name), {}, *centre, "TOWN")
