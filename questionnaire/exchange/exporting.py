"""A survey's answers, in the layout that importing.py reads."""

from collections.abc import Iterator
from itertools import groupby

from ontology.models import Segment
from questionnaire.models import Answer, Response, Survey
from spreadsheets import Cell

HEADER = [
    *("respondent", "segment", "purpose", "words", "survey", "age_band", "sex"),
    *("finished", "excluded", "rushed", "duplicate", "started_at", "finished_at", "completion_code"),
]
RESPONSES_AT_ONCE = 100


def _about(response: Response) -> list[Cell]:
    flags = [response.finished_at is not None, response.excluded, response.rushed, response.duplicate]
    times = [time and time.replace(microsecond=0) for time in (response.started_at, response.finished_at)]
    return [response.age_band, response.sex, *flags, *times, response.completion_code]


def rows(survey: Survey) -> Iterator[list[Cell]]:
    """A few responses at a time, so that no query sorts or holds the whole survey."""
    slugs, last = dict(Segment.objects.values_list("pk", "slug")), 0
    responses = survey.responses.order_by("pk")
    while some := {one.pk: one for one in responses.filter(pk__gt=last)[:RESPONSES_AT_ONCE]}:
        last = max(some)
        answers = Answer.objects.filter(response__in=some).order_by("response", "segment", "position")
        cells = answers.values_list("response", "segment", "purpose", "words")
        for pk, own in groupby(cells, key=lambda row: row[0]):
            name, about = str(some[pk]), _about(some[pk])
            for _pk, segment, purpose, words in own:
                yield [name, slugs.get(segment), purpose, "; ".join(words), survey.slug, *about]
