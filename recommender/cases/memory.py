"""What is remembered of a traveller when a conversation starts, read from a bounded number of rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import Q

from recommender.cases.casebase import Learnt
from recommender.cases.interests import interests_for
from recommender.cases.models import Case
from recommender.cases.precedents import chosen_on_similar_trips
from recommender.catalogue.geography import SAMPLE_GRID
from recommender.catalogue.listings import moment_of
from recommender.catalogue.nearby import Nearby, Search
from recommender.catalogue.schema import Schema
from recommender.engine.assumptions import AVOIDED, Assumption
from recommender.engine.features import PRICE, Card
from recommender.engine.initialisation import PAPER, Memory, Options, assume, rated_badly
from recommender.engine.starts import STARTS
from recommender.engine.table import Table
from recommender.engine.weights import Habit
from recommender.plans.models import BagItem, Note, Trip
from recommender.prepared import Prepared

CHOICES = 10
CONVERSATIONS = 20
# The kind whose choices depend on the time of day.
MEALS = "eat"
SAME_MEAL_HOURS = 3
SIGHTS = "see"


class Noted(NamedTuple):
    place: int
    name: str
    features: dict[str, Any]
    zone: str
    rating: int | None
    visit_at: datetime


_bag = Prepared(
    lambda trip: BagItem.objects.filter(trip=trip).values_list("place", "place__name", "rating"), int
)


def options() -> Options:
    return Options(
        alpha=settings.ONTOUR_ALPHA,
        beta=settings.ONTOUR_BETA,
        gamma=settings.ONTOUR_GAMMA,
        threshold=settings.ONTOUR_THRESHOLD,
        stated_only=settings.ONTOUR_STATED_ONLY,
    )


def assumptions_for(
    case: Case, trip: Trip | None, nearby: Nearby, learnt: Learnt, schema: Schema, chosen: Options
) -> tuple[Assumption, ...]:
    start = STARTS[case.initialisation]
    if not start.history:
        return ()
    trip = trip if start.plans else None
    kind, traveller, table = case.kind_id, case.traveller_id, nearby.table
    latest_notes, conversations = _history(kind, case.sample)
    notes, bag = list(map(Noted._make, latest_notes(traveller))), _bag(trip.pk) if trip else []
    disliked_in_bag = []
    if case.ranker != PAPER:
        notes = _for_this_meal(notes, nearby.search) if kind == MEALS else notes
        # A rating in the notes is of a visit, so it overrules one in the bag.
        rated = {note.place for note in notes if note.rating}
        disliked_in_bag = [
            (Card(place, name, {}), rating)
            for place, name, rating in bag
            if rated_badly(rating) and place not in rated
        ]
    noted = [(Card(note.place, note.name, schema.known_values(note.features)), note.rating) for note in notes]
    packed = [place for place, *_ in bag]
    planned, own = interests_for(case, trip, table) if case.ranker != PAPER else ({}, {})
    memory = Memory(
        choices=[*noted, *disliked_in_bag],
        once_is_enough=kind == SIGHTS,
        habit=habit_of([criticised for (criticised,) in conversations(traveller)]),
        everyone=learnt.weights,
        similar=chosen_on_similar_trips(trip, packed, kind, case.ranker, schema) if trip else (),
        budget=trip.budget if trip and _has_prices(table) else None,
        interests=planned,
        own_interests=own,
    )
    return tuple(_in_play(assume(memory, chosen, case.ranker), table))


def _for_this_meal(notes: list[Noted], search: Search) -> list[Noted]:
    """A quick lunch says little about dinner, but a bad rating holds at any hour."""
    hour = moment_of(search.minute, search.spot.zone).hour

    def tells(note: Noted) -> bool:
        apart = abs(note.visit_at.astimezone(ZoneInfo(note.zone)).hour - hour)
        return min(apart, 24 - apart) <= SAME_MEAL_HOURS or rated_badly(note.rating)

    # By place, so that each keeps all of its ratings.
    places = {note.place for note in notes if tells(note)}
    return [note for note in notes if note.place in places]


def _in_play(assumed: Iterable[Assumption], table: Table) -> Iterator[Assumption]:
    """Without the places to avoid that this search could not show anyway."""
    for assumption in assumed:
        if assumption.origin not in AVOIDED:
            yield assumption
        elif cards := tuple(card for card in assumption.cards if card.id in table.ids):
            yield replace(assumption, cards=cards, shares=(1 / len(cards),) * len(cards))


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
    ).values_list("place", "place__name", "place__features", "place__zone", "rating", "visit_at")
    cases = Case.objects.filter(kind=kind, sample=sample, criticised__isnull=False).values_list("criticised")
    return (
        Prepared(lambda traveller: notes.filter(traveller=traveller).order_by("-id")[:CHOICES], int),
        Prepared(lambda traveller: cases.filter(traveller=traveller).order_by("-id")[:CONVERSATIONS], int),
    )


def _has_prices(table: Table) -> bool:
    return PRICE in table.columns and not table.columns[PRICE].blank.all()
