"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5 and 1'234.5."""

import re
import unicodedata
from collections.abc import Iterable

from recommender.importers.formats.records import BadValue, quoted

NUMBER = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<!\w)[.,]\d+", re.ASCII)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3}(?=\1))*[.,]\d{3}")
_WITH_UNIT = re.compile(
    rf"([-+]?)[^\w.,-]{{0,3}}({NUMBER.pattern})([eE][-+]?\d{{1,2}})?(?: ?/ ?(?:5|10|100))?(\D*)"
)
_MULTIPLES = re.compile(r"\s*(?:[kKM]|mio|mill\w*|thousand|万|千)\.?")
_LARGEST = 1e15


def plain(cell: str) -> str:
    """With ASCII's digits, spaces and minus."""
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")


def _mark(digits: str) -> str:
    """The decimal mark that a number proves, if any."""
    marks = re.findall("[.,]", digits)
    if not marks or _EITHER.fullmatch(digits):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else {".": ",", ",": "."}[marks[-1]]


def decimal_mark(cells: Iterable[str]) -> str:
    """The decimal mark of a column, or nothing if its cells show none or both."""
    marks = {_mark(digits) for cell in cells for digits in NUMBER.findall(plain(cell))} - {""}
    return marks.pop() if len(marks) == 1 else ""


def value_of(digits: str, mark: str = "") -> float:
    """The value of a match of NUMBER. With no decimal mark to go by, 1,234 and 1.234 are thousands."""
    mark = _mark(digits) or mark
    whole, _, fraction = re.sub("[ '’]", "", digits).partition(mark or "#")
    if not ((whole or "0").isdigit() or _GROUPED.fullmatch(whole)) or not (fraction or "0").isdigit():
        raise BadValue(f"{quoted(digits)} is not a number")
    return float(f"0{re.sub('[.,]', '', whole)}.{fraction}")


def number(cell: str, mark: str = "", *, whole: bool = False) -> float:
    """The one number in a cell, which may have a unit. mark: the column's `decimal_mark`."""
    match = _WITH_UNIT.fullmatch(plain(cell))
    if not match or _MULTIPLES.fullmatch(match[4]):
        raise BadValue(f"{quoted(cell)} is not a number")
    sign, digits, exponent, _unit = match.groups()
    if not (mark or whole) and _EITHER.fullmatch(digits):
        if "," in digits:
            raise BadValue(f"{quoted(cell)} may have a decimal comma or a thousands comma; write it without")
        mark = "."
    value = float(f"{sign}1{exponent or ''}") * value_of(digits, "." if exponent and not mark else mark)
    if abs(value) >= _LARGEST or (whole and not value.is_integer()):
        raise BadValue(f"{quoted(cell)} is {'too large' if abs(value) >= _LARGEST else 'not a whole number'}")
    return int(value) if whole else value
