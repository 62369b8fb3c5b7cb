"""Bring the words and punctuation of a value to one spelling, without reading its structure."""

import re

from .rules import NotUnderstood
from .vocabulary import UNSPACED, fold, translate

COMMENT = "§"

_QUOTED = re.compile(r'["“„«]([^"“”„«»]*)["”“»]')
_PUNCTUATION = str.maketrans(
    dict.fromkeys("‐‑‒–—―−ー~〜→=", "-") | dict.fromkeys("、・&，", ",") | dict.fromkeys("\n。", ";")
)
_UNSPACED_WORD = re.compile(
    "|".join(sorted((word for language in UNSPACED for word in language), key=len, reverse=True))
)
_WORD = re.compile(rf'([^\s\d\-+,;:./|()\[\]"{COMMENT}]+)\.?')
_PLAIN = re.compile(r"(?:mo|tu|we|th|fr|sa|su|ph|off|\d\d:\d\d|[-,; ])*")
_PHRASES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b([ap])\.m\b\.?|(?<=\d)([ap])\.m\b\.?", r"\1\2m"),
        (r"\bnoon\b", "12:00pm"),
        (r"(?:-|\b(?:to|till?|until|bis)\b) ?(?:late|close|open[ -]?end)\b", "+"),
        (r"\bmidnight(?= ?(?:-|to\b))", "00:00"),
        (r"\bmidnight\b", "24:00"),
        (r"\b24 ?h? ?[/x] ?7\b|\bnon-?stop\b|круглосуточно", " 00:00-24:00 "),
        (
            r"(?<![-\d:.])(?<!- )(?<! a )(?<!bis )(?<!to )24 ?"
            r"(?:h ?/ ?24|/24|hours?|hrs?|horas|h|時間営業|時間|小时)(?![\w:])",
            " 00:00-24:00 ",
        ),
        (
            r"\b(?:every day|all days|7 ?j? ?/ ?7|7 days(?: a week|/week)?$|tous les jours|todos l?os dias"
            r"|tutti i giorni)(?!\w)",
            " mo-su ",
        ),
        (r"\b(?:public|bank) holidays?\b|\bjours feries\b", "ph"),
        (r"\bschool holidays?\b", "sh"),
        (r"\bdaylight\b", "sunrise-sunset"),
        (r"-feira\b|翌", ""),
        (r"\bt/m\b", "-"),
        (r"(?<=\d)(?:h|時|시 ?)(\d\d)(?:分|분)?(?!\d)", r":\1"),
        (r"(?<=\d[:.]\d\d) ?h\b", ""),
        (r"(?<=\d)(?: ?h\b|°°|時|시)", ":00"),
        (r"\bab (\d\d?(?:[:.]\d\d)?)(?: ?uhr)?(?= ?(?:[,;]|$))", r"\1+"),
    ]
]
_TIGHT = re.compile(r" ?([-,;/]) ?")


def respell(text: str) -> tuple[str, list[str]]:
    """The value in the words of the syntax with COMMENT for each comment, and those comments."""
    if COMMENT in _QUOTED.sub("", text):
        raise NotUnderstood
    comments = [" ".join(comment.split()) or "?" for comment in _QUOTED.findall(text)]
    text = _QUOTED.sub(f" {COMMENT} ", text).replace("\n", ";")
    if text.isascii():
        text = text.lower()
    else:
        text = _UNSPACED_WORD.sub(r" \g<0> ", fold(text).translate(_PUNCTUATION))
    if not _PLAIN.fullmatch(text):
        text = " ".join(text.translate(_PUNCTUATION).split())
        for pattern, replacement in _PHRASES:
            text = pattern.sub(replacement, text)
    pieces = _WORD.split(text)
    meanings = translate(set(pieces[1::2]))
    pieces[1::2] = [meanings[word] for word in pieces[1::2]]
    return _TIGHT.sub(r"\1", " ".join(" ".join(pieces).split())), comments
