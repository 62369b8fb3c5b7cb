"""Figures of speech, and other signs that the writer has no aim."""

from functools import cache
from importlib.resources import files

from ontology.text.phrases import PhraseBook
from ontology.text.tokens import content
from ontology.text.words import Part, Token, plain, word_set

# Stands where a figure of speech was, and ends the clause.
IDIOM = plain("…", Part.STOP)
_SKIPPED = word_set("a an the my our your his her their its some")
_IDLE = word_set("""
    bored boredom boring dull nothing aimless aimlessly idle idly mindlessly absentmindedly randomly restless
    procrastinate procrastinating procrastination distraction scrolling doomscrolling fidgeting fiddling
    zoned daydreaming whatever
""")
# These say of the whole clause that it was not meant.
_UNMEANT = ("no reason", "no particular reason", "no real reason", "of habit", "for nothing")
_IDLE_ENDINGS = word_set("looking waiting browsing checking curious relaxing chilling wondering")


@cache
def _idioms() -> PhraseBook:
    book = PhraseBook()
    for line in (files(__package__) / "idioms.txt").read_text(encoding="utf-8").splitlines():
        for idiom in () if line.startswith("#") else line.split(","):
            book.add(" ".join(word.verb for word in content(idiom) if word.text not in _SKIPPED), 0)
    return book


def literal(tokens: list[Token]) -> list[Token]:
    """With IDIOM for each word of a figure of speech."""
    found = list(tokens)
    places = [at for at, token in enumerate(tokens) if token.text not in _SKIPPED]
    words = [tokens[at].verb for at in places]
    for start, first in enumerate(places):
        if idiom := next(_idioms().starting_at(words, start), None):
            end = places[idiom.end - 1] + 1
            found[first:end] = [IDIOM] * (end - first)
    return found


def is_idle(tokens: list[Token]) -> bool:
    """Then a thing merely mentioned is the circumstance: "the train was late, I'm bored"."""
    if [token.text for token in tokens[-2:-1]] == ["just"] and tokens[-1].text in _IDLE_ENDINGS:
        return True
    if {"kill", "time"} <= {token.verb for token in tokens}:
        return True
    return any(token is IDIOM or token.text in _IDLE for token in tokens)


def is_unmeant(clause: list[Token]) -> bool:
    """ "Checking my phone for no reason", but not "my phone restarts for no reason"."""
    words = [token.text for token in clause]
    own_doing = words[0] in ("i", "just") or words[0].endswith(("ing", "ed"))
    return own_doing and any(f" {phrase} " in f" {' '.join(words)} " for phrase in _UNMEANT)
