"""Made-up responses for measuring. A few purposes and words are common, and most are rare."""

import random
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from itertools import accumulate
from typing import Any

from django.db import transaction
from django.utils import timezone

from ontology.hierarchy import descendants
from ontology.models import Action, Concept, Segment
from questionnaire.models import AgeBand, Answer, Response, Sex, Step, Survey

FRAMES = ["I want to {} {}", "{} {}", "to {} a {}", "where can I {} {}?", "I'd like to {} some good {}"]
ENDINGS = [
    "",
    " online",
    " near me",
    " this weekend",
    " for my family",
    " with friends",
    " cheaply",
    " today",
]
IDLE = ["I want to kill time", "nothing to do", "just browsing", "no reason", "bored", "dunno", "curiosity"]
NAMES = ["Toyota", "London", "Netflix", "Beatles", "Nintendo", "Tokyo", "Amazon", "Ikea", "BBC", "Paris"]
ADJECTIVES = ["cheap", "best", "new", "used", "local", "free", "small", "vintage", "classic", "popular"]
SHARE_IDLE, SHARE_UNFINISHED = 0.1, 0.15


def _zipf(rng: random.Random, values: Sequence[Any]) -> Callable[[], Any]:
    weights = list(accumulate(1 / rank for rank in range(1, len(values) + 1)))
    return lambda: rng.choices(values, cum_weights=weights)[0]


def _mistyped(rng: random.Random, text: str) -> str:
    at = rng.randrange(len(text))
    return text[:at] + rng.choice("aeiostnr") + text[at + 1 :]


class _Topic:
    def __init__(self, rng: random.Random, segment: Segment) -> None:
        things = Concept.objects.filter(pk__in=descendants([segment.root_id])).values_list("name", flat=True)
        verbs = Action.objects.sensible().filter(concept=segment.root_id).values_list("task__name", flat=True)
        words = segment.words.filter(language="en").values_list("text", flat=True)
        self.rng, self.segment = rng, segment
        self.verb, self.thing, self.noun = (
            _zipf(rng, rng.sample(sorted(names), len(names))) for names in (verbs, things, words)
        )
        self.frame, self.ending = _zipf(rng, FRAMES), _zipf(rng, ENDINGS)

    def purpose(self) -> str:
        if self.rng.random() < SHARE_IDLE:
            return self.rng.choice(IDLE)
        text = self.frame().format(self.verb(), self.thing().lower()) + self.ending()
        return _mistyped(self.rng, text) if self.rng.random() < 0.03 else text

    def word(self) -> str:
        word, luck = self.noun(), self.rng.random()
        if luck < 0.1:
            return self.rng.choice(NAMES)
        if luck < 0.13:
            return f"{self.noun()} {word}"
        if luck < 0.18:
            return f"{self.rng.choice(ADJECTIVES)} {word}"
        if luck < 0.19:
            return _mistyped(self.rng, word)
        return word.capitalize() if luck < 0.3 else f"{word.removesuffix('s')}s" if luck < 0.4 else word

    def answers(self, response: Response, survey: Survey) -> Iterator[Answer]:
        for position in range(survey.max_purposes):
            words: dict[str, None] = {}
            while len(words) < survey.max_words:
                words[self.word()] = None
            values = {"position": position, "purpose": self.purpose(), "words": list(words)}
            yield Answer(response=response, segment=self.segment, **values)


@transaction.atomic
def generate(respondents: int) -> int:
    """A survey that so many finished, filling every field, and some more gave up. Gives its id."""
    rng, now = random.Random(0), timezone.now()
    survey = Survey.objects.create(title="Generated", slug="generated")
    for sex in (Sex.FEMALE, Sex.MALE):
        survey.quotas.create(sex=sex, limit=respondents // 2)
    topics = [_Topic(rng, segment) for segment in Segment.objects.all()]
    for _ in range(respondents):
        picked = rng.sample(topics, survey.segments_to_pick)
        response = survey.responses.create(
            age_band=rng.choice(AgeBand.values),
            sex=rng.choice([Sex.FEMALE, Sex.MALE]),
            step=Step.TOPICS + len(picked),
            started_at=now - timedelta(minutes=rng.lognormvariate(3, 0.6)),
            finished_at=now,
        )
        Answer.objects.bulk_create(answer for topic in picked for answer in topic.answers(response, survey))
        if rng.random() < SHARE_UNFINISHED:
            survey.responses.create(step=rng.randrange(Step.ABOUT, response.step))
    return survey.pk
