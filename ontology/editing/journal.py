"""Writing rows in such a way that the history can take them back, and every worker hears of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model
from django.utils.translation import gettext as _

from ontology import revisions
from ontology.editing.models import Edit, EditedRow
from ontology.records import OntologyError

Row = dict[str, Any]
Saved = TypeVar("Saved", bound=Model)
TABLES: dict[str, Any] = {
    str(model._meta.model_name): model for model in revisions.WATCHED if not model._meta.proxy
}
# An import that writes more is listed in the history, but its rows are not kept.
MAX_ROWS = 20_000
NAMED = 8


class Stale(OntologyError):
    """A colleague changed what the expert was looking at."""


def table_of(instance: Any) -> str:
    return instance._meta.concrete_model._meta.model_name


def row_of(instance: Model) -> Row:
    return _plain(
        {field.attname: getattr(instance, field.attname) for field in instance._meta.concrete_fields}
    )


def _plain(row: Row) -> Row:
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in row.items()}


def _subjects(table: str, row: Row) -> list[tuple[str, int]]:
    watched = revisions.WATCHED[TABLES[table]].items()
    return [
        (subject, pk)
        for subject, columns in watched
        for name in columns
        if (pk := row["id" if name == "pk" else name])
    ]


def listed(names: Sequence[object]) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:NAMED])
    if len(names) <= NAMED:
        return shown
    return _("%(names)s and %(count)d more") % {"names": shown, "count": len(names) - NAMED}


def last_author(**row: Any) -> str:
    """Who last edited the rows that these filters on EditedRow select."""
    authors = EditedRow.objects.filter(**row).order_by("-pk").values_list("edit__author", flat=True)
    return authors.first() or _("Someone else")


class Journal:
    """The rows of one edit. Its queries call no `save` and send no signals."""

    def __init__(self, edit: Edit) -> None:
        self.edit = edit
        self.rows: dict[tuple[str, int], tuple[Row | None, Row | None]] = {}

    def say(self, summary: str, /, **values: object) -> None:
        self.edit.summary = summary % values

    def add(self, instance: Saved) -> Saved:
        self.add_all([instance])
        return instance

    def add_all(self, instances: Sequence[Model]) -> None:
        if instances:
            for instance in TABLES[table_of(instances[0])].objects.bulk_create(instances):
                self._note(instance, None, row_of(instance))

    def change(self, *instances: Model, **values: Any) -> None:
        if instances:
            TABLES[table_of(instances[0])].objects.filter(pk__in=[one.pk for one in instances]).update(
                **values
            )
        for instance in instances:
            before = row_of(instance)
            for name, value in values.items():
                setattr(instance, name, value)
            self._note(instance, before, row_of(instance))

    def remove(self, *instances: Model) -> None:
        """Delete rows, and nothing that refers to them."""
        with connection.cursor() as cursor:
            for instance in instances:
                cursor.execute(f"DELETE FROM {instance._meta.db_table} WHERE id = %s", [instance.pk])
                self._note(instance, row_of(instance), None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Note what other code writes, by comparing every table before and after."""
        before = {table: {row[0]: row for row in _scan(table)} for table in TABLES}
        yield
        for table, old in before.items():
            for row in _scan(table):
                self._compare(table, old.pop(row[0], None), row)
            for row in old.values():
                self._compare(table, row, None)

    def _compare(self, table: str, old: tuple | None, new: tuple | None) -> None:
        if old != new and len(self.rows) <= MAX_ROWS:
            names = [field.attname for field in TABLES[table]._meta.concrete_fields]
            before, after = (
                _plain(dict(zip(names, row, strict=True))) if row else None for row in (old, new)
            )
            self.rows[table, (old or new or ())[0]] = before, after

    def _note(self, instance: Model, before: Row | None, after: Row | None) -> None:
        key = table_of(instance), instance.pk
        self.rows[key] = self.rows.get(key, (before,))[0], after

    def close(self) -> None:
        changed = {key: pair for key, pair in self.rows.items() if pair[0] != pair[1]}
        if not changed:
            return
        self.edit.revertible = len(changed) <= MAX_ROWS
        self.edit.save()
        touched: dict[str, set[int]] = defaultdict(set)
        renamed, kept = set(), []
        for (table, pk), (before, after) in changed.items():
            subjects = [subject for row in (after, before) if row for subject in _subjects(table, row)]
            for subject, subject_id in subjects:
                touched[subject].add(subject_id)
            if table == "label" and ("term", subjects[0][1]) not in changed:
                renamed.add(subjects[0][1])
            page = "{}:{}".format(*subjects[0])
            kept.append(
                EditedRow(edit=self.edit, table=table, row_id=pk, subject=page, before=before, after=after)
            )
        if self.edit.revertible:
            EditedRow.objects.bulk_create(kept)
        for term_id in renamed:
            revisions.refresh_name(term_id)
        revisions.publish(**touched)


def _scan(table: str) -> Iterable[tuple]:
    return TABLES[table].objects.order_by().values_list().iterator()


@contextmanager
def recording(author: str, key: str = "") -> Iterator[Journal]:
    """One edit, all or nothing, while nobody else edits. If nothing changes, `journal.edit` stays unsaved."""
    with revisions.editing():
        journal = Journal(Edit(author=author, key=key))
        yield journal
        journal.close()
