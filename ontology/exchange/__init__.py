"""Ontologies as files: SKOS and tables, in and out. The commands and the admin both come through here."""

import io
import re
from pathlib import PurePath

from django.conf import settings
from django.utils.translation import gettext as _

from ontology import revisions, store
from ontology.exchange import table_reading, table_writing
from ontology.exchange.parsed import Parsed
from ontology.models import Term
from ontology.records import OntologyError
from ontology.report import PARTS, Report
from spreadsheets import CONTENT_TYPES, TableError, write_table

MAX_BYTES = 64 * 1024**2
# By the extension that each is saved with.
FORMATS = {
    "ttl": "text/turtle",
    "rdf": "application/rdf+xml",
    "jsonld": "application/ld+json",
    **CONTENT_TYPES,
}
OTHER_EXTENSIONS = {
    **dict.fromkeys(["turtle", "nt", "n3"], "ttl"),
    **dict.fromkeys(["xml", "owl", "skos"], "rdf"),
    "json": "jsonld",
}
RDF_START = re.compile(rb"(\xef\xbb\xbf)?\s*(#.*\s+){0,100}+(?i:[<{\[]|@prefix|@base|prefix\s+\S*:)")


def format_of(filename: str) -> str | None:
    extension = PurePath(filename).suffix.lower().removeprefix(".")
    return extension if extension in FORMATS else OTHER_EXTENSIONS.get(extension)


def _read(data: bytes, filename: str, replace: bool) -> Parsed:
    format = format_of(filename)
    if format in CONTENT_TYPES or (format is None and not RDF_START.match(data)):
        return table_reading.read(data, store.read(), settings.LANGUAGE_CODE, replace=replace)
    # rdflib stays out of web workers until somebody needs it.
    from ontology.exchange import rdf_syntax, skos_reading

    stored = {} if replace else dict(Term.objects.values_list("uri", "kind"))
    return skos_reading.read(rdf_syntax.parse(data, PurePath(filename).stem), stored, settings.LANGUAGE_CODE)


def parse_file(data: bytes, filename: str, replace: bool) -> Parsed:
    """The records of a file, or OntologyError if it is too large, unreadable or holds none."""
    if len(data) > MAX_BYTES:
        raise OntologyError(_("The file is larger than %d MB.") % (MAX_BYTES // 1024**2))
    if not data.strip():
        raise OntologyError(_("The file is empty."))
    try:
        parsed = _read(data, filename, replace)
    except TableError as error:
        raise OntologyError(str(error)) from error
    if not parsed.intended and not any(getattr(parsed.records, part) for part in PARTS):
        raise OntologyError(
            " ".join([_("The file holds no concepts, tasks, actions or words."), *parsed.notes])
        )
    return parsed


def import_file(
    data: bytes, filename: str, *, dry_run: bool = False, replace: bool = False, by: str = ""
) -> Report:
    """Import all of a file or, raising OntologyError, none of it. A dry run is the preview.

    by: who signs the judgements that the file does not sign; by default, the file's name.
    """
    parsed = parse_file(data, filename, replace)
    signature = by or PurePath(filename).name[:150]
    report = store.merge(parsed.records, dry_run=dry_run, replace=replace, by=signature)
    report.skipped, report.notes = parsed.skipped, parsed.notes
    return report


def export_bytes(format: str) -> bytes:
    """The whole ontology in one of FORMATS."""
    with revisions.editing():
        whole = store.read()
    if format in CONTENT_TYPES:
        file = io.BytesIO()
        try:
            write_table(file, format, *table_writing.table(whole, settings.LANGUAGE_CODE))
        except TableError as error:
            raise OntologyError(str(error)) from error
        return file.getvalue()
    from ontology.exchange import skos_writing

    return skos_writing.serialise(whole, format)
