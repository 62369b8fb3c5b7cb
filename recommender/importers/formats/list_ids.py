"""The ids of rows: list/SCOPE/ID, where the scope keeps one list's “1” from another's."""

import re
from hashlib import blake2b

from recommender.catalogue.spelling import line

PREFIX = "list/"
# The scope of a file that is still being read.
UNSETTLED = "?"
ID_LENGTH = 200
# Begins the id that is made up for a row that has none.
MADE_UP = "~"
_AS_FLOAT = re.compile(r"\d+[.,]0")


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


def prefix(scope: str) -> str:
    return f"{PREFIX}{scope}/"


def given(cell: str) -> str:
    """Programs write 7.0 for 7 in a column with gaps."""
    if cell.isalnum():
        return cell
    return cell[:-2] if _AS_FLOAT.fullmatch(cell) else line(cell)


def made_up(key: str, lat: float, lon: float) -> str:
    return MADE_UP + digest(f"{key} {lat:.5f} {lon:.5f}")


def is_own(row_id: str) -> bool:
    return not row_id.startswith(MADE_UP)


def is_row(source_id: str) -> bool:
    return source_id.startswith(PREFIX)


def scope_of(source_id: str) -> str:
    """Empty for what is not a row."""
    return source_id.split("/", 2)[1] if is_row(source_id) else ""


def own_id(source_id: str) -> str:
    """The id that a row came with; empty for other rows, and for what is not a row."""
    own = source_id.split("/", 2)[2] if source_id.startswith(PREFIX) else ""
    return "" if own.startswith(MADE_UP) else own


def next_edition(scope: str, mark: str) -> str:
    """The scope of a list whose rows have been numbered afresh."""
    return f"{scope.partition('.')[0]}.{mark}"


def is_renumbered(source_id: str) -> bool:
    return "." in scope_of(source_id)


def distinct(one: str, other: str) -> bool:
    """Whether two rows say by their ids that they are two places."""
    if not (own_id(one) and own_id(other)) or own_id(one) == own_id(other):
        return False
    scopes = scope_of(one), scope_of(other)
    return scopes[0] == scopes[1] or scopes[0].partition(".")[0] != scopes[1].partition(".")[0]
