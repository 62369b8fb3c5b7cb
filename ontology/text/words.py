"""One word of a text, in any language."""

from enum import Enum
from typing import NamedTuple


class Part(Enum):
    """What a word can be. An English word may be a noun and a verb at once: see Token.is_verb."""

    COMMON_NOUN = "common noun"
    PROPER_NOUN = "proper noun"
    UNKNOWN = "unknown"
    OTHER = "other"
    # Japanese particles and endings, which no label or lemma holds.
    GLUE = "glue"
    STOP = "punctuation"


class Token(NamedTuple):
    """A folded word, with its base form as a noun, as a verb and out of context."""

    text: str
    noun: str
    verb: str
    lemma: str
    part: Part = Part.OTHER
    is_verb: bool = False


def plain(text: str, part: Part = Part.OTHER) -> Token:
    return Token(text, text, text, text, part)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
