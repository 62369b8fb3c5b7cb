"""From what a respondent typed or pasted to a list of words."""

import re

from ontology.labels import fold, tidy

MAX_PURPOSE = 200
MAX_WORD = 60
# Commas and semicolons (plain, full-width, ideographic, Arabic, Greek), tabs and line ends. A space
# separates nothing: "used car" is one entry.
SEPARATORS = ",;，；、､،؛\u037e\t\n\r\u2028\u2029"
_SEPARATOR = re.compile(f"[{SEPARATORS}]")


def split_words(text: str) -> list[str]:
    """The entries as typed, in order, each once. The caller checks their number and length."""
    words: dict[str, str] = {}
    for entry in _SEPARATOR.split(text):
        if word := tidy(entry):
            words.setdefault(fold(word), word)
    return list(words.values())
