"""Looking records and places up by name and position, without comparing every pair."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from operator import itemgetter
from typing import Generic, TypeVar

from recommender.catalogue.geography import METRES_PER_DEGREE
from recommender.importers import merging
from recommender.importers.formats import list_ids

Item = TypeVar("Item")
_LAT = itemgetter(0)


class Namesakes(Generic[Item]):
    """Under each key in order of latitude, so that a chain's far branches cost nothing."""

    def __init__(self) -> None:
        self._shelves: dict[str, list[tuple[float, Item]]] = {}
        self._widest_m: dict[str, float] = {}

    def add(self, keys: Iterable[str], lat: float, radius_m: float, item: Item) -> None:
        for key in keys:
            if key in self._shelves:
                insort(self._shelves[key], (lat, item), key=_LAT)
                self._widest_m[key] = max(self._widest_m[key], radius_m)
            else:
                self._shelves[key], self._widest_m[key] = [(lat, item)], radius_m

    def near(self, keys: Iterable[str], lat: float, radius_m: float) -> list[Item]:
        found = []
        for key in keys:
            if shelf := self._shelves.get(key):
                reach = (radius_m + self._widest_m[key] + 1) / METRES_PER_DEGREE
                south, north = (
                    bisect_left(shelf, lat - reach, key=_LAT),
                    bisect_right(shelf, lat + reach, key=_LAT),
                )
                found += [item for _, item in shelf[south:north]]
        return found


def filed_under(source_id: str, aliases: list[str]) -> list[str]:
    """Rows with ids are kept apart from the rest, since other such rows never need to find them."""
    own = list_ids.own_id(source_id)
    return [f"#{aliases[0]}", f"#{aliases[0]} {own}"] if own else aliases


def sought_under(source_id: str, aliases: list[str]) -> list[str]:
    if not list_ids.is_row(source_id):
        return aliases
    own = list_ids.own_id(source_id)
    return [
        aliases[0],
        f"#{aliases[0]} {own}" if own and not list_ids.is_renumbered(source_id) else f"#{aliases[0]}",
    ]


def loosely(source_id: str, names: Iterable[str], *, sought: bool) -> list[str]:
    """The keys by which rows and objects on the map find each other, but not their own sort."""
    side = "row" if list_ids.is_row(source_id) != sought else "object"
    return [f"{side}:{alias}" for alias in merging.loose_aliases(source_id, names)]
