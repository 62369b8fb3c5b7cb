"""Finding known phrases among words, in a time that does not depend on how many are known."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

LONGEST_PHRASE = 6


class Mention(NamedTuple):
    """Words `start` to `end` name each of `ids`."""

    start: int
    end: int
    ids: tuple[int, ...]


class PhraseBook:
    def __init__(self) -> None:
        self._ids: dict[str, tuple[int, ...]] = {}

    def add(self, phrase: str, pk: int) -> None:
        if pk not in (ids := self._ids.get(phrase, ())):
            self._ids[phrase] = (*ids, pk)

    def remove(self, phrase: str, pk: int) -> None:
        if rest := tuple(other for other in self._ids.pop(phrase, ()) if other != pk):
            self._ids[phrase] = rest

    def get(self, phrase: str) -> tuple[int, ...]:
        return self._ids.get(phrase, ())

    def starting_at(self, words: Sequence[str], start: int) -> Iterator[Mention]:
        """Longest first."""
        for end in range(min(len(words), start + LONGEST_PHRASE), start, -1):
            if ids := self._ids.get(" ".join(words[start:end])):
                yield Mention(start, end, ids)
