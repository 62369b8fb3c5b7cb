"""Finding a table's columns by their usual names, or as the operator says."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

from anyascii import anyascii

from recommender.importers.formats import text
from recommender.importers.formats.records import BadInput, quoted
from spreadsheets import Grid, column_key, read_grid
from spreadsheets.limits import NoHeader

# What people and programs write for “not known”, in lower case.
MISSING = frozenset(
    {"", "?", "??", "-", "--", "–", "—", ".", "n/a", "na", "n.a.", "#n/a", "null", "nan", "unknown", "\\n"}
    | {"k.a.", "n/d", "n.d.", "s/d", "tbd", "tba", "<null>", "不明"}
)
_REMARK = re.compile(r"(?<=.)[(\[].*")
_MOST_NAMED = 40


def squash(heading: str) -> str:
    """What the spellings of a heading share: “Opening-Hours (local)” and openingHours give openinghours."""
    key = _REMARK.sub("", column_key(heading[:200]))
    joined = "".join(filter(str.isalnum, anyascii(key).lower() if text.is_latin(key) else key))
    return joined or key


def parse_choices(options: Iterable[str], fields: Iterable[str]) -> dict[str, str]:
    """From options like 'name=Titel' to the heading for each field. An empty heading leaves it unread."""
    known, chosen = list(fields), {}
    for option in options:
        field, equals, heading = (part.strip() for part in option.partition("="))
        if field.lower() not in known and heading.lower() in known:
            field, heading = heading, field
        if not equals or field.lower() not in known:
            raise BadInput(
                f"--column {option}: write FIELD=HEADING, where FIELD is one of {', '.join(known)}."
            )
        chosen[field.lower()] = heading
    return chosen


def index_of(heading: str, headings: Sequence[str]) -> int | None:
    """The column with this heading, spelt as nearly as possible."""
    for spelling in (str.strip, column_key, squash):
        if (wanted := spelling(heading)) in (spelt := list(map(spelling, headings))):
            return spelt.index(wanted)
    return None


def listing(headings: Sequence[str]) -> str:
    return ", ".join(map(quoted, headings[:_MOST_NAMED])) + " and more" * (len(headings) > _MOST_NAMED)


def notes_on_columns(headings: Sequence[str], found: Mapping[str, int], unused: Sequence[str]) -> list[str]:
    read = (
        f"{field} from {quoted(headings[found[field]])}" for field in sorted(found, key=found.__getitem__)
    )
    return [f"Read {', '.join(read)}.", *[f"Not read: {listing(unused)}."] * bool(unused)]


class Vocabulary:
    """Each field's usual headings, the likeliest first, parted by spaces.

    `*word` is any heading that holds the word, and `_word` any that ends in it.
    """

    def __init__(self, usual: Mapping[str, str], prefix: str = "") -> None:
        """prefix: a word that may stand before any of them."""
        self.fields, self._prefix = list(usual), prefix
        self._endings: dict[str, str] = {}
        self._ranks: dict[str, tuple[int, str]] = {}
        self._parts: list[tuple[str, str]] = []
        for field, headings in usual.items():
            for rank, heading in enumerate([field, *headings.split()]):
                if heading.startswith("*"):
                    self._parts.append((squash(heading[1:]), field))
                elif heading.startswith("_"):
                    self._endings[heading[1:]] = field
                else:
                    self._ranks.setdefault(squash(heading), (rank, field))

    def _meaning(self, heading: str) -> tuple[int, str] | None:
        key = squash(heading)
        loose = ((len(self._ranks), field) for part, field in self._parts if part in key and len(key) < 30)
        if meant := self._ranks.get(key):
            return meant
        if meant := self._ranks.get(key.removeprefix(self._prefix)):
            return meant[0] + len(self._ranks) // 2, meant[1]
        ending = self._endings.get(re.split(r"[\W_]", column_key(heading))[-1])
        return (len(self._ranks), ending) if ending else next(loose, None)

    def find(self, headings: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
        """The column of each field that has one. A chosen heading may be absent."""
        found = {
            field: index
            for field, heading in chosen.items()
            if heading and (index := index_of(heading, headings)) is not None
        }
        taken = set(found.values())
        meanings = [(*meant, index) for index, name in enumerate(headings) if (meant := self._meaning(name))]
        for _rank, field, index in sorted(meanings):
            if index not in taken and chosen.get(field) != "":
                found.setdefault(field, index)
        return found

    def read(self, file: bytes | BinaryIO, chosen: Iterable[str] = ()) -> Grid:
        """A CSV, TSV or XLSX table. Its header has the most usual or chosen headings, else the most cells."""
        own = {squash(heading) for heading in chosen if heading}

        def naming(key: str) -> str | None:
            meant = self._ranks.get(squashed := squash(key))
            if squashed in own or not meant:
                return squashed if squashed in own else None
            # A cell such as Mon;Tue;Wed, cut at the wrong separator, is no header.
            return "weekday" if meant[1].endswith("day") else meant[1]

        try:
            return read_grid(file, naming, "")
        except NoHeader:
            return read_grid(file, str, ", ".join(self.fields))
