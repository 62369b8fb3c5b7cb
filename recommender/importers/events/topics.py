"""An event's topics: its file's categories, then the segments that the ontology finds in its words."""

import re
from collections.abc import Sequence

from ontology.text.reader import Reader, Topic
from recommender.catalogue import spelling
from recommender.importers.formats.events.records import Announced

MOST_TOPICS = 12
MOST_SEGMENTS = 2
# The share of a text's evidence that makes a segment one of its topics.
CLEAR = 0.3
# Segments whose English words other languages borrow. Elsewhere a match is chance: Spanish "a cargo de".
BORROWED = ("music", "film", "sport")
_ENGLISH = re.compile(r"\b(?:the|and|of|with|for|to|at)\b")
_OTHER = re.compile(r"\b(?:de[lr]?|d[aiu]|la|e[lnt]|les?|und|für|mit|con|por|van|het|och|og|ja)\b")
_SAMPLE = 300


class Topics:
    def __init__(self, reader: Reader, events: Sequence[Announced]) -> None:
        words = " ".join(f"{event.name} {event.description[:200]}" for event in events[:_SAMPLE])
        self._reader, self._english = reader, len(_ENGLISH.findall(words)) >= len(_OTHER.findall(words))

    def _sure(self, topic: Topic, *, in_passing: bool) -> bool:
        if topic.score < CLEAR or (in_passing and len(topic.words) < 2):
            return False
        return self._english or topic.segment.slug in BORROWED or len(topic.words) > 2

    def of(self, event: Announced, description: str) -> list[str]:
        own, classify = event.topics[:MOST_TOPICS], self._reader.topics
        found = [topic for topic in classify(". ".join(own)) if topic.score >= CLEAR] if own else []
        found += [topic for topic in classify(event.name) if self._sure(topic, in_passing=False)]
        found = found or [topic for topic in classify(description) if self._sure(topic, in_passing=True)]
        segments = list(dict.fromkeys(topic.segment.slug for topic in found))[:MOST_SEGMENTS]
        return list(dict.fromkeys(filter(None, map(spelling.word, (*own, *segments)))))
