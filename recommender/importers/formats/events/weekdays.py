"""Days of the week as a table lists them: "Mo-Fr", "Sat, Sun", "L,M,X", "月水金"."""

import re
from collections.abc import Iterable
from functools import cache

from babel.dates import get_day_names

from recommender.catalogue.hours.vocabulary import fold
from recommender.importers.formats.records import BadValue, quoted
from spreadsheets.dates import LANGUAGES

_WORD = re.compile(r"[月火水木金土日]|[^\W_月火水木金土日]+|[-–~〜]")
_THROUGH = {"-", "–", "~", "〜", "to", "bis", "a", "au", "al", "through"}
_FILLERS = {"and", "und", "y", "e", "et", "en", "de", "du", "from", "von", "every", "on"}
_GROUPS = {
    **dict.fromkeys(("daily", "all", "day", "everyday", "taglich", "diario"), range(7)),
    **dict.fromkeys(("weekdays", "werktags"), range(5)),
    **dict.fromkeys(("weekends", "weekend", "wochenende"), range(5, 7)),
}


@cache
def _languages() -> list[dict[str, int]]:
    languages = []
    for language in LANGUAGES:
        names = {
            fold(name).strip(".").removesuffix("-feira"): number
            for width in ("wide", "abbreviated", "short")
            for number, name in get_day_names(width, locale=language).items()
        }
        names |= {f"{name}s": number for name, number in names.items() if len(name) > 4}
        letters = {"es": "l m x j v s d", "en": "m tues w thurs f"}.get(language, "")
        languages.append(dict(zip(letters.split(), range(7), strict=False)) | names)
    return [*languages, dict(zip("月火水木金土日", range(7), strict=True))]


def _words(cell: str) -> list[str]:
    return _WORD.findall(re.sub("曜日?|-feira", "", fold(cell[:200]).replace("毎日", "daily")))


class Weekdays:
    """Reads one column, whose cells together tell its language: "Do" is Thursday, or Sunday."""

    def __init__(self, cells: Iterable[str]) -> None:
        words = {word for cell in set(cells) for word in _words(cell)}
        most = max(len(words & names.keys()) for names in _languages())
        self._languages = [names for names in _languages() if len(words & names.keys()) == most]

    def read(self, cell: str) -> set[int]:
        """Monday is 0."""
        days: set[int] = set()
        last, through = None, False
        for word in _words(cell):
            if len(meanings := {names[word] for names in self._languages if word in names}) == 1:
                day = meanings.pop()
                first = last if through and last is not None else day
                days.update((first + step) % 7 for step in range((day - first) % 7 + 1))
                last, through = day, False
            elif word in _THROUGH:
                through = True
            elif word in _GROUPS:
                days.update(_GROUPS[word])
            elif word not in _FILLERS:
                raise BadValue(f"the weekdays {quoted(cell)} are unclear; write them like Mon, Wed-Fri")
        return days
