"""Comparing names as people type them: without case, accents, punctuation or script."""

import re
from collections.abc import Iterable

from anyascii import anyascii

KEY_LENGTH = 60
_WORD = re.compile(r"[a-z0-9]+")
_NOT_IN_WORDS = bytes(code for code in range(128) if not _WORD.match(chr(code)))


def words(text: str) -> list[str]:
    """'Cœur de Pêche' gives ['coeur', 'de', 'peche']."""
    return _WORD.findall(anyascii(text).lower().replace("'", ""))


def _joined(text: str) -> str:
    """The words with nothing between them. Bytes are several times faster, and imports do millions."""
    return (
        (text if text.isascii() else anyascii(text)).encode().lower().translate(None, _NOT_IN_WORDS).decode()
    )


def name_key(name: str) -> str:
    """What two spellings of one name have in common: 'Dean & David' and 'dean&david' give 'deandavid'."""
    return _joined(name)[:KEY_LENGTH]


def search_text(names: Iterable[str]) -> str:
    """All of a place's names in one text, which holds each word of a search that should find it."""
    return " ".join(dict.fromkeys(map(_joined, names)))


def word_keys(names: Iterable[str]) -> set[str]:
    """A key from each word of each name onwards, so that an index finds 'Old Harbour' from 'harb'."""
    return {
        "".join(parts[start:])[:KEY_LENGTH]
        for parts in map(words, names)
        for start in range(min(len(parts), 6))
    }


def public_id(source_id: str) -> str:
    """The id as its file gives it, without what keeps it apart from the ids of other files."""
    sort, _, rest = source_id.partition("/")
    return rest.partition("/")[2] if sort in ("list", "event") else source_id
