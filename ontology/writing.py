"""Bringing the tables into line with records. Rows that stay keep their ids."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Model

from ontology import models
from ontology.labels import choose_label
from ontology.merging import Keyed
from ontology.records import Kind

DELETED_AT_ONCE = 900


def _run(statement: str, rows: list[tuple]) -> None:
    # The ORM's bulk queries spend most of their time building SQL, which a first run would wait for.
    adapt = connection.ops.adapt_datetimefield_value
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(
                statement, [[adapt(one) if isinstance(one, datetime) else one for one in row] for row in rows]
            )


def _delete(model: type[Model], ids: list[int]) -> None:
    for start in range(0, len(ids), DELETED_AT_ONCE):
        model._base_manager.filter(pk__in=ids[start : start + DELETED_AT_ONCE]).delete()


def _sync(
    model: type[Model], keys: str, values: str, rows: Iterable[tuple], *, prune: bool = True
) -> list[int]:
    """Make the table hold these rows, each the key columns and then the value columns.

    Returns the ids of its other rows, which are deleted first if `prune`.
    """
    columns, width = keys.split() + values.split(), len(keys.split())
    wanted = {row[:width]: row for row in rows}
    stale, changed = [], []
    for stored in model._base_manager.values_list(*columns, "pk"):
        row = wanted.pop(stored[:width], None)
        if row is None:
            stale.append(stored[-1])
        elif row != stored[:-1]:
            changed.append((*row[width:], stored[-1]))
    if prune:
        _delete(model, stale)
    table, *quoted = map(connection.ops.quote_name, [model._meta.db_table, *columns])
    _run(f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in quoted[width:])} WHERE id = %s", changed)
    marks = ", ".join(["%s"] * len(columns))
    _run(f"INSERT INTO {table} ({', '.join(quoted)}) VALUES ({marks})", list(wanted.values()))
    return stale


def write(whole: Keyed) -> None:
    language = settings.LANGUAGE_CODE
    terms, actions = (whole.tasks | whole.concepts).values(), whole.actions.values()

    rows: Iterable[tuple[Any, ...]] = (
        (term.uri, kind.value, choose_label(term.labels, language, language), term.retired, str(term.origin))
        for kind, part in ((Kind.TASK, whole.tasks), (Kind.CONCEPT, whole.concepts))
        for term in part.values()
    )
    # A segment protects its root, so old terms go only after the segments have let go of them.
    old_terms = _sync(models.Term, "uri", "kind name retired origin", rows, prune=False)
    ids = dict(models.Term.objects.values_list("uri", "pk"))
    rows = ((ids[t.uri], *label, models.label_key(label.text)) for t in terms for label in t.labels)
    _sync(models.Label, "term_id text language preferred", "folded", rows)
    rows = ((ids[term.uri], ids[parent]) for term in terms for parent in term.parents)
    _sync(models.Broader, "child_id parent_id", "", rows)

    rows = ((segment.slug, ids[segment.root], segment.position) for segment in whole.segments.values())
    _sync(models.Segment, "slug", "root_id position", rows)
    segments = dict(models.Segment.objects.values_list("slug", "pk"))
    rows = (
        (segments[word.segment], word.language, word.text, str(word.status), word.support, str(word.origin))
        for word in whole.words.values()
    )
    _sync(models.Word, "segment_id language text", "status support origin", rows)

    rows = (
        (ids[a.task], ids[a.concept], str(a.judgement), a.judged_by, a.judged_at, a.retired, str(a.origin))
        for a in actions
    )
    _sync(models.Action, "task_id concept_id", "judgement judged_by judged_at retired origin", rows)
    stored = models.Action.objects.values_list("task__uri", "concept__uri", "pk")
    action_ids = {(task, concept): pk for task, concept, pk in stored}
    rows = ((action_ids[a.key], action_ids[child]) for a in actions for child in a.achieved_by)
    _sync(models.AchievedBy, "parent_id child_id", "", rows)
    rows = ((action_ids[action.key], *link) for action in actions for link in action.links)
    _sync(models.Link, "action_id url", "title", rows)
    rows = [
        *((ids[term.uri], None, *target) for term in terms for target in term.targets),
        *((None, action_ids[action.key], *target) for action in actions for target in action.targets),
    ]
    _sync(models.PlaceTarget, "concept_id action_id kind feature word", "", rows)
    _delete(models.Term, old_terms)
