"""Where past conversations ended after the same place and critique.

Each night: `counts = count(finished)`; store `counts.chosen` by place and `counts.tallies()` by key.
For a search: put the places' `chosen` counts in `Table.chosen`.
For a tap: fetch the tallies of `keys_for(query)`, which are few, and hand them to `rank`.
"""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.engine.features import WORD_OPS
from recommender.engine.query import Query
from recommender.engine.table import Table

# What each kind of count is worth: ends after the latest step, the cards that came next, and ends after
# the latest two; then, shared among the recent steps, ends after each and after anything said of its place.
STEP, NEXT, PAIR, STEPS, PLACES = 0.2, 0.1, 0.15, 0.5, 1.2
# A step that this many travellers have taken is half trusted.
HALF_TRUSTED = 2
# A tally keeps its most counted places, and a tap recalls the latest steps.
MOST_PLACES = 50
MOST_STEPS = 4


class Step(NamedTuple):
    """A card, and what was said of it."""

    place: int
    said: str


class Finished(NamedTuple):
    traveller: Hashable
    # `steps_of` its last query.
    steps: Sequence[Step]
    chosen: int


class Tally(NamedTuple):
    """How many travellers went on to each place. All three are JSON, and `Tally(*stored)` restores it."""

    total: int
    places: Sequence[int]
    counts: Sequence[int]


Tallies = Mapping[int, Tally]


def steps_of(query: Query) -> list[Step]:
    steps = []
    for past in query.rounds:
        if past.card:
            said = past.critique
            wording = f"{said.feature} {said.op} {said.value if said.op in WORD_OPS else ''}" if said else ""
            steps.append(Step(past.card.id, wording))
    return steps


def _key(*parts: object) -> int:
    """A signed 64-bit hash: one size in the database, and no phrase that a traveller typed."""
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest(), signed=True)


def _terms(steps: Sequence[Step]) -> Iterator[tuple[int, float]]:
    if steps:
        *_, before, last = (), *steps
        yield _key("step", *last), STEP
        yield _key("next", *last), NEXT
        yield _key("pair", *before, *last), PAIR
        recent = steps[-MOST_STEPS:]
        for step in recent:
            yield _key("step", *step), STEPS / len(recent)
            yield _key("place", step.place), PLACES / len(recent)


def keys_for(query: Query) -> list[int]:
    """The tallies that bear on a query: none before the first critique, and at most 2 + 2 * MOST_STEPS."""
    return list(dict(_terms(steps_of(query))))


def trust(query: Query, tallies: Tallies) -> float:
    """From 0 to 1: how well trodden the query's latest steps are."""
    found = [tallies.get(_key("step", *step)) for step in steps_of(query)[-MOST_STEPS:]]
    return sum(tally.total / (tally.total + HALF_TRUSTED) for tally in found if tally) / max(len(found), 1)


def lift(table: Table, query: Query, tallies: Tallies) -> NDArray[np.float64]:
    """(n,) the weighted sum of g = ln(1 + 200 c / (total + 10)) over the query's tallies."""
    found = [(tally, weight) for key, weight in _terms(steps_of(query)) if (tally := tallies.get(key))]
    if not found:
        return np.zeros(len(table))
    sizes = [len(tally.places) for tally, _ in found]
    weights, scales = np.repeat([(w, 200 / (tally.total + 10)) for tally, w in found], sizes, axis=0).T
    terms = weights * np.log1p(scales * [count for tally, _ in found for count in tally.counts])
    rows, present = table.locate([place for tally, _ in found for place in tally.places])
    return np.asarray(np.bincount(rows, terms * present, len(table)), np.float64)[: len(table)]


@dataclass(frozen=True, eq=False)
class Counts:
    # How many travellers have chosen each place.
    chosen: Counter[int]
    # (votes, 2): a key and a place, sorted.
    _votes: NDArray[np.int64]

    def tallies(self) -> Iterator[tuple[int, Tally]]:
        """(key, tally) rows, made one at a time."""
        keys, places = self._votes.T
        edges = np.flatnonzero(keys[1:] != keys[:-1]) + 1
        for first, end in pairwise([0, *edges, len(keys)] if len(keys) else []):
            kept, counts = zip(*Counter(places[first:end].tolist()).most_common(MOST_PLACES), strict=True)
            yield int(keys[first]), Tally(int(end - first), list(kept), list(counts))


def count(finished: Iterable[Finished]) -> Counts:
    """Count conversations that ended in a choice, each traveller once per place in each count.

    Each traveller's conversations have to come together. They are read once, and a vote takes 16 bytes.
    """
    chosen: Counter[int] = Counter()
    votes = array("q")
    for _, theirs in groupby(finished, lambda conversation: conversation.traveller):
        conversations = list(theirs)
        chosen.update({conversation.chosen for conversation in conversations})
        for vote in {vote for conversation in conversations for vote in _votes(conversation)}:
            votes.extend(vote)
    pairs = np.frombuffer(votes, dtype=np.int64).reshape(-1, 2)
    return Counts(chosen, pairs[np.lexsort(pairs.T[::-1])])


def _votes(conversation: Finished) -> Iterator[tuple[int, int]]:
    _, steps, end = conversation
    following = [*(step.place for step in steps[1:]), end]
    for before, step, after in zip([(), *steps], steps, following, strict=False):
        yield _key("step", *step), end
        yield _key("next", *step), after
        yield _key("pair", *before, *step), end
        yield _key("place", step.place), end
