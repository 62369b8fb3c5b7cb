"""One harvest. It reads without a lock, and writes only what differs, a segment at a time."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _

from ontology import revisions
from ontology.models import Segment
from questionnaire.harvest.flags import flag
from questionnaire.harvest.gathering import Found, Gathering, gather
from questionnaire.harvest.models import Candidate, Coverage, Unmatched
from questionnaire.harvest.planting import settle
from questionnaire.harvest.writing import upsert
from questionnaire.models import Response, Survey


@dataclass(frozen=True)
class Outcome:
    responses: int
    purposes: int
    matched: int
    added: int
    removed: int

    def __str__(self) -> str:
        return _(
            "Responses: %(responses)d. Purposes: %(purposes)d, of which %(matched)d match an action. "
            "Words: %(added)d added, %(removed)d removed."
        ) % vars(self)


def _store(gathering: Gathering, model: Any, segment: int | None) -> None:
    """Bring a segment's candidates, or the unmatched purposes, up to date. What is gone gets no support."""
    owner = {} if segment is None else {"segment_id": segment}
    fresh, owners = gathering.found[segment], gathering.owners
    stored = dict(model.objects.filter(**owner).values_list("key", "answers"))
    changed = [(key, found) for key, found in fresh.items() if stored.get(key) != found.answers]
    changed += [(key, Found("", "")) for key in stored.keys() - fresh.keys() if stored[key]]
    rows = [
        model(key=key, text=found.text, language=found.language, answers=found.answers, **owner)
        for key, found in changed
    ]
    if not rows:
        return
    givers = [{owners[answer] for answer in row.answers} for row in rows]
    with revisions.editing():
        # Somebody may have withdrawn since the answers were read. Withdrawals take the same lock.
        counted = set(Response.objects.counted().values_list("pk", flat=True))
        for row, responses in zip(rows, givers, strict=True):
            row.support = len(responses & counted)
            if row.support < len(responses):
                row.answers = [answer for answer in row.answers if owners[answer] in counted]
        upsert(rows, unique=["key", *owner], update=["text", "language", "answers", "support"])


def _cover(gathering: Gathering) -> list[Coverage]:
    counted = dict(Response.objects.counted().values_list("survey").annotate(Count("pk")))
    rows = []
    for survey in Survey.objects.values_list("pk", flat=True):
        responses, kinds = counted.get(survey, 0), gathering.kinds[survey]
        matched = [count for (_key, matches), count in kinds.items() if matches]
        rows.append(Coverage(survey, responses, kinds.total(), sum(matched), len(kinds), len(matched)))
    figures = ["responses", "purposes", "matched", "kinds", "kinds_matched"]
    return Coverage.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["survey"], update_fields=figures
    )


def harvest() -> Outcome:
    gathering = gather()
    words: Counter[str] = Counter()
    # Retired ones first: a word that a merge has moved is removed there, and then added where it now belongs.
    for segment in Segment.objects.order_by("-root__retired", "pk").values_list("pk", flat=True):
        _store(gathering, Candidate, segment)
        words += settle(segment)
    _store(gathering, Unmatched, None)
    Unmatched.objects.filter(support=0).delete()
    flag(gathering)
    surveys = _cover(gathering)
    totals = {
        name: sum(getattr(one, name) for one in surveys) for name in ("responses", "purposes", "matched")
    }
    return Outcome(**totals, added=words["added"], removed=words["removed"])


def job() -> str:
    return str(harvest())
