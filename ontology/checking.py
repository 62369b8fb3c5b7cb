"""The rules that records must meet before they are stored. The limits are those of the models' fields."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from ontology.hierarchy import loop_error
from ontology.loops import find_loop
from ontology.merging import Keyed
from ontology.models import AchievedBy, Action, Label, Link, PlaceTarget, Segment, Term, Word
from ontology.records import ActionRecord, OntologyError, SegmentRecord, TargetRecord, TermRecord, WordRecord


def _short(value: object) -> str:
    text = str(value)
    return text if len(text) <= 80 else text[:79] + "…"


def _check_value(model: type[Model], name: str, value: Any) -> None:
    field: Any = model._meta.get_field(name)
    try:
        field.clean(value, None)
        if isinstance(value, str) and not value.isprintable() and model not in (Label, Word):
            raise ValidationError(_("It holds a character that cannot be shown."))
    except ValidationError as error:
        raise OntologyError(f"{field.verbose_name} “{_short(value)}”: {error.messages[0]}") from None


def _require(keys: Iterable[Any], known: Container[Any], message: str) -> None:
    for key in keys:
        if key not in known:
            raise OntologyError(message % _short(key if isinstance(key, str) else " + ".join(key)))


class _Checker:
    def __init__(self, whole: Keyed) -> None:
        self.whole = whole
        # Most values, such as languages and origins, come thousands of times.
        self.value: Callable[..., None] = cache(_check_value)
        self.no_concept, self.no_task = _("There is no concept %s."), _("There is no task %s.")
        self.no_action, self.no_segment = _("There is no action %s."), _("There is no segment “%s”.")

    def fields(self, model: type[Model], record: object, *names: str) -> None:
        for name in names:
            self.value(model, name, getattr(record, name))

    def targets(self, targets: list[TargetRecord]) -> None:
        for target in targets:
            self.fields(PlaceTarget, target, "kind", "feature", "word")
            if bool(target.feature) != bool(target.word):
                raise OntologyError(_("Give both a feature and a word, or neither."))

    def term(self, term: TermRecord) -> None:
        self.fields(Term, term, "uri", "origin")
        if not term.labels:
            raise OntologyError(_("It has no label."))
        for label in term.labels:
            self.fields(Label, label, "text", "language")
        self.targets(term.targets)
        if term.uri not in self.whole.tasks:
            _require(term.parents, self.whole.concepts, self.no_concept)
        elif term.uri in self.whole.concepts:
            raise OntologyError(_("It cannot be both a task and a concept."))
        elif term.targets:
            raise OntologyError(_("Only concepts and actions lead to places."))
        else:
            _require(term.parents, self.whole.tasks, self.no_task)

    def segment(self, segment: SegmentRecord) -> None:
        self.fields(Segment, segment, "slug", "position")
        _require([segment.root], self.whole.concepts, self.no_concept)

    def action(self, action: ActionRecord) -> None:
        self.fields(Action, action, "judgement", "judged_by", "origin")
        _require([action.task], self.whole.tasks, self.no_task)
        _require([action.concept], self.whole.concepts, self.no_concept)
        _require(action.achieved_by, self.whole.actions, self.no_action)
        self.targets(action.targets)
        for link in action.links:
            self.fields(Link, link, "url", "title")

    def word(self, word: WordRecord) -> None:
        self.fields(Word, word, "text", "language", "status", "support", "origin")
        _require([word.segment], self.whole.segments, self.no_segment)


def name_of(part: str, key: Any, whole: Keyed) -> str:
    """A record as an expert would call it."""
    if part == "actions":
        return whole.action_name(key, settings.LANGUAGE_CODE)
    if part == "words":
        return f"{key[2]} ({key[0]})"
    return key if part == "segments" else whole.name(key, settings.LANGUAGE_CODE)


def check(changed: Keyed, whole: Keyed) -> None:
    """Raise OntologyError unless the changed records are sound, and leave the whole ontology so."""
    checker = _Checker(whole)
    rules: dict[str, Callable[[Any], None]] = {
        "tasks": checker.term,
        "concepts": checker.term,
        "segments": checker.segment,
        "actions": checker.action,
        "words": checker.word,
    }
    for part, rule in rules.items():
        for key, record in getattr(changed, part).items():
            try:
                rule(record)
            except OntologyError as error:
                raise OntologyError(f"{_short(name_of(part, key, whole))}: {error}") from None

    rooted: dict[str, str] = {}
    for slug, segment in whole.segments.items():
        if (other := rooted.setdefault(segment.root, slug)) != slug:
            message = _("The segments “%(one)s” and “%(other)s” cannot have the same root concept.")
            raise OntologyError(message % {"one": other, "other": slug})
    parents = {uri: term.parents for uri, term in (whole.tasks | whole.concepts).items()}
    if loop := find_loop(parents, changed.tasks | changed.concepts):
        raise loop_error([name_of("concepts", uri, whole) for uri in loop])
    if circle := find_loop({key: action.achieved_by for key, action in whole.actions.items()}):
        raise loop_error([name_of("actions", key, whole) for key in reversed(circle)], AchievedBy)
