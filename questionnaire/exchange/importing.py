"""Storing answers that were gathered elsewhere. A file adds and corrects purposes, and removes none."""

from collections import Counter, defaultdict
from typing import BinaryIO

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology.labels import fold
from questionnaire.exchange.reading import MAX_ROWS, Report, Respondent, read_responses
from questionnaire.models import Answer, Response, Survey

# About 1,500 purposes in a transaction, so that others get their turn to write.
RESPONDENTS_AT_ONCE = 50


def _new_response(survey: Survey, name: str, respondent: Respondent) -> Response:
    return Response(
        survey=survey,
        respondent=name,
        imported=True,
        picked=list(dict.fromkeys(segment for segment, _text in respondent.purposes)),
        finished_at=timezone.now() if respondent.finished else None,
        **respondent.about,
    )


def _changes(
    response: Response, stored: list[Answer], respondent: Respondent, report: Report
) -> list[Answer]:
    known = defaultdict(list)
    for answer in stored:
        known[answer.segment_id, fold(answer.purpose)].append(answer)
    positions, changed = Counter(answer.segment_id for answer in stored), []
    for (segment, text), purpose in respondent.purposes.items():
        same = known[segment, text]
        if same and {fold(word) for one in same for word in one.words} == set(map(fold, purpose.words)):
            report.counts["unchanged"] += 1
        elif not response.imported:
            report.skip(purpose.line, _("“%s” answered on this site, which a file cannot change.") % response)
        else:
            report.counts["updated" if same else "created"] += 1
            position = same[0].position if same else positions[segment]
            positions[segment] += not same
            values = {"position": position, "purpose": purpose.text, "words": purpose.words}
            changed.append(Answer(response=response, segment_id=segment, **values))
    return changed


def _store(survey: Survey, known: dict[str, Response], some: dict[str, Respondent], report: Report) -> None:
    stored = defaultdict(list)
    for answer in Answer.objects.filter(response__in=[known[name] for name in some if name in known]):
        stored[answer.response_id].append(answer)
    responses = {name: known.get(name) or _new_response(survey, name, one) for name, one in some.items()}
    answers = [
        answer
        for name, response in responses.items()
        for answer in _changes(response, stored[response.pk], some[name], report)
    ]
    if answers and not report.dry_run:
        with transaction.atomic():
            # As upserts, so that the same file imported twice at once gives what one import does.
            new = {name: response for name, response in responses.items() if not response.pk}
            Response.objects.bulk_create(new.values(), ignore_conflicts=True)
            for name, pk in (
                survey.responses.filter(respondent__in=new)
                .exclude(respondent="")
                .values_list("respondent", "pk")
            ):
                new[name].pk = pk
            Answer.objects.bulk_create(
                answers,
                update_conflicts=True,
                unique_fields=["response", "segment", "position"],
                update_fields=["purpose", "words"],
            )


def import_responses(
    file: BinaryIO, *, survey: str = "", dry_run: bool = False, max_rows: int = MAX_ROWS
) -> Report:
    """Raises TableError, before anything is written, if the file as a whole cannot be used."""
    report = Report(dry_run=dry_run)
    for slug, respondents in read_responses(file, survey, report, max_rows).items():
        report.respondents += len(respondents)
        if not (target := Survey.objects.filter(slug=slug).first()):
            # Closed, or anybody who guessed its link could answer.
            fields = {"title": slug, "closes_at": timezone.now()}
            target = (
                Survey(slug=slug) if dry_run else Survey.objects.get_or_create(slug=slug, defaults=fields)[0]
            )
        known = {str(response): response for response in target.responses.all()} if target.pk else {}
        names = list(respondents)
        for start in range(0, len(names), RESPONDENTS_AT_ONCE):
            some = {name: respondents[name] for name in names[start : start + RESPONDENTS_AT_ONCE]}
            _store(target, known, some, report)
    return report
