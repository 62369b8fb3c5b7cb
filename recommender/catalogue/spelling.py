"""The one spelling in which texts and feature words are stored, whoever gives them."""

import re
import unicodedata

TEXT_LENGTH = 1000
WORD_LENGTH = 40

TERMINAL_CODE = r"\x1b\[[0-9;:?]{0,40}[@-~]"
_INVISIBLE = re.compile(
    TERMINAL_CODE + "|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\ud800-\udfff\ufeff]"
)
_NOT_WORD = re.compile(r"[\s\x00-/:-@\[-`{-\xbf\u2000-\u206f\u3000-\u3004]+")


def line(text: str, length: int = TEXT_LENGTH) -> str:
    """One line of printable text, no longer than `length`."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())[:length].rstrip()


def word(text: str) -> str:
    """'Middle Eastern' gives 'middle_eastern'."""
    folded = unicodedata.normalize("NFKC", line(text)).lower()
    return _NOT_WORD.sub("_", folded)[:WORD_LENGTH].strip("_")
