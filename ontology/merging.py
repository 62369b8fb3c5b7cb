"""What an ontology becomes when records are merged into it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, TypeVar

from ontology.labels import choose_label, fold, tidy
from ontology.records import (
    ActionKey,
    ActionRecord,
    Judgement,
    LabelRecord,
    LinkRecord,
    Ontology,
    SegmentRecord,
    TermRecord,
    WordRecord,
    WordStatus,
)

Value = TypeVar("Value")


@dataclass
class Keyed:
    """An ontology by key, with every field stated and every list sorted, so that equal means the same."""

    tasks: dict[str, TermRecord] = field(default_factory=dict)
    concepts: dict[str, TermRecord] = field(default_factory=dict)
    segments: dict[str, SegmentRecord] = field(default_factory=dict)
    actions: dict[ActionKey, ActionRecord] = field(default_factory=dict)
    words: dict[tuple[str, str, str], WordRecord] = field(default_factory=dict)

    @classmethod
    def of(cls, whole: Ontology) -> "Keyed":
        return cls(
            {task.uri: task for task in whole.tasks},
            {concept.uri: concept for concept in whole.concepts},
            {segment.slug: segment for segment in whole.segments},
            {action.key: action for action in whole.actions},
            {(word.segment, word.language, word.text): word for word in whole.words},
        )

    def name(self, uri: str, language: str) -> str:
        term = self.tasks.get(uri) or self.concepts.get(uri)
        return (term and choose_label(term.labels, language, language)) or uri

    def action_name(self, key: ActionKey, language: str) -> str:
        return f"{self.name(key.task, language)} + {self.name(key.concept, language)}"


@dataclass(frozen=True)
class Author:
    """What new records get where they say nothing themselves."""

    origin: str
    name: str = ""
    time: datetime | None = None


def _last(values: Iterable[Value | None], default: Value) -> Value:
    for value in values:
        if value is not None:
            default = value
    return default


def _labels(old: list[LabelRecord], records: list[TermRecord]) -> list[LabelRecord]:
    """The first preferred label given for a language wins; any other stays on as a synonym."""
    given = [
        LabelRecord(text, label.language.lower(), label.preferred)
        for record in records
        for label in record.labels
        if (text := tidy(label.text))
    ]
    if any(record.complete for record in records):
        # A file may leave out whole languages without losing them.
        languages = {label.language for label in given}
        old = [label for label in old if label.language not in languages]
    preferred = {label.language: label.text for label in reversed(given + old) if label.preferred}
    return sorted(
        {LabelRecord(text, language, preferred.get(language) == text) for text, language, _ in given + old}
    )


def _listed(name: str, old: Any, records: list[Any]) -> list[Any]:
    kept = [] if any(record.complete for record in records) else getattr(old, name)
    return kept + [entry for record in records for entry in getattr(record, name)]


def _term(old: TermRecord | None, records: list[TermRecord], author: Author) -> TermRecord:
    old = old or TermRecord(records[0].uri, retired=False, origin=author.origin)
    return TermRecord(
        old.uri,
        _labels(old.labels, records),
        sorted(set(_listed("parents", old, records))),
        sorted(set(_listed("targets", old, records))),
        _last((record.retired for record in records), old.retired),
        _last((record.origin for record in records), old.origin),
    )


def _action(old: ActionRecord | None, records: list[ActionRecord], author: Author) -> ActionRecord:
    old = old or ActionRecord(
        *records[0].key, Judgement.UNJUDGED, judged_by="", retired=False, origin=author.origin
    )
    judgement = _last((record.judgement for record in records), old.judgement)
    judge, time = old.judged_by, old.judged_at
    if any(record.complete for record in records):
        judge, time = "", None
    elif judgement != old.judgement:
        judge, time = author.name, author.time
    titles: dict[str, str] = {}
    for url, title in _listed("links", old, records):
        titles[url] = tidy(title) or titles.get(url, "")
    return ActionRecord(
        old.task,
        old.concept,
        judgement,
        sorted(set(map(ActionKey._make, _listed("achieved_by", old, records)))),
        sorted(map(LinkRecord._make, titles.items())),
        sorted(set(_listed("targets", old, records))),
        tidy(_last((record.judged_by for record in records), judge) or ""),
        _last((record.judged_at for record in records), time),
        _last((record.retired for record in records), old.retired),
        _last((record.origin for record in records), old.origin),
    )


def _word(old: WordRecord, records: list[WordRecord]) -> WordRecord:
    return replace(
        old,
        status=_last((record.status for record in records), old.status),
        support=_last((record.support for record in records), old.support),
        origin=_last((record.origin for record in records), old.origin),
    )


def _grouped(pairs: Iterable[tuple[Any, Value]]) -> dict[Any, list[Value]]:
    groups: dict[Any, list[Value]] = {}
    for key, record in pairs:
        groups.setdefault(key, []).append(record)
    return groups


def merged_records(stored: Keyed, incoming: Ontology, author: Author) -> Keyed:
    """Each thing that `incoming` mentions, once, as it will be stored."""
    result = Keyed()
    for part in ("tasks", "concepts"):
        for uri, terms in _grouped((term.uri, term) for term in getattr(incoming, part)).items():
            getattr(result, part)[uri] = _term(getattr(stored, part).get(uri), terms, author)
    following = max((segment.position or 0 for segment in stored.segments.values()), default=-1) + 1
    for number, segment in enumerate(incoming.segments, following):
        old = result.segments.get(segment.slug) or stored.segments.get(segment.slug)
        result.segments[segment.slug] = replace(
            segment, position=_last([old.position if old else None, segment.position], number)
        )
    for key, actions in _grouped((action.key, action) for action in incoming.actions).items():
        result.actions[key] = _action(stored.actions.get(key), actions, author)
    keyed_words = (((word.segment, word.language.lower(), fold(word.text)), word) for word in incoming.words)
    for (slug, language, text), words in _grouped(keyed_words).items():
        new = WordRecord(slug, text, language, WordStatus.COUNTED, 0, author.origin)
        result.words[slug, language, text] = _word(stored.words.get((slug, language, text), new), words)
    return result
