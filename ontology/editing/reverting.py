"""Taking an edit back, unless that would undo what somebody has done since."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import ForeignKey
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils.translation import gettext as _

from ontology.editing.journal import TABLES, Journal, Stale, row_of, table_of
from ontology.editing.models import Edit, EditedRow
from ontology.hierarchy import parents_above, refuse_loop
from ontology.loops import find_loop
from ontology.models import AchievedBy, Broader
from ontology.records import OntologyError

REFERENCES = [
    (table, field.attname, table_of(field.related_model))
    for table, model in TABLES.items()
    for field in model._meta.concrete_fields
    if isinstance(field, ForeignKey)
]


def revert(journal: Journal, edit: Edit) -> None:
    if other := Edit.objects.filter(reverts=edit).first():
        raise Stale(_("%(author)s has already reverted this.") % {"author": other.author})
    if not edit.revertible:
        raise OntologyError(_("This import was too large to be reverted."))
    by_table: dict[str, list[EditedRow]] = defaultdict(list)
    for row in edit.rows.order_by("-pk"):
        by_table[row.table].append(row)
    try:
        with transaction.atomic():
            for table, rows in by_table.items():
                _restore(journal, edit, table, rows)
    except IntegrityError:
        subjects = edit.rows.values("subject")
        raise _refusal(edit, subject__in=subjects) from None
    _refuse_loose_ends(edit, by_table)
    _refuse_removing_what_is_used(by_table)
    _refuse_loops(by_table)
    journal.edit.reverts = edit
    journal.say(_("Reverted: %(summary)s"), summary=edit.summary)


def _refusal(edit: Edit, **rows: Any) -> Stale:
    later = EditedRow.objects.filter(edit__gt=edit.pk, **rows).select_related("edit").order_by("-pk")
    # A change and its revert cancel out, so the one in the way is a change that still stands.
    standing = later.filter(edit__reverted_by=None).exclude(edit__reverts__gt=edit.pk)
    if not (row := standing.first() or later.first()):
        return Stale(_("Not reverted: that would undo a later change, made outside the workbench."))
    message = _("Not reverted: that would undo a later change by %(author)s. Revert that first: %(summary)s")
    return Stale(message % {"author": row.edit.author, "summary": row.edit.summary})


def _restore(journal: Journal, edit: Edit, table: str, rows: list[EditedRow]) -> None:
    model = TABLES[table]
    found = model.objects.in_bulk([row.row_id for row in rows])
    updates = []
    for row in rows:
        instance = found.get(row.row_id)
        if (instance is None) != (row.after is None):
            raise _refusal(edit, table=table, row_id=row.row_id)
        if row.after:
            # Only the columns that the edit wrote count, so a later change to others survives.
            written = [
                name for name, value in row.after.items() if not row.before or row.before[name] != value
            ]
            now = row_of(instance)
            if any(now[name] != row.after[name] for name in written):
                # A term's name follows its labels, so the change in the way may be in another table.
                same = {"subject": row.subject} if table == "term" else {"table": table, "row_id": row.row_id}
                raise _refusal(edit, **same)
            if row.before:
                updates.append((instance, {name: row.before[name] for name in written}))
    journal.remove(*(found[row.row_id] for row in rows if row.before is None))
    # A language has one preferred label, so one must step down before another steps up.
    for instance, values in sorted(updates, key=lambda update: update[1].get("preferred", False)):
        journal.change(instance, **values)
    journal.add_all([model(**row.before) for row in rows if row.before and not row.after])


def _ids(rows: Iterable[EditedRow], column: str) -> set[int]:
    return {row.before[column] for row in rows if row.before} - {None}


def _refuse_loose_ends(edit: Edit, by_table: dict[str, list[EditedRow]]) -> None:
    for table, column, target in REFERENCES:
        removed = [row.row_id for row in by_table[target] if row.before is None]
        if user := TABLES[table].objects.filter(**{f"{column}__in": removed}).first():
            raise _refusal(edit, table=table, row_id=user.pk)
        needed = _ids(by_table[table], column)
        if gone := needed - set(TABLES[target].objects.filter(pk__in=needed).values_list("pk", flat=True)):
            raise _refusal(edit, table=target, row_id__in=gone)
    shorter = {row.after["term_id"] for row in by_table["label"] if row.after and not row.before}
    if bare := TABLES["term"].objects.filter(pk__in=shorter, labels=None).first():
        raise _refusal(edit, table="label", subject=f"terms:{bare.pk}")


def _refuse_removing_what_is_used(by_table: dict[str, list[EditedRow]]) -> None:
    """Other apps may refer to a segment or a concept too."""
    for table, model in TABLES.items():
        removed = [row.row_id for row in by_table[table] if row.before is None]
        relations: Any = get_candidate_relations_to_delete(model._meta)
        for relation in relations:
            if relation.related_model._base_manager.filter(
                **{f"{relation.field.name}__in": removed}
            ).exists():
                raise OntologyError(_("Not reverted: what it added is in use. Retire that instead."))


def _refuse_loops(by_table: dict[str, list[EditedRow]]) -> None:
    for edges in (Broader, AchievedBy):
        parents = parents_above(_ids(by_table[table_of(edges)], "child_id"), edges)
        if loop := find_loop(parents):
            refuse_loop(loop[0], parents[loop[0]], edges)
