"""Segments and their words."""

from collections.abc import Mapping
from itertools import count

from django.db.models import Max
from django.utils.text import slugify
from django.utils.translation import gettext as _

from ontology.editing.journal import Journal, Stale, last_author, listed
from ontology.editing.naming import new_term
from ontology.editing.placing import refuse_retired
from ontology.labels import fold, tidy
from ontology.models import Concept, Segment, Term, Word
from ontology.records import OntologyError, WordStatus


def add_segment(journal: Journal, *, name: str, words: list[str], language: str) -> Segment:
    """A segment with its root concept and first words. A concept of that name becomes the root."""
    namesakes = list(Concept.objects.live().labelled(name).filter(name__iexact=tidy(name)))
    if len(namesakes) > 1:
        raise OntologyError(
            _("Several concepts are called “%(name)s”. Rename or merge them.") % {"name": name}
        )
    root: Term = namesakes[0] if namesakes else new_term(journal, Concept, name, language)
    if Segment.objects.filter(root=root.pk).exists():
        raise OntologyError(_("There is already a segment “%(name)s”.") % {"name": root})
    stem = slugify(name, allow_unicode=True)[:90] or "segment"
    taken = set(Segment.objects.values_list("slug", flat=True))
    slug = next(slug for n in count(1) if (slug := f"{stem}-{n}" if n > 1 else stem) not in taken)
    position = Segment.objects.aggregate(last=Max("position", default=0))["last"] + 1
    segment = journal.add(Segment(slug=slug, root_id=root.pk, position=position))
    add_words(journal, segment, words=words, language=language)
    journal.say(_("Added the segment “%(name)s”"), name=root)
    return segment


def shift_segment(journal: Journal, segment: Segment, *, by: int) -> None:
    order = list(Segment.objects.filter(root__retired=False).select_related("root"))
    refuse_retired(segment.root)
    index = order.index(segment)
    order.insert(max(index + by, 0), order.pop(index))
    if order.index(segment) != index:
        for position, one in enumerate(order, 1):
            if one.position != position:
                journal.change(one, position=position)
    journal.say(_("Made “%(name)s” segment number %(number)d"), name=segment, number=order.index(segment) + 1)


def add_words(journal: Journal, segment: Segment, *, words: list[str], language: str) -> list[Word]:
    """Add words as approved. Gives those that a colleague has blocked, which stay blocked."""
    refuse_retired(segment.root)
    texts = list(dict.fromkeys(map(fold, words)))
    known = {word.text: word for word in segment.words.filter(language=language, text__in=texts)}
    approved = WordStatus.APPROVED.value
    counted = [word for word in known.values() if word.status == WordStatus.COUNTED]
    journal.change(*counted, status=approved)
    new = [
        Word(segment=segment, text=text, language=language, status=approved)
        for text in texts
        if text not in known
    ]
    journal.add_all(new)
    journal.say(_("Added words to “%(name)s”: %(words)s"), name=segment, words=listed([*new, *counted]))
    return [word for word in known.values() if word.status == WordStatus.BLOCKED]


def decide_words(journal: Journal, segment: Segment, *, seen: Mapping[int, str], status: str) -> None:
    """Approve or block words. `seen` holds the status in which the expert saw each."""
    words = list(segment.words.filter(pk__in=seen).exclude(status=status))
    if stale := [word for word in words if word.status != seen[word.pk]]:
        raise Stale(
            _("Nothing saved: %(author)s has just decided otherwise on %(words)s. Look, then try again.")
            % {"author": last_author(table="word", row_id=stale[0].pk), "words": listed(stale)}
        )
    journal.change(*words, status=status)
    blocked = status == WordStatus.BLOCKED
    summary = _("Blocked in “%(name)s”: %(words)s") if blocked else _("Approved in “%(name)s”: %(words)s")
    journal.say(summary, name=segment, words=listed(words))
