"""Comparing labels, and choosing the one to show."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Protocol

# What XML or a database cannot hold; str.split removes the other control characters.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


class Labelled(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def preferred(self) -> bool: ...


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", UNPRINTABLE.sub("", text)).split())


def fold(text: str) -> str:
    """The form in which labels and words are compared: no letter case, width or extra spaces."""
    return tidy(unicodedata.normalize("NFKC", text).casefold())


def base_language(tag: str) -> str:
    return tag.lower().partition("-")[0]


def best_label(labels: Iterable[Labelled], language: str, default: str = "en") -> Labelled | None:
    """The label in the reader's language, else in the default one, else in English, else always the same one.

    Regional variants stand in for each other, so en-GB serves en.
    """
    wanted = [base_language(language), base_language(default), "en", ""]

    def rank(label: Labelled) -> tuple:
        base = base_language(label.language)
        closeness = wanted.index(base) if base in wanted else len(wanted)
        return closeness, not label.preferred, label.language != language.lower(), label.language, label.text

    return min(labels, key=rank, default=None)


def choose_label(labels: Iterable[Labelled], language: str, default: str = "en") -> str:
    """The text to show. Empty only if there are no labels."""
    best = best_label(labels, language, default)
    return best.text if best else ""
