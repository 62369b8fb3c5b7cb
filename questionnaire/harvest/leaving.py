"""Taking responses out of the vocabulary at once, without waiting for a harvest."""

from typing import Any

from ontology import revisions
from questionnaire.harvest.gathering import noun_form, purpose_form
from questionnaire.harvest.models import Candidate, Unmatched
from questionnaire.harvest.planting import prune, recount
from questionnaire.models import Answer, Response


def _subtract(model: Any, keys: set[str], owners: dict[int, int]) -> list[Any]:
    changed = []
    for row in model.objects.filter(key__in=keys):
        if leaving := {owners[answer] for answer in row.answers if answer in owners}:
            row.answers = [answer for answer in row.answers if answer not in owners]
            row.support -= len(leaving)
            changed.append(row)
    return model.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["pk"], update_fields=["answers", "support"]
    )


def _discount(responses: list[int]) -> None:
    answers = list(Answer.objects.filter(response__in=responses))
    owners = {answer.pk: answer.response_id for answer in answers}
    # Found by their words, not by matching again: the ontology may have changed since the harvest.
    forms = map(noun_form, {word for answer in answers for word in answer.words})
    keys = {form.key for form in forms if form}
    recount({one.word: one.support for one in _subtract(Candidate, keys, owners) if one.word})
    prune(Candidate.objects.filter(key__in=keys))
    _subtract(Unmatched, {purpose_form(answer.purpose).key for answer in answers}, owners)
    Unmatched.objects.filter(support=0).delete()


def withdraw(response: Response) -> None:
    """Delete a response, its answers, and the words that rested on them."""
    with revisions.editing():
        _discount([response.pk])
        Response.objects.filter(pk=response.pk).delete()


def exclude(responses: list[int]) -> None:
    """Keep these responses, but count them for nothing."""
    with revisions.editing():
        _discount(responses)
        Response.objects.filter(pk__in=responses).update(excluded=True)
