"""The segment classifier: which of each segment's words a text holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

from ontology.text.phrases import LONGEST_PHRASE
from ontology.text.tokens import lemmas

LONGEST_TEXT = 20_000


class Score(NamedTuple):
    """A segment's share of the evidence, and the words behind it."""

    segment: int
    share: float
    words: list[str]


def entry(word: str) -> str:
    """The form in which a word or phrase is counted: "Used cars" and "used car" give the same."""
    return " ".join(lemmas(word))


class Vocabulary:
    def __init__(self) -> None:
        self._words: dict[int, set[str]] = {}
        self.segments_of: dict[str, tuple[int, ...]] = {}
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
            first, *others = word.split(" ")
            self._longest[first] = min(max(self._longest.get(first, 1), 1 + len(others)), LONGEST_PHRASE)

    def find(self, words: Sequence[str]) -> list[str]:
        """The entries among these lemmas. A phrase hides its own words: "hot dog" is no dog."""
        found, free, longest, known = [], 0, self._longest, self.segments_of
        for at in [at for at, word in enumerate(words) if word in longest]:
            if at >= free:
                for end in range(at + longest[words[at]], at, -1):
                    if (phrase := " ".join(words[at:end])) in known:
                        found.append(phrase)
                        free = end
                        break
        return found

    def counts(self, text: str) -> Counter[int]:
        """The paper's vector: how many words of each segment. A word in several counts in each."""
        return Counter(segment for word in self.find(lemmas(text)) for segment in self.segments_of[word])

    def classify(self, text: str) -> list[Score]:
        """Best first. A word's weight is split among its segments, and repeating it adds less each time."""
        found = self.find(lemmas(text))
        weights: dict[int, float] = {}
        words: dict[int, list[str]] = {}
        for word, times in Counter(found).items():
            segments = self.segments_of[word]
            weight = (1 + log(times)) / len(segments)
            for segment in segments:
                weights[segment] = weights.get(segment, 0) + weight
                words.setdefault(segment, []).append(word)
        total = sum(weights.values())
        # The sort is stable, so of two equal segments the one mentioned first wins.
        order = sorted(weights, key=weights.__getitem__, reverse=True)
        return [Score(segment, weights[segment] / total, words[segment]) for segment in order]
