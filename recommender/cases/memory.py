"""What is remembered of a traveller when a conversation starts, read from a bounded number of rows."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils.translation import get_language

from ontology import reading
from ontology.models import Revision
from recommender.cases.casebase import Learnt
from recommender.cases.models import Case
from recommender.cases.precedents import chosen_on_similar_trips
from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.schema import Schema
from recommender.engine.assumptions import Assumption
from recommender.engine.features import PRICE, Card
from recommender.engine.initialisation import Memory, Options, assume
from recommender.engine.table import Table
from recommender.engine.weights import Habit
from recommender.plans.interests import segments_of
from recommender.plans.models import Note, Trip
from recommender.prepared import Prepared

CHOICES = 10
CONVERSATIONS = 20


def options() -> Options:
    return Options(
        alpha=settings.ONTOUR_ALPHA,
        beta=settings.ONTOUR_BETA,
        gamma=settings.ONTOUR_GAMMA,
        threshold=settings.ONTOUR_THRESHOLD,
        stated_only=settings.ONTOUR_STATED_ONLY,
    )


def assumptions_for(
    case: Case, trip: Trip | None, table: Table, learnt: Learnt, schema: Schema, chosen: Options
) -> tuple[Assumption, ...]:
    kind, traveller = case.kind_id, case.traveller_id
    notes, conversations = _history(kind, case.sample)
    memory = Memory(
        choices=[
            (Card(place, name, schema.known_values(features)), rating)
            for place, name, features, rating in notes(traveller)
        ],
        habit=habit_of([criticised for (criticised,) in conversations(traveller)]),
        everyone=learnt.weights,
        similar=chosen_on_similar_trips(trip, kind, case.ranker, schema) if trip else (),
        budget=trip.budget if trip and _has_prices(table) else None,
        interests=_interests(trip, kind) if trip and trip.interests else {},
    )
    return assume(memory, chosen, case.ranker)


def habit_of(conversations: Sequence[Sequence[str | None]]) -> Habit:
    """From what was criticised in each of a traveller's conversations, newest first."""
    habit = Habit()
    if conversations:
        alpha, beta = settings.ONTOUR_ALPHA, settings.ONTOUR_BETA
        for criticised in reversed(conversations[:CONVERSATIONS]):
            habit = habit.after(criticised, alpha=alpha, beta=beta)
    return habit


@cache
def _history(kind: str, sample: bool) -> tuple[Prepared, Prepared]:
    """A traveller's latest choices and critiques. A place that was noted by name counts for all its kinds."""
    fictional = Q(place__cell__gte=SAMPLE_GRID)
    notes = Note.objects.filter(
        Q(case__kind=kind) | Q(case=None, place__kinds__icontains=f'"{kind}"'),
        fictional if sample else ~fictional,
    ).values_list("place", "place__name", "place__features", "rating")
    cases = Case.objects.filter(kind=kind, sample=sample, criticised__isnull=False).values_list("criticised")
    return (
        Prepared(lambda traveller: notes.filter(traveller=traveller).order_by("-id")[:CHOICES], int),
        Prepared(lambda traveller: cases.filter(traveller=traveller).order_by("-id")[:CONVERSATIONS], int),
    )


def _has_prices(table: Table) -> bool:
    return PRICE in table.columns and not table.columns[PRICE].blank.all()


_ontology_stamp = Prepared(lambda: Revision.objects.values_list("stamp"))


def _interests(trip: Trip, kind: str) -> dict[str, list[tuple[str, str]]]:
    [[stamp]], language = _ontology_stamp(), get_language()
    return {name: words for slug in trip.interests for name, words in _marks(slug, kind, stamp, language)}


@lru_cache(maxsize=1024)
def _marks(slug: str, kind: str, *_edition: Any) -> list[tuple[str, list[tuple[str, str]]]]:
    """A segment's name, and the words that mark its places. One that covers the whole kind marks none."""
    found = []
    for segment in segments_of([slug]):
        with reading.reader() as reader:
            terms, children = reader.graph.terms, reader.graph.children
            concepts, newest = set[int](), {segment.root_id}
            while newest := (newest & terms.keys()) - concepts:
                concepts |= newest
                newest = {child for concept in newest for child in children.get(concept, ())}
            words = {(t.feature, t.word) for one in concepts for t in terms[one].targets if t.kind == kind}
            if words and ("", "") not in words:
                found.append((reading.name_of(terms[segment.root_id]), sorted(words)))
    return found
