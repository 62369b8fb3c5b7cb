"""What every reader hands to the loader."""

import re
from enum import StrEnum
from typing import Any, NamedTuple

Point = tuple[float, float]

# A message names a command's options in brackets, or begins with the one at fault.
_OPTIONS = re.compile(r" \(--(?:[^()]|\([^()]*\))*\)|^--[a-z-]+ ")


class BadInput(Exception):
    """A file or an option that cannot be used. The message is for the operator."""


class BadValue(ValueError):
    """A cell that cannot be read. The message is the cause, with no line and no full stop."""


class Problem(NamedTuple):
    """What is wrong with one row of a file."""

    file: str
    line: int
    cause: str
    # False where the row was loaded all the same, with one value unknown.
    skipped: bool = True
    # What `line` counts: JSON has features instead.
    unit: str = "line"

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.line}: {self.cause}"


def without_options(message: str) -> str:
    """A message for the admin, where a form does the work of a command's options."""
    return _OPTIONS.sub("", message)


def quoted(cell: str) -> str:
    """A cell for a message: short, on one line, and with nothing that a terminal would obey."""
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:60])
    return f"“{shown}{'…' * (len(cell) > 60)}”"


class Record(NamedTuple):
    """A place as one source describes it, cleaned. Fields are named as on `Place`, and hold only JSON."""

    source_id: str
    name: str
    names: dict[str, str]
    lat: float
    lon: float
    kinds: list[str]
    features: dict[str, Any]
    lacks: dict[str, list[str]]
    hours: str
    address: str
    phone: str
    website: str
    prominence: float
    # What tells it from a namesake next door: "branch", "level", "wikidata", and "reach_m" from an outline's
    # centre to its edge. "cut" marks an outline that the file holds only part of, and "guessed" a row whose
    # kind nobody gave. If such a row's price is an amount, "bands" has its band for each kind.
    footprint: dict[str, Any]
    source: str = ""


class Signpost(NamedTuple):
    """A name for a position. `type` names a member of `Landmark.Type`."""

    source_id: str
    name: str
    names: dict[str, str]
    lat: float
    lon: float
    type: str


class Reason(StrEnum):
    UNNAMED = "no name"
    CLOSED = "closed or disused"
    UNOPENED = "not open yet"
    PRIVATE = "private"
    ROUTE = "a route, not a place"
    UNPLACED = "no position"
    DELETED = "marked as deleted"
    REPEATED = "listed again"
    NO_PLACE = "not a place to visit"
    BAD_ROW = "bad row"
    OTHER_KIND = "another kind"


class Skipped(NamedTuple):
    source_id: str
    reason: Reason


class BadRow(NamedTuple):
    problem: Problem
    # So that a fault in a row does not retire its place.
    source_id: str
    headings: list[str]
    cells: list[str]


Entry = Record | Signpost | Skipped | BadRow
