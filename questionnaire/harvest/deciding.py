"""An expert's word on candidates. It is kept on the ontology's words, which no harvest overrules."""

from collections.abc import Mapping

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from ontology.editing.journal import Journal, listed
from ontology.editing.segments import decide_words
from ontology.models import Word
from ontology.records import Origin, WordStatus
from questionnaire.harvest.models import Candidate
from questionnaire.harvest.planting import words_by_key

UNDECIDED = Q(status=None) | Q(status=WordStatus.COUNTED, planted__isnull=False)


def with_status() -> QuerySet:
    """The candidates, most frequent first, with the status of their word: None if it is not one."""
    status = Subquery(Word.objects.filter(pk=OuterRef("word")).values("status"))
    return Candidate.objects.filter(support__gt=0).annotate(status=status).order_by("-support", "text", "pk")


def decide(journal: Journal, *, seen: Mapping[int, str], status: str) -> None:
    """Approve or block candidates. `seen` holds the status in which the expert saw each."""
    chosen = list(Candidate.objects.filter(pk__in=seen).select_related("segment__root"))
    for segment in {candidate.segment for candidate in chosen}:
        known = words_by_key(segment.pk)
        own = [candidate for candidate in chosen if candidate.segment == segment]
        for candidate in own:
            if candidate.key not in known:
                values = {
                    name: getattr(candidate, name) for name in ("segment", "text", "language", "support")
                }
                known[candidate.key] = [
                    journal.add(Word(status=status, origin=Origin.QUESTIONNAIRE.value, **values))
                ]
            candidate.word = known[candidate.key][0].pk
        deciding = {one.word or 0: seen[one.pk] for one in own}
        # The word's other forms follow it, whatever they were.
        others = {word.pk: word.status for one in own for word in known[one.key]}
        decide_words(journal, segment, seen=others | deciding, status=status)
    Candidate.objects.bulk_update(chosen, ["word"])
    summary = _("Blocked: %(words)s") if status == WordStatus.BLOCKED else _("Approved: %(words)s")
    journal.say(summary, words=listed([f"{one} ({one.segment})" for one in chosen]))
