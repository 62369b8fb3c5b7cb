"""Finished responses, made without the pages."""

from datetime import timedelta

from django.utils import timezone

from ontology.models import Segment, Word
from questionnaire.models import Answer, Response, Survey

CAR = "I want to buy a used car"
IDLE = "I want to kill time"


def survey(slug="spring"):
    return Survey.objects.get_or_create(slug=slug, defaults={"title": slug.title()})[0]


def respond(*answers, segment="automobile", seconds=300, **fields):
    """answers: each a purpose, then its words."""
    now = timezone.now()
    fields = {"survey": survey(), "started_at": now - timedelta(seconds=seconds), "finished_at": now} | fields
    response, topic = Response.objects.create(**fields), Segment.objects.get(slug=segment)
    Answer.objects.bulk_create(
        Answer(response=response, segment=topic, position=position, purpose=purpose, words=words)
        for position, (purpose, *words) in enumerate(answers)
    )
    return response


def harvested():
    words = Word.objects.filter(origin="questionnaire").exclude(status="blocked")
    return sorted(words.values_list("segment__slug", "text", "support"))
