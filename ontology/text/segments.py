"""The segment classifier: which of each segment's words a text holds."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from ontology.text import english
from ontology.text.phrases import LONGEST_PHRASE
from ontology.text.tokens import lemmas

LONGEST_TEXT = 20_000
# Against a plain noun: a phrase is seldom ambiguous, and a noun that is also a verb often is.
PHRASE_WEIGHT, VERB_WEIGHT = 1.5, 0.7


class Score(NamedTuple):
    """A segment's share of the evidence, and the words behind it as often as they occur."""

    segment: int
    share: float
    words: list[str]


def entry(word: str) -> str:
    """The form in which a word or phrase is counted: "Used cars" and "used car" give the same."""
    return " ".join(lemmas(word))


def _weight(word: str) -> float:
    return PHRASE_WEIGHT if " " in word else VERB_WEIGHT if english.token(word).is_verb else 1


class Vocabulary:
    def __init__(self) -> None:
        self._words: dict[int, set[str]] = {}
        self.segments_of: dict[str, tuple[int, ...]] = {}
        self._weights: dict[str, float] = {}
        # By first lemma, the length of the longest entry that has started with it.
        self._longest: dict[str, int] = {}

    def put(self, segment: int, words: Iterable[str], blocked: Iterable[str] = ()) -> None:
        """Replace a segment's words. Blocking one form of a word blocks them all."""
        old, new = self._words.get(segment, set()), set(map(entry, words)) - set(map(entry, blocked)) - {""}
        self._words[segment] = new
        for word in old - new:
            if rest := tuple(other for other in self.segments_of.pop(word) if other != segment):
                self.segments_of[word] = rest
        for word in new - old:
            self.segments_of[word] = tuple(sorted((*self.segments_of.get(word, ()), segment)))
            self._weights[word] = _weight(word)
            self._index(word)

    @classmethod
    def of_entries(cls, segments_of: dict[str, tuple[int, ...]]) -> Self:
        """A copy, good for `find` alone, from another's `segments_of`. It needs no dictionary."""
        vocabulary = cls()
        vocabulary.segments_of = segments_of
        for word in segments_of:
            vocabulary._index(word)
        return vocabulary

    def _index(self, word: str) -> None:
        first, *others = word.split(" ")
        self._longest[first] = min(max(self._longest.get(first, 1), 1 + len(others)), LONGEST_PHRASE)

    def find(self, words: list[str]) -> list[str]:
        """The entries among these lemmas. A phrase hides its own words: "hot dog" is no dog."""
        found, free, longest, known = [], 0, self._longest, self.segments_of
        for at, word in enumerate(words):
            if word in longest and at >= free:
                end = at + longest[word]
                while end > at and (phrase := " ".join(words[at:end])) not in known:
                    end -= 1
                if end > at:
                    found.append(phrase)
                    free = end
        return found

    def counts(self, text: str) -> Counter[int]:
        """The paper's vector: how many words of each segment. A word in several counts in each."""
        return Counter(segment for word in self.find(lemmas(text)) for segment in self.segments_of[word])

    def classify(self, text: str) -> list[Score]:
        """Best first, by the weighted count of words."""
        weights: dict[int, float] = {}
        words: dict[int, list[str]] = {}
        for word in self.find(lemmas(text)):
            weight = self._weights[word]
            for segment in self.segments_of[word]:
                if segment in weights:
                    weights[segment] += weight
                    words[segment].append(word)
                else:
                    weights[segment], words[segment] = weight, [word]
        total = sum(weights.values())
        # The sort is stable, so of two equal segments the one mentioned first wins.
        order = sorted(weights, key=weights.__getitem__, reverse=True)
        return [Score(segment, weights[segment] / total, words[segment]) for segment in order]
