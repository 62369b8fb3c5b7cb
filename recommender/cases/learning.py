"""The nightly refresh: popularity, where conversations ended, and the population's weights.

All three are worked out afresh from the cases that exist, so nothing stays of those that were erased.
"""

import secrets
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import orjson
from django.db import models, transaction
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from recommender.cases.memory import habit_of
from recommender.cases.models import Case, Lesson, Popularity, StoredTally
from recommender.engine import casebase
from recommender.engine.casebase import MOST_PLACES, Finished, Step, Tally
from recommender.engine.initialisation import rated_badly
from recommender.engine.weights import Population
from recommender.jobs import queue
from recommender.travellers.models import Traveller
from recommender.travellers.voices import Voices

TRAVELLERS_AT_ONCE = 1000
ROWS_AT_ONCE = 500
TELLING = Q(chosen__isnull=False) | Q(criticised__isnull=False)


class Past(NamedTuple):
    """Columns of a Case."""

    traveller: int
    kind: str
    sample: bool
    criticised: list[str | None] | None
    steps: list[list[Any]] | None
    chosen: int | None
    rating: int | None
    origin: int | None


def refresh_case_base() -> str:
    chosen: Counter[int] = Counter()
    populations: dict[tuple[str, bool], Population] = defaultdict(Population)
    read = 0
    # A nameless SQLite file, deleted on closing, sorts what memory could not hold.
    with closing(sqlite3.connect("")) as spool, closing(Voices()) as voices:
        spool.execute("CREATE TABLE parts (key INTEGER, tally TEXT)")
        for cases in _cases():
            counts = casebase.count(_finished(cases, voices))
            chosen.update(counts.chosen)
            spool.executemany("INSERT INTO parts VALUES (?, ?)", ((k, _text(t)) for k, t in counts.tallies()))
            for (_, *world), theirs in groupby(cases, itemgetter(0, 1, 2)):
                habit = habit_of([case.criticised for case in theirs if case.criticised])
                populations[world[0], world[1]] = populations[world[0], world[1]].plus(habit)
            read += len(cases)
        parts = groupby(spool.execute("SELECT key, tally FROM parts ORDER BY key"), itemgetter(0))
        tallies = _replace(StoredTally, ((key, _merged([text for _, text in some])) for key, some in parts))
    _replace(Popularity, sorted(chosen.items()))
    # Last, because a new edition is what makes workers read the counts again.
    edition = secrets.randbits(62) + 1
    with transaction.atomic():
        Lesson.objects.all().delete()
        Lesson.objects.bulk_create(
            Lesson(kind_id=kind, sample=sample, weights=population.weights, edition=edition)
            for (kind, sample), population in populations.items()
        )
    return f"Cases: {read}; places chosen: {len(chosen)}; tallies: {tallies}"


def unlearn(instance: Traveller, **_signal: Any) -> None:
    """A traveller is being erased. The counts name nobody, but their share in them has to go too."""
    if instance.cases.filter(TELLING).exists() and Lesson.objects.exists():
        queue.request("case_base")


def _cases() -> Iterator[list[Past]]:
    """Some travellers' cases at a time: by traveller, kind and world, and within those newest first."""
    last = 0
    travellers = Traveller.objects.order_by("id").values_list("id", flat=True)
    while ids := list(travellers.filter(id__gt=last)[:TRAVELLERS_AT_ONCE]):
        cases = Case.objects.filter(TELLING, traveller__gt=last, traveller__lte=ids[-1])
        cases = cases.annotate(
            rating=Coalesce("note__rating", "bag_item__rating"), origin=F("traveller__origin")
        )
        rows = cases.order_by("traveller_id", "kind_id", "sample", "-id").values_list(*Past._fields)
        yield list(map(Past._make, rows))
        last = ids[-1]


def _finished(cases: Iterable[Past], voices: Voices) -> Iterator[Finished]:
    """Counts are by place, so the sample town's never meet real ones."""
    heard: dict[tuple[int, int], bool] = {}
    for case in cases:
        if case.chosen and not rated_badly(case.rating):
            if (choice := (case.traveller, case.chosen)) not in heard:
                heard[choice] = voices.hears(case.origin, case.chosen)
            if heard[choice]:
                yield Finished(case.traveller, [Step(*step) for step in case.steps or ()], case.chosen)


def _text(tally: Tally) -> str:
    return orjson.dumps(tuple(tally)).decode()


def _merged(parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    total, counts = 0, Counter[int]()
    for tally in (Tally(*orjson.loads(part)) for part in parts):
        total += tally.total
        counts.update(dict(zip(tally.places, tally.counts, strict=True)))
    return _text(Tally(total, *zip(*counts.most_common(MOST_PLACES), strict=True)))


def _replace(model: type[models.Model], rows: Iterable[tuple[int, Any]]) -> int:
    """Make a table of (key, value) hold these rows, given in order, writing only what differs.

    Every write is small and commits by itself, so travellers' taps get their turns in between.
    """
    table, rows = model._default_manager, iter(rows)
    rest, count = table.all(), 0
    while fresh := dict(islice(rows, ROWS_AT_ONCE)):
        held = dict(rest.filter(pk__lte=max(fresh)).values_list())
        _delete(model, [key for key, value in held.items() if fresh.get(key) != value])
        table.bulk_create([model(*row) for row in fresh.items() if held.get(row[0]) != row[1]])
        rest, count = table.filter(pk__gt=max(fresh)), count + len(fresh)
    while stale := list(rest.values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        _delete(model, stale)
    return count


def _delete(model: type[models.Model], keys: list[int]) -> None:
    for start in range(0, len(keys), ROWS_AT_ONCE):
        model._default_manager.filter(pk__in=keys[start : start + ROWS_AT_ONCE]).delete()
