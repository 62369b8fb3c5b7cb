"""From the database to records, and from records to the database."""

from collections.abc import Collection
from contextlib import nullcontext
from typing import Any

from django.db import IntegrityError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ontology import models, revisions
from ontology.checking import check
from ontology.merging import Author, Keyed, merged_records
from ontology.records import (
    ActionKey,
    ActionRecord,
    LabelRecord,
    LinkRecord,
    Ontology,
    OntologyError,
    Origin,
    SegmentRecord,
    TargetRecord,
    TermRecord,
    WordRecord,
)
from ontology.report import PARTS, Report
from ontology.writing import write

Ids = Collection[int] | None


def _rows(rows: QuerySet, ids: Ids, owner: str, *columns: str) -> Any:
    chosen = rows.filter(**{f"{owner}__isnull": False} if ids is None else {f"{owner}__in": ids})
    return chosen.values_list(owner, *columns)


def _fill(records: dict[int, Any], name: str, rows: Any, make: Any) -> None:
    for pk, *values in rows:
        # A reader that takes no lock may meet the rows of something made since it began.
        if pk in records:
            getattr(records[pk], name).append(make(*values))
    for record in records.values():
        getattr(record, name).sort()


def read_terms(model: type[models.Term], ids: Ids = None) -> dict[int, TermRecord]:
    """Tasks or concepts by id: all, or those of `ids` that exist."""
    terms = {
        pk: TermRecord(uri, retired=retired, origin=origin)
        for pk, uri, retired, origin in _rows(model.objects.all(), ids, "pk", "uri", "retired", "origin")
    }
    # Tasks are few, so it pays to ask for their rows alone.
    ids = list(terms) if model is models.Task else ids
    labels = models.Label.objects.all()
    _fill(terms, "labels", _rows(labels, ids, "term", *LabelRecord._fields), LabelRecord)
    _fill(terms, "parents", _rows(models.Broader.objects.all(), ids, "child", "parent__uri"), str)
    targets = _rows(models.PlaceTarget.objects.all(), ids, "concept", *TargetRecord._fields)
    _fill(terms, "targets", targets, TargetRecord)
    return terms


def read_actions(ids: Ids = None) -> dict[int, ActionRecord]:
    columns = "task__uri", "concept__uri", "judgement", "judged_by", "judged_at", "retired", "origin"
    actions = {
        pk: ActionRecord(task, concept, judgement, [], [], [], *rest)
        for pk, task, concept, judgement, *rest in _rows(models.Action.objects.all(), ids, "pk", *columns)
    }
    edges = _rows(models.AchievedBy.objects.all(), ids, "parent", "child__task__uri", "child__concept__uri")
    _fill(actions, "achieved_by", edges, ActionKey)
    _fill(actions, "links", _rows(models.Link.objects.all(), ids, "action", *LinkRecord._fields), LinkRecord)
    targets = _rows(models.PlaceTarget.objects.all(), ids, "action", *TargetRecord._fields)
    _fill(actions, "targets", targets, TargetRecord)
    return actions


def read_segments() -> dict[int, SegmentRecord]:
    rows = models.Segment.objects.values_list("pk", "slug", "root__uri", "position")
    return {pk: SegmentRecord(slug, root, position) for pk, slug, root, position in rows}


def read_words(segments: Ids = None) -> list[WordRecord]:
    columns = "segment__slug", "text", "language", "status", "support", "origin"
    rows = sorted(row[1:] for row in _rows(models.Word.objects.all(), segments, "segment", *columns))
    return [WordRecord(*row) for row in rows]


def read() -> Ontology:
    """Everything, in an order that does not depend on ids. Inside `revisions.editing()` it is a snapshot."""
    return Ontology(
        sorted(read_terms(models.Task).values(), key=lambda term: term.uri),
        sorted(read_terms(models.Concept).values(), key=lambda term: term.uri),
        sorted(read_segments().values(), key=lambda segment: (segment.position, segment.slug)),
        sorted(read_actions().values(), key=lambda action: action.key),
        read_words(),
    )


def merge(
    incoming: Ontology,
    *,
    dry_run: bool = False,
    replace: bool = False,
    origin: str = Origin.IMPORTED,
    by: str = "",
) -> Report:
    """Store all of the records or, raising OntologyError, none. With `replace`, remove everything else.

    New records get `origin`, and new judgements are signed `by`, unless they say otherwise.
    """
    # On SQLite the lock holds up travellers too, so a preview does without it.
    with nullcontext() if dry_run else revisions.editing():
        before = Keyed.of(read())
        kept = Keyed() if replace else before
        mentioned = merged_records(kept, incoming, Author(origin, by, timezone.now() if by else None))
        after = Keyed(**{part: getattr(kept, part) | getattr(mentioned, part) for part in PARTS})
        report, changed = Report(dry_run=dry_run), Keyed()
        for part in PARTS:
            records = getattr(mentioned, part)
            report.merged += len(getattr(incoming, part)) - len(records)
            for key in getattr(before, part) | records if replace else records:
                if report.count(part, key, before, after) != "unchanged" and key in records:
                    getattr(changed, part)[key] = records[key]
        # What is unchanged may point at something that a replacement removes.
        check(after if replace else changed, after)
        if report.changes and not dry_run:
            try:
                with revisions.wholesale():
                    write(after)
            except IntegrityError as error:
                raise OntologyError(_("That conflicts with what is stored: %s") % error.args[0]) from error
    return report


def clear() -> None:
    """Leave an empty ontology, which the starter does not fill again. Nothing else may refer to it."""
    with revisions.wholesale(), connection.cursor() as cursor:
        for table in {model._meta.db_table for model in revisions.WATCHED}:
            cursor.execute(f"DELETE FROM {table}")
