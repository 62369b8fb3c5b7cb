"""What the readers of events hand to the loader."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from recommender.catalogue.events.repeats import Run
from recommender.catalogue.hours.vocabulary import fold
from recommender.importers.formats.prices import Prices
from recommender.importers.formats.records import BadInput, Point

MOST_BYTES = 128 * 1024**2
MOST_EVENTS = 200_000
_OFF = r"(?:(?:event)?cancel+ed|abgesagt|fallt aus|entfallt|cancelad[oa]|an+ul+(?:ee?|at[oa]|ad[oa])|中止)"
_MARKED_OFF = re.compile(rf"\W{{0,3}}{_OFF} ?(?:[:!*)\]】]|[-–] )|.*(?:[(\[]|[-–] ){_OFF}\W{{0,3}}$")


class Cause(StrEnum):
    UNNAMED = "no name"
    UNPLACED = "no position"
    BAD_POSITION = "bad position"
    BAD_DATES = "bad dates"
    BAD_ROW = "bad row"
    CANCELLED = "cancelled"
    PRIVATE = "private"
    REPEATED = "id used again"


class Announced(NamedTuple):
    """An event as one file describes it. Texts are plain."""

    line: int
    # Blank if the file gives none.
    uid: str
    name: str
    runs: Sequence[Run]
    point: Point | None = None
    venue: str = ""
    address: str = ""
    description: str = ""
    website: str = ""
    phone: str = ""
    topics: Sequence[str] = ()
    price: str = ""
    free: bool | None = None
    # Tells apart one date of a series that has a name or a venue of its own.
    instance: str = ""


class Rejected(NamedTuple):
    line: int
    uid: str
    cause: Cause
    detail: str
    instance: str = ""


@dataclass
class Programme:
    """One file. Each of its rows or VEVENTs is announced, rejected, or folded into another."""

    # A calendar's ids are meant to be unique in the world, a table's only in the table.
    is_calendar: bool
    # A table's, by field.
    headings: Mapping[str, str] = field(default_factory=dict)
    announced: list[Announced] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    folded: int = 0
    prices: Prices = field(default_factory=lambda: Prices("", []))
    # By line, a value that was left unknown.
    doubts: list[tuple[int, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def says_cancelled(status: str, name: str) -> bool:
    """Outlook, and many an office, put the word in the name: “Canceled: Jazz night”."""
    return bool((status and re.fullmatch(_OFF, fold(status))) or _MARKED_OFF.match(fold(name)))


def check_count(count: int) -> None:
    if count > MOST_EVENTS:
        raise BadInput(f"it has more than {MOST_EVENTS:,} events")
