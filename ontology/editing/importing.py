"""Importing a file that an expert has previewed, as one step of the history."""

import zlib
from collections.abc import Callable
from hashlib import sha256
from typing import Any, TypeVar

from django.db import transaction
from django.utils.translation import gettext as _

from ontology import store
from ontology.editing.journal import recording
from ontology.editing.models import Edit, Upload
from ontology.exchange import import_file, parse_file
from ontology.records import OntologyError
from ontology.report import Report

Result = TypeVar("Result")


def fingerprint(report: Report) -> str:
    changes = {part: counts | {"unchanged": 0} for part, counts in report.counts.items()}
    return sha256(repr(changes).encode()).hexdigest()


def preview(upload: Upload, replace: bool) -> Report:
    data = zlib.decompress(upload.compressed)
    return import_file(data, upload.name, dry_run=True, replace=replace, by=upload.author)


def import_previewed(upload: Upload, seen: str | None, replace: bool) -> Edit | Report:
    """Import the file if it does what the preview said (`seen`, its fingerprint); else preview again."""
    name, author = upload.name, upload.author
    # Parsed first, because on SQLite the edit's lock keeps travellers waiting too.
    records = parse_file(zlib.decompress(upload.compressed), name, replace).records
    with transaction.atomic():
        with recording(author) as journal, journal.watching():
            report = store.merge(records, replace=replace, by=author)
            journal.say(
                _("Imported %(name)s: %(created)d created, %(updated)d updated, %(removed)d removed"),
                name=name,
                created=report.created,
                updated=report.updated,
                removed=report.removed,
            )
        if fingerprint(report) != seen:
            transaction.set_rollback(True)
            return report
    return journal.edit


def plainly(work: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    """For work in another process: a refusal comes back as the plain class, which survives pickling."""
    try:
        return work(*args, **kwargs)
    except OntologyError as error:
        raise OntologyError(str(error)) from None
