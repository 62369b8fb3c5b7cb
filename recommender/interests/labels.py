"""From what travellers did, in the feed and with places, to one label for each thing.

Labels are derived on every fit and never stored, so undoing a signal, a choice or a rating needs nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from recommender.engine.initialisation import WORST_ACCEPTABLE
from recommender.interests.models import Signal
from recommender.plans.models import BagItem, Note

MOST_LABELS = 300


class Cause(StrEnum):
    MORE = "more"
    LESS = "less"
    SAVED = "saved"
    OPENED = "opened"
    PASSED = "passed"
    CHOSEN = "chosen"
    BAGGED = "bagged"
    RATED_WELL = "rated_well"
    RATED_BADLY = "rated_badly"
    RATED_FAIRLY = "rated_fairly"


class Rule(NamedTuple):
    # Its sign is the label, and its size how much the label costs to get wrong.
    strength: float
    # Of two things done with one item or place, the higher rank decides, and within a rank the newer.
    rank: int


HINT, IMPLICIT, EXPLICIT = range(3)
RULES: dict[str, Rule] = {
    Cause.MORE: Rule(1, EXPLICIT),
    Cause.LESS: Rule(-1, EXPLICIT),
    Cause.SAVED: Rule(1, EXPLICIT),
    Cause.OPENED: Rule(0.5, IMPLICIT),
    Cause.PASSED: Rule(-0.15, HINT),
    Cause.CHOSEN: Rule(0.5, IMPLICIT),
    Cause.BAGGED: Rule(0.5, IMPLICIT),
    Cause.RATED_WELL: Rule(1, EXPLICIT),
    Cause.RATED_BADLY: Rule(-1, EXPLICIT),
    # It takes back the like that choosing the place implied.
    Cause.RATED_FAIRLY: Rule(0, EXPLICIT),
}


class Label(NamedTuple):
    # An item's id, or the negative of a place's.
    thing: int
    cause: str
    at: datetime
    # The trip whose bag it is in.
    trip: int | None = None

    @property
    def strength(self) -> float:
        return RULES[self.cause].strength


# A lookup on travellers' ids and its value: ("in", [3, 5]) or ("range", (1, 1000)).
Among = tuple[str, Any]


def labels_of(among: Among) -> dict[int, list[Label]]:
    """By traveller, for those who have done anything."""
    done = defaultdict(list)
    for traveller, label in _deeds(*among):
        done[traveller].append(label)
    return {traveller: settle(deeds) for traveller, deeds in done.items()}


def settle(deeds: Iterable[Label]) -> list[Label]:
    """The deed that decides each thing; of a long history, the most explicit and then the newest."""
    deciding: dict[int, Label] = {}
    for deed in sorted(deeds, key=lambda deed: (RULES[deed.cause].rank, deed.at, deed.thing), reverse=True):
        deciding.setdefault(deed.thing, deed)
    return [label for label in deciding.values() if label.strength][:MOST_LABELS]


def _deeds(lookup: str, value: Any) -> Iterator[tuple[int, Label]]:
    own, on_trips = {f"traveller__id__{lookup}": value}, {f"trip__traveller__id__{lookup}": value}
    for traveller, item, kind, at in Signal.objects.filter(**own).values_list(
        "traveller", "item", "kind", "at"
    ):
        yield traveller, Label(item, kind, at)
    notes = Note.objects.filter(**own).values_list("traveller", "place", "rating", "visit_at")
    for traveller, place, rating, at in notes:
        yield traveller, Label(-place, _rated(rating) or Cause.CHOSEN, at)
    bags = BagItem.objects.filter(**on_trips).values_list(
        "trip__traveller", "place", "rating", "created_at", "trip"
    )
    for traveller, place, rating, at, trip in bags:
        yield traveller, Label(-place, _rated(rating) or Cause.BAGGED, at, trip)


def _rated(rating: int | None) -> Cause | None:
    if rating is None:
        return None
    if rating == WORST_ACCEPTABLE:
        return Cause.RATED_FAIRLY
    return Cause.RATED_WELL if rating > WORST_ACCEPTABLE else Cause.RATED_BADLY
