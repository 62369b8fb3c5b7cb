"""The revision counter: editors take turns on it, and workers learn from it what to reload."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import Model

from ontology import models
from ontology.labels import choose_label
from ontology.models import Change, Label, Revision, Term

KEPT_CHANGES = 2000
# Past this many rows, reloading is as quick as patching.
MAX_TOUCHED = 2000

_wholesale = ContextVar("wholesale", default=False)


class Version(NamedTuple):
    number: int
    stamp: UUID | None


@dataclass
class Touched:
    """Ids of rows that were created, changed or deleted.

    A term covers its labels, parents and targets; an action its links, targets and both ends of
    is-achieved-by; a segment its words.
    """

    terms: set[int] = field(default_factory=set)
    actions: set[int] = field(default_factory=set)
    segments: set[int] = field(default_factory=set)


def current() -> Version:
    return Version(*Revision.objects.filter(pk=1).values_list("number", "stamp").first() or (0, None))


def changes_between(old: Version, new: Version) -> Touched | None:
    """What a worker at `old` must read again to be at `new`, or None if it must read everything."""
    touched = Touched()
    if old == new:
        return touched
    log = list(Change.objects.filter(number__gt=old.number, number__lte=new.number).order_by("number"))
    if not log or log[0].previous_stamp != old.stamp:
        return None
    for change in log:
        if change.touched is None:
            return None
        for subject, ids in change.touched.items():
            getattr(touched, subject).update(ids)
    return touched


@contextmanager
def editing() -> Iterator[Revision]:
    """A transaction in which nobody else edits the ontology, so what was checked stays true. Nestable."""
    with transaction.atomic():
        yield Revision.objects.select_for_update().get_or_create(pk=1)[0]


def publish(*, terms: Iterable[int] = (), actions: Iterable[int] = (), segments: Iterable[int] = ()) -> None:
    """Log a change made by bulk queries, in their transaction."""
    touched = {
        "terms": sorted(set(terms)),
        "actions": sorted(set(actions)),
        "segments": sorted(set(segments)),
    }
    if count := sum(map(len, touched.values())):
        _log(touched if count <= MAX_TOUCHED else None)


def publish_everything() -> None:
    _log(None)


@contextmanager
def wholesale() -> Iterator[None]:
    """Edit many rows as one revision, after which workers read everything again."""
    with editing():
        token = _wholesale.set(True)
        try:
            yield
        finally:
            _wholesale.reset(token)
        publish_everything()


def _log(touched: dict[str, list[int]] | None) -> None:
    with editing() as revision:
        number = revision.number + 1
        Change.objects.create(number=number, previous_stamp=revision.stamp, touched=touched)
        Revision.objects.filter(pk=1).update(number=number, stamp=uuid4())
        if number % 100 == 0:
            Change.objects.filter(number__lte=number - KEPT_CHANGES).delete()


def refresh_name(term_id: int) -> None:
    default = settings.LANGUAGE_CODE
    if name := choose_label(Label.objects.filter(term=term_id), default, default):
        Term.objects.filter(pk=term_id).update(name=name)


# For each table, the columns that hold the ids which a change to one of its rows touches.
WATCHED: dict[type[Model], dict[str, list[str]]] = {
    models.Term: {"terms": ["pk"]},
    models.Task: {"terms": ["pk"]},
    models.Concept: {"terms": ["pk"]},
    models.Label: {"terms": ["term_id"]},
    models.Broader: {"terms": ["child_id"]},
    models.Segment: {"segments": ["pk"]},
    models.Word: {"segments": ["segment_id"]},
    models.Action: {"actions": ["pk"]},
    models.AchievedBy: {"actions": ["child_id", "parent_id"]},
    models.Link: {"actions": ["action_id"]},
    models.PlaceTarget: {"terms": ["concept_id"], "actions": ["action_id"]},
}


def publish_row(sender: type[Model], instance: Model, **_signal: Any) -> None:
    if _wholesale.get():
        return
    if isinstance(instance, Term | Label):
        refresh_name(instance.term_id if isinstance(instance, Label) else instance.pk)
    publish(
        **{
            subject: [pk for column in columns if (pk := getattr(instance, column))]
            for subject, columns in WATCHED[sender].items()
        }
    )
