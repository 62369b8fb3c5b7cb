"""Comparing names as people type them: without case, accents, punctuation or script."""

import re
from collections.abc import Iterable

from anyascii import anyascii

KEY_LENGTH = 60
_WORD = re.compile(r"[a-z0-9]+")


def words(text: str) -> list[str]:
    """'Cœur de Pêche' gives ['coeur', 'de', 'peche']."""
    return _WORD.findall(anyascii(text).lower().replace("'", ""))


def name_key(name: str) -> str:
    """What two spellings of one name have in common: 'Dean & David' and 'dean&david' give 'deandavid'."""
    return "".join(words(name))[:KEY_LENGTH]


def search_text(names: Iterable[str]) -> str:
    """All of a place's names in one text, which holds each word of a search that should find it."""
    return " ".join(dict.fromkeys("".join(words(name)) for name in names))


def word_keys(names: Iterable[str]) -> set[str]:
    """A key from each word of each name onwards, so that an index finds 'Old Harbour' from 'harb'."""
    return {
        "".join(parts[start:])[:KEY_LENGTH]
        for parts in map(words, names)
        for start in range(min(len(parts), 6))
    }
