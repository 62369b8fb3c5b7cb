"""An ontology from a table: an export, a plain list of concepts and parents, or anything between."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.utils.text import slugify
from django.utils.translation import gettext as _

from ontology.exchange import parsed
from ontology.exchange.names import Names
from ontology.exchange.table_layout import AND, COLUMNS, LOOSE_SEPARATORS, column_for, split
from ontology.labels import fold
from ontology.records import (
    ActionKey,
    ActionRecord,
    Judgement,
    LabelRecord,
    LinkRecord,
    Ontology,
    OntologyError,
    SegmentRecord,
    TermRecord,
    WordRecord,
)
from spreadsheets import read_table

Cells = defaultdict[str, str]
TYPES = ("task", "concept", "segment", "action", "word")
LISTS = {"parent", "synonyms", "achieved_by", "places", "links"}
TOTAL = re.compile(r"(?:(?:grand |sub-?)?totals?|合計)[:\s\d]*")


def _is_total(cells: Cells) -> bool:
    """A spreadsheet's summary line: “Total”, and beside it nothing but numbers."""
    texts = [fold(text) for text in cells.values() if not re.fullmatch(r"[\d\s.,]*", text)]
    return len(texts) == 1 and bool(TOTAL.fullmatch(texts[0]))


def _type_of(cells: Cells) -> str | None:
    if cells["type"]:
        if fold(cells["type"]) not in TYPES:
            message = _("“%(type)s” is not a type of row. Write one of: %(types)s.")
            raise OntologyError(message % {"type": cells["type"][:80], "types": ", ".join(TYPES)})
        return fold(cells["type"])
    if cells["word"]:
        return "word"
    if cells["task"]:
        return "action" if cells["concept"] or cells["segment"] else "task"
    if (
        cells["concept"]
        or cells["uri"]
        or any(text for name, text in cells.items() if name.startswith("label"))
    ):
        return "concept"
    return "segment" if cells["segment"] else None


def _needed(cells: Cells, *columns: str) -> str:
    for column in columns:
        if cells[column]:
            return cells[column]
    raise OntologyError(_("The column “%s” is empty.") % columns[0])


class _Reader:
    def __init__(self, stored: Ontology, language: str, columns: list[str], replace: bool) -> None:
        self.language, self.columns = language, set(columns)
        self.result = parsed.Parsed(intended=self.columns >= set(COLUMNS))
        self.records = self.result.records
        self.names = {"task": Names("task", stored.tasks), "concept": Names("concept", stored.concepts)}
        self.terms = {"task": self.records.tasks, "concept": self.records.concepts}
        self.replace = replace
        self.roots = {} if replace else {segment.slug: segment.root for segment in stored.segments}
        self.actions = set() if replace else {action.key for action in stored.actions}
        self.implied: list[str] = []

    def language_of(self, cells: Cells) -> str:
        return cells["language"].replace("_", "-") or self.language

    def stated(self, record: TermRecord | ActionRecord, cells: Cells) -> None:
        record.targets = list(map(parsed.target, split(cells["places"])))
        record.retired, record.origin = parsed.flag(cells["retired"]), fold(cells["origin"]) or None
        record.complete = bool(record.origin) and self.columns >= LISTS

    def keep(self, kind: str, term: TermRecord, name: str = "") -> TermRecord:
        names = self.names[kind]
        if self.replace and not term.labels and term.uri in names.stored and term.uri not in names.listed:
            term.labels = [label for label in names.stored[term.uri].labels if label.preferred]
        names.add(term, name)
        self.terms[kind].append(term)
        return term

    def refer(self, kind: str, name: str, cells: Cells) -> str:
        names = self.names[kind]
        uri = names.meant(name)
        if uri is None:
            self.implied.append(name)
            return self.keep(kind, names.new(name, self.language_of(cells))).uri
        if self.replace and uri not in names.listed:
            self.keep(kind, TermRecord(uri))
        return uri

    def term(self, kind: str, cells: Cells) -> TermRecord:
        names, language = self.names[kind], self.language_of(cells)
        name = cells[kind] or cells["label"]
        labels = [LabelRecord(text, language) for text in split(cells["synonyms"], LOOSE_SEPARATORS)]
        for column, text in cells.items():
            role, _at, tag = column.partition("@")
            if tag and text:
                texts = [text] if role == "label" else split(text, LOOSE_SEPARATORS)
                labels += [LabelRecord(one, tag, role == "label") for one in texts]
        if cells["uri"]:
            term = TermRecord(cells["uri"], [LabelRecord(name, language, True)] if name else [])
        else:
            first = (
                LabelRecord(name, language) if name else next((one for one in labels if one.preferred), None)
            )
            name, language, _preferred = first or LabelRecord(_needed(cells, kind))
            uri = names.called(name)
            term = TermRecord(uri) if uri else names.new(name, language)
        self.keep(kind, term, name)
        term.labels += labels
        names.add(term)
        self.stated(term, cells)
        # Without a URI the row only names a term, and gives no label to take the place of the stored ones.
        term.complete &= bool(cells["uri"])
        return term

    def segment_named(self, name: str) -> str:
        slug = name if name in self.roots else slugify(name, allow_unicode=True)
        if slug in self.roots:
            return slug
        root = self.names["concept"].meant(name)
        for slug, uri in self.roots.items():
            if uri == root:
                return slug
        raise OntologyError(_("There is no segment “%s”.") % name[:80])

    def parents(self, kind: str, term: TermRecord, cells: Cells) -> None:
        term.parents = [self.refer(kind, name, cells) for name in split(cells["parent"])]
        if kind == "concept" and cells["segment"] and not term.parents:
            root = self.roots[self.segment_named(cells["segment"])]
            term.parents = [root] if root != term.uri else []

    def segment(self, cells: Cells) -> None:
        name = _needed(cells, "segment", "label", "concept")
        # An export's slugs are taken as they are.
        slug = name if self.result.intended and " " not in name else slugify(name, allow_unicode=True)
        if cells["concept"] or slug not in self.roots:
            self.roots[slug] = self.refer("concept", cells["concept"] or name, cells)
        self.records.segments.append(SegmentRecord(slug, self.roots[slug], parsed.count(cells["position"])))

    def action(self, cells: Cells) -> ActionRecord:
        if cells["segment"] and not cells["concept"]:
            concept = self.roots[self.segment_named(cells["segment"])]
        else:
            concept = self.refer("concept", _needed(cells, "concept"), cells)
        action = ActionRecord(self.refer("task", _needed(cells, "task"), cells), concept)
        self.stated(action, cells)
        action.judgement = parsed.judgement(cells["judgement"] if "judgement" in self.columns else "yes")
        action.judged_by, action.judged_at = cells["judged_by"] or None, parsed.moment(cells["judged_at"])
        lines = (line.split(maxsplit=1) for line in cells["links"].splitlines())
        action.links = [LinkRecord(*parts) for parts in lines if parts]
        self.records.actions.append(action)
        self.actions.add(action.key)
        return action

    def achieved_by(self, action: ActionRecord, cells: Cells) -> None:
        for text in split(cells["achieved_by"]):
            task, _and, concept = (part.strip() for part in text.partition(AND if AND in text else "+"))
            if not task or not concept:
                raise OntologyError(_("“%s” is not an action. Write it as in “buy + book”.") % text[:80])
            key = ActionKey(self.refer("task", task, cells), self.refer("concept", concept, cells))
            action.achieved_by.append(key)
            if key not in self.actions:
                self.actions.add(key)
                self.implied.append(text)
                self.records.actions.append(ActionRecord(*key, Judgement.MAKES_SENSE))

    def words(self, cells: Cells) -> None:
        slug, language = self.segment_named(_needed(cells, "segment")), self.language_of(cells)
        stated = fold(cells["status"]) or None, parsed.count(cells["support"]), fold(cells["origin"]) or None
        for text in split(_needed(cells, "word", "label"), LOOSE_SEPARATORS):
            self.records.words.append(WordRecord(slug, text, language, *stated))


def _at(line: int, step: Callable, *arguments: object) -> Any:
    try:
        return step(*arguments)
    except OntologyError as error:
        raise OntologyError(_("Line %(line)d: %(problem)s") % {"line": line, "problem": error}) from None


def read(data: bytes, stored: Ontology, language: str, *, replace: bool = False) -> parsed.Parsed:
    """Rows may come in any order. Names are looked up in the file, and then in `stored`."""
    table = read_table(data, column_for, expected="concept, parent, synonyms, task, segment, word")
    reader = _Reader(stored, language, table.columns, replace)
    rows: dict[str | None, list[tuple[int, Cells]]] = defaultdict(list)
    for line, values in table.rows:
        cells = defaultdict(str, {column: text for column, text in values.items() if text})
        rows[None if _is_total(cells) else _at(line, _type_of, cells)].append((line, cells))

    terms = [
        (line, kind, _at(line, reader.term, kind, cells), cells)
        for kind in ("task", "concept")
        # Rows with a URI come first, so that rows which only name the same term find it.
        for line, cells in sorted(rows[kind], key=lambda row: not row[1]["uri"])
    ]
    for line, cells in rows["segment"]:
        _at(line, reader.segment, cells)
    for line, kind, term, cells in terms:
        _at(line, reader.parents, kind, term, cells)
    for line, action, cells in [
        (line, _at(line, reader.action, cells), cells) for line, cells in rows["action"]
    ]:
        _at(line, reader.achieved_by, action, cells)
    for line, cells in rows["word"]:
        _at(line, reader.words, cells)

    result = reader.result
    result.notes += table.notes
    result.skipped = len(rows[None])
    result.note(_("Lines skipped because they name nothing"), [str(line) for line, _cells in rows[None]])
    result.note(_("Columns that were not read"), table.unknown)
    result.note(_("Created because another row names them"), reader.implied)
    return result
