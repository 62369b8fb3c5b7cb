"""Where a word that is a concept's label means something else."""

from ontology.text import grammar
from ontology.text.words import Token, word_set

# In the singular these are seldom what their plural names: "right", but "my rights".
_SELDOM_THINGS = word_set("right shot wing chip contact highlight saving standing custom short direction")
_MONTHS = word_set("march may august")
_BEFORE_MONTH = word_set("in last next this since until early late mid")


def is_no_thing(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    earlier, before, after, later = (
        tokens[near].text if 0 <= near < len(tokens) else "" for near in (at - 2, at - 1, at + 1, at + 2)
    )
    if token.text in _MONTHS:
        day = (earlier if before == "of" else before)[:1].isdigit() or after[:1].isdigit()
        return day or before in _BEFORE_MONTH
    if token.noun == "date":
        return before in ("the", "what", "which", "today", "tomorrow", "release", "due")
    if token.noun == "way":
        # "A way to relax", but "the way to the station".
        return after == "of" or (after == "to" and bool(later) and tokens[at + 2].is_verb)
    if token.verb == "work" and not after:
        return before in ("it", "this") or (
            any(word.text == "how" for word in tokens[:at]) and before != "to"
        )
    return token.text in _SELDOM_THINGS or (token.is_verb and _is_doing(before, after, later))


def _is_doing(before: str, after: str, later: str) -> bool:
    """ "Poke around", "wing it", "mirror my phone"."""
    if after in ("around", "about") and not later:
        return not before or before in grammar.BEFORE_VERB
    return after in ("it", "my", "our", "a", "an") and before in ("", "to", "just")
