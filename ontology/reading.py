"""Reading text with the ontology in the database.

Each worker keeps it in memory. A call costs one query for the revision; after an edit, only what the change
log names is read again. Ids in the answers are those of the tables.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from ontology import models, revisions
from ontology.records import LabelRecord, LinkRecord, TargetRecord, WordStatus
from ontology.text.graph import ActionEntry, SegmentEntry, TermEntry
from ontology.text.leads import Leads
from ontology.text.purposes import LONGEST_PURPOSE, Outcome, Reading
from ontology.text.reader import Reader, Topic

_lock = threading.RLock()
_held: tuple[revisions.Version, Reader] | None = None


def _rows(rows: QuerySet, owner: str, ids: set[int] | None, *columns: str) -> QuerySet:
    """Those of some owners, or with None of all."""
    wanted = {f"{owner}__isnull": False} if ids is None else {f"{owner}__in": ids}
    return rows.filter(**wanted).order_by("pk").values_list(owner, *columns)


def _grouped(
    model: Any, owner: str, ids: set[int] | None, make: Callable[..., Any], *columns: str
) -> dict[int, tuple]:
    found = defaultdict(list)
    for pk, *values in _rows(model.objects.all(), owner, ids, *columns).iterator():
        found[pk].append(make(*values))
    return defaultdict(tuple, {pk: tuple(values) for pk, values in found.items()})


def _targets(owner: str, ids: set[int] | None) -> dict[int, tuple]:
    return _grouped(models.PlaceTarget, owner, ids, TargetRecord, "kind", "feature", "word")


def _load_terms(reader: Reader, ids: set[int] | None) -> None:
    labels = _grouped(models.Label, "term", ids, LabelRecord, "text", "language", "preferred")
    parents, targets = _grouped(models.Broader, "child", ids, int, "parent"), _targets("concept", ids)
    for pk in ids or ():
        reader.graph.drop_term(pk)
    for pk, kind in _rows(models.Term.objects.live(), "pk", ids, "kind").iterator():
        reader.graph.put_term(TermEntry(pk, kind, labels[pk], parents[pk], targets[pk]))


def _load_actions(reader: Reader, ids: set[int] | None) -> None:
    children = _grouped(models.AchievedBy, "parent", ids, int, "child")
    links, targets = _grouped(models.Link, "action", ids, LinkRecord, "url", "title"), _targets("action", ids)
    for pk in ids or ():
        reader.graph.drop_action(pk)
    live = models.Action.objects.filter(retired=False)
    for pk, task, concept, judgement in _rows(live, "pk", ids, "task", "concept", "judgement"):
        reader.graph.put_action(
            ActionEntry(pk, task, concept, judgement, children[pk], links[pk], targets[pk])
        )


def _load_segments(reader: Reader, ids: set[int] | None) -> None:
    words = _grouped(models.Word, "segment", ids, lambda *word: word, "text", "status")
    segments = [
        SegmentEntry(*row)
        for row in _rows(models.Segment.objects.all(), "pk", ids, "slug", "root", "position")
    ]
    for pk in (ids or set()) - {segment.id for segment in segments}:
        reader.graph.drop_segment(pk)
        reader.vocabulary.put(pk, [])
    for segment in segments:
        reader.graph.put_segment(segment)
        blocked = [text for text, status in words[segment.id] if status == WordStatus.BLOCKED]
        reader.vocabulary.put(segment.id, [text for text, _status in words[segment.id]], blocked)


@contextmanager
def reader() -> Iterator[Reader]:
    """This worker's reader, up to date and unchanging within the block. Use one block for many texts."""
    global _held
    with _lock:
        # Read before the rows: an edit in between is then read again next time, and never missed.
        version = revisions.current()
        touched = revisions.changes_between(_held[0], version) if _held else None
        found = _held[1] if _held and touched is not None else Reader()
        # A reader that an error leaves half patched must not be kept.
        _held = None
        for load, ids in (
            (_load_terms, touched and touched.terms),
            (_load_actions, touched and touched.actions),
            (_load_segments, touched and touched.segments),
        ):
            if ids is None or ids:
                load(found, ids)
        _held = version, found
        yield found


def read_purpose(text: str) -> Reading:
    """Which action a purpose matches, if any, and why."""
    with reader() as current:
        return current.purpose(text)


def leads_of(task_id: int, concept_id: int) -> Leads:
    """The places and links for a match (`match.task.id, match.concept.id`) or for an action."""
    with reader() as current:
        return current.leads(task_id, concept_id)


def classify(text: str) -> list[Topic]:
    """The segments that a text is about, best first."""
    with reader() as current:
        return current.topics(text)


def name_of(term: TermEntry) -> str:
    """In the language of the current page."""
    return term.name(get_language() or settings.LANGUAGE_CODE, settings.LANGUAGE_CODE)


def _why_not(reading: Reading) -> str:
    reasons = {
        Outcome.TOO_LONG: _("A purpose may have at most %(limit)d characters."),
        Outcome.NEEDS_JAPANESE: _("Reading Japanese needs an optional extra: pip install 'ontour[ja]'."),
        Outcome.NEGATED: _("Nothing else names a concept."),
        Outcome.UNKNOWN_VERB: _("No task has the label “%(verb)s”."),
        Outcome.NO_THING: _("No concept is named as the thing wanted."),
        Outcome.NO_ACTION: _("“%(thing)s” is in no segment where “%(verb)s” is judged to make sense."),
    }
    values = {"limit": LONGEST_PURPOSE, "verb": reading.verb or _("find"), "thing": reading.thing}
    return reasons[reading.outcome] % values


def explain(reading: Reading) -> list[str]:
    """How a purpose was read, in plain sentences."""
    steps = [_("“%s” says what is not wanted, and is left out.") % reading.negated] if reading.negated else []
    if not (match := reading.match):
        return [*steps, _why_not(reading)]
    judged = next(term for term in match.path if term.id == match.action.concept)
    values = {
        "verb": reading.verb,
        "thing": reading.thing,
        "task": name_of(match.task),
        "path": " → ".join(map(name_of, match.path)),
        "judged": name_of(judged),
    }
    return steps + [
        step % values
        for step in (
            _("“%(verb)s” is the task “%(task)s”.")
            if reading.verb
            else _("No task is named, so it is taken to be “%(task)s”."),
            _("“%(thing)s” is the concept %(path)s.")
            if reading.thing
            else _("No thing is named, and this task suits one segment only: %(path)s."),
            _("The action %(task)s + %(judged)s is judged to make sense."),
        )
    ]
