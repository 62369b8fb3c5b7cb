"""An ontology as one table, with a row for each task, concept, segment, action and word."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ontology.exchange.parsed import target_text
from ontology.exchange.table_layout import AND, COLUMNS, LOOSE_SEPARATORS, join
from ontology.labels import best_label, fold
from ontology.records import Ontology, TermRecord
from spreadsheets import Cell

# A longer list goes on in further rows, so that no cell outgrows a spreadsheet's limit.
PER_CELL = 25


def _references(terms: list[TermRecord], language: str) -> dict[str, str]:
    """What other rows call each term: its name if no other has it and it can pass for nothing else."""
    uses = Counter(
        key for term in terms for key in {fold(label.text) for label in term.labels if label.preferred}
    )
    references = {}
    for term in terms:
        label = best_label(term.labels, language, language)
        clear = label and label.preferred and uses[fold(label.text)] == 1 and not {"+", ":"} & set(label.text)
        references[term.uri] = label.text if label and clear else term.uri
    return references


def _continued(cells: dict[str, Any], lists: dict[str, list[str]]) -> Iterator[dict[str, Any]]:
    for start in range(0, max(1, *map(len, lists.values())), PER_CELL):
        row = dict(cells)
        for column, entries in lists.items():
            some = entries[start : start + PER_CELL]
            if column == "links":
                row[column] = "\n".join(some)
            else:
                row[column] = join(some, LOOSE_SEPARATORS) if column.startswith("synonyms") else join(some)
        yield row


def _term_rows(kind: str, term: TermRecord, names: dict[str, str], default: str) -> Iterator[dict[str, Any]]:
    shown = best_label(term.labels, default, default)
    language = shown.language if shown else default
    cells = {
        "type": kind,
        "language": language,
        "retired": term.retired,
        "origin": term.origin,
        "uri": term.uri,
    }
    lists = {"parent": [names[uri] for uri in term.parents], "places": list(map(target_text, term.targets))}
    for label in term.labels:
        suffix = "" if label.language == language else f"@{label.language}"
        if label.preferred:
            cells[f"label{suffix}" if suffix else kind] = label.text
        else:
            lists.setdefault(f"synonyms{suffix}", []).append(label.text)
    return _continued(cells, lists)


def _rows(whole: Ontology, language: str) -> Iterator[dict[str, Any]]:
    names = _references(whole.tasks, language) | _references(whole.concepts, language)
    for segment in whole.segments:
        yield {
            "type": "segment",
            "segment": segment.slug,
            "concept": names[segment.root],
            "position": segment.position,
        }
    for kind, terms in (("task", whole.tasks), ("concept", whole.concepts)):
        for term in terms:
            yield from _term_rows(kind, term, names, language)
    for action in whole.actions:
        cells = {"type": "action", "task": names[action.task], "concept": names[action.concept]}
        stated = ("judgement", "judged_by", "judged_at", "retired", "origin")
        yield from _continued(
            cells | {name: getattr(action, name) for name in stated},
            {
                "achieved_by": [names[task] + AND + names[concept] for task, concept in action.achieved_by],
                "places": list(map(target_text, action.targets)),
                "links": [f"{url} {title}".strip() for url, title in action.links],
            },
        )
    for word in whole.words:
        stated = ("segment", "language", "status", "support", "origin")
        yield {"type": "word", "word": join([word.text], LOOSE_SEPARATORS)} | {
            name: getattr(word, name) for name in stated
        }


def table(whole: Ontology, language: str) -> tuple[list[str], Iterator[list[Cell]]]:
    """The header and the rows."""
    rows = list(_rows(whole, language))
    header = COLUMNS + sorted({column for row in rows for column in row}.difference(COLUMNS))
    return header, ([row.get(column) for column in header] for row in rows)
