"""Comparing labels, and choosing the one to show."""

import unicodedata
from collections.abc import Iterable
from typing import Protocol


class Labelled(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def preferred(self) -> bool: ...


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """The form in which labels and words are compared: no letter case, width or extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def base_language(tag: str) -> str:
    return tag.lower().partition("-")[0]


def choose_label(labels: Iterable[Labelled], language: str, default: str = "en") -> str:
    """The label in the reader's language, else in the default one, else in English, else always the same one.

    Regional variants stand in for each other, so en-GB serves en. Empty only if there are no labels.
    """
    wanted = [base_language(language), base_language(default), "en", ""]

    def rank(label: Labelled) -> tuple:
        base = base_language(label.language)
        closeness = wanted.index(base) if base in wanted else len(wanted)
        return closeness, not label.preferred, label.language != language.lower(), label.language, label.text

    best = min(labels, key=rank, default=None)
    return best.text if best else ""
