"""A text's lemmas, kept so that it is tokenised once and can be counted under any later vocabulary."""

from ontology.text import japanese
from ontology.text.english import FUNCTION_WORDS
from ontology.text.segments import LONGEST_TEXT
from ontology.text.tokens import lemmas

# No phrase runs across it.
_END_OF_TITLE = "|"
NO_KEYWORDS = FUNCTION_WORDS | {_END_OF_TITLE}


def terms_of(title: str, text: str = "") -> bytes:
    """In order, because which runs of words are phrases depends on the vocabulary."""
    return " ".join([*lemmas(title[:LONGEST_TEXT]), _END_OF_TITLE, *lemmas(text[:LONGEST_TEXT])]).encode()


def words_of(terms: bytes) -> list[str]:
    return str(terms, "utf-8").split()


def split_further(words: list[str]) -> list[str]:
    """Without the Japanese tokenizer a whole clause is one word, so its pairs of letters stand for it."""
    return words if japanese.installed() else [piece for word in words for piece in _pairs(word)]


def keywords_of(terms: bytes) -> list[str]:
    return [word for word in split_further(words_of(terms)) if word not in NO_KEYWORDS]


def _pairs(word: str) -> list[str]:
    if len(word) < 3 or not japanese.SCRIPT.match(word):
        return [word]
    return [word[at : at + 2] for at in range(len(word) - 1)]
