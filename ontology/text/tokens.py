"""From text to words. Labels, purposes and articles all pass through here, so their words compare equal."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

from ontology.labels import fold
from ontology.text import english, japanese
from ontology.text.words import Part, Token, plain

_MARKS = "\u0300-\u036f\u0900-\u0963\u0980-\u0dff\u0e31-\u0e4e"
# The lengths keep the cache small, and a run within what the Japanese tokenizer accepts.
_WORD = f"[{japanese.LETTERS}]{{1,500}}|(?:[^\\W_{japanese.LETTERS}]|[{_MARKS}]){{1,60}}"
_WORDS = re.compile(_WORD)
_ASCII_WORDS = re.compile("[a-z0-9]{1,60}(?:'[a-z]{1,2}\\b)?")
_WORDS_AND_STOPS = re.compile(f"{_WORD}|[,;:!?。、]|\\.(?!\\w)|(?<= )[-–—](?= )")
_STOPS = ",;:!?。、.-–—"
_PARTICLES = ("up", "in", "on", "off", "out")
_APOSTROPHES = re.compile("[’‘ʼ`´]")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def _folded(text: str) -> str:
    folded = fold(_APOSTROPHES.sub("'", text))
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", folded)))
    return english.without_contractions(folded).replace("&", " and ")


def _tokens(word: str) -> list[Token]:
    if word in _STOPS:
        return [plain(word, Part.STOP)]
    return japanese.tokens(word) if japanese.SCRIPT.match(word) else [english.token(word)]


def tokenize(text: str) -> list[Token]:
    """Every word and every mark that ends a clause."""
    return [token for word in _WORDS_AND_STOPS.findall(_folded(text)) for token in _tokens(word)]


def content(text: str) -> list[Token]:
    """The words, without punctuation and Japanese particles."""
    found = (token for word in _WORDS.findall(_folded(text)) for token in _tokens(word))
    return [token for token in found if token.part is not Part.GLUE]


@lru_cache(maxsize=20_000)
def _lemmas_of_word(word: str) -> tuple[str, ...]:
    return tuple(token.lemma for token in content(word))


def lemmas(text: str) -> list[str]:
    """The base form of each word, in order: "Children's books" gives ["child", "book"]."""
    if not text.isascii():
        text = _folded(text)
    if text.isascii():
        words = _ASCII_WORDS.findall(text.lower().replace("`", "'").replace("&", " and "))
    else:
        words = _WORDS.findall(text)
    return list(chain.from_iterable(map(_lemmas_of_word, words)))


def is_common_noun(text: str) -> bool:
    """Whether a word or phrase, as somebody typed it, names a kind of thing.

    A word that the dictionary lacks may be new ("podcast") or a name ("Toyota"): its capital decides.
    """
    words = content(text)
    if not words or words[-1].part is Part.PROPER_NOUN:
        return False
    if len(words) == 2 and words[0].is_verb and words[1].text in _PARTICLES:
        # "Check-in", "make-up".
        return "-" in text
    if words[-1].part is Part.UNKNOWN:
        return not words[-1].text[0].isdigit() and text.islower()
    capitalised = len(words) > 1 and not text.islower()
    if capitalised and any(word.part is Part.UNKNOWN for word in words):
        return False
    return words[-1].part is Part.COMMON_NOUN
