"""Keeping a segment's words in step with its candidates."""

from collections import Counter
from collections.abc import Collection

from django.db import connection
from django.db.models import Case, Exists, OuterRef, When

from ontology import revisions
from ontology.models import Word
from ontology.records import Origin, WordStatus
from ontology.text.segments import entry
from questionnaire.harvest.models import ENOUGH, Candidate


def words_by_key(segment: int) -> dict[str, list[Word]]:
    """Each word's forms. A blocked one comes first, since it blocks them all."""
    found: dict[str, list[Word]] = {}
    for word in Word.objects.filter(segment=segment).order_by(
        Case(When(status=WordStatus.BLOCKED, then=0), default=1), "pk"
    ):
        found.setdefault(entry(word.text), []).append(word)
    return found


def _uproot(ids: list[int]) -> tuple[int, set[int]]:
    """Remove those that no expert has decided on. Gives how many, and from which segments."""
    weak = Word.objects.filter(pk__in=ids, origin=Origin.QUESTIONNAIRE, status=WordStatus.COUNTED)
    segments = set(weak.values_list("segment", flat=True))
    # `delete` would log a revision for every row.
    return weak._raw_delete(connection.alias) or 0, segments


def settle(segment: int, keys: Collection[str] | None = None) -> Counter[str]:
    """Add the candidates with enough support, remove those that lost it, and note every word's support."""
    candidates = Candidate.objects.filter(segment=segment)
    if keys is not None:
        candidates = candidates.filter(key__in=keys)
    with revisions.editing():
        lost = candidates.filter(support__lt=ENOUGH, planted__isnull=False)
        removed, touched = _uproot(list(lost.values_list("planted", flat=True)))
        known = words_by_key(segment)
        new, recounted = {}, []
        rows = list(candidates.values_list("key", "text", "language", "support", "word", "planted"))
        for key, text, language, support, *_ids in rows:
            if key not in known and support >= ENOUGH:
                new[key] = Word(
                    segment_id=segment,
                    text=text,
                    language=language,
                    support=support,
                    origin=Origin.QUESTIONNAIRE.value,
                )
            for word in known.get(key, ()):
                if word.support != support:
                    word.support = support
                    recounted.append(word)
        Word.objects.bulk_create(new.values())
        # Upserts, because `bulk_update` takes many times as long.
        Word.objects.bulk_create(
            recounted, update_conflicts=True, unique_fields=["pk"], update_fields=["support"]
        )
        ids = {key: words[0].pk for key, words in known.items()} | {key: word.pk for key, word in new.items()}
        Candidate.objects.bulk_create(
            [
                Candidate(
                    segment_id=segment,
                    key=key,
                    word=ids.get(key),
                    planted=ids[key] if key in new else planted,
                )
                for key, *_tally, word, planted in rows
                if ids.get(key) != word
            ],
            update_conflicts=True,
            unique_fields=["key", "segment"],
            update_fields=["word", "planted"],
        )
        # One whose word an expert has kept stays, so that the word goes if that decision is reverted.
        candidates.filter(~Exists(Word.objects.filter(pk=OuterRef("planted"))), support=0).delete()
        # Support changes no reading of any text, so it alone makes no revision.
        revisions.publish(segments=touched | ({segment} if new else set()))
    return Counter(added=len(new), removed=removed)
