"""Why each card is on the screen. A reason is read off the data, so it is always true."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from recommender.engine.assumptions import PATTERNS, Assumption
from recommender.engine.columns import Words
from recommender.engine.features import CLOSES_IN, DISTANCE, STARTS_IN, Mask, Op, Verdict
from recommender.engine.hints import favoured
from recommender.engine.preferences import Preference
from recommender.engine.ranking import Ranking

# What a place has says more than a limit, which its card shows anyway, and that more than what it is not.
_TELLING = {Op.WITH: 0, Op.LIKE: 0, Op.ANY: 0, Op.WITHOUT: 2}
OFTEN = 5


class Why(Enum):
    UNCONFIRMED = auto()  # a must that cannot be checked for this place
    MEETS = auto()  # a must or wish
    CLOSEST = auto()  # of all that match
    CLOSEST_WITH = auto()  # of the matching places known to have a word
    ONLY_WITH = auto()
    OPEN_LATEST = auto()
    SOONEST = auto()
    HAS = auto()  # a volunteered word, such as a terrace
    NEAR = auto()
    # These two have `assumption`. `about` is the hint that is met, or "like Kuu", which was chosen.
    ASSUMED = auto()
    CHOSEN = auto()  # the very place that the traveller, or someone with a similar plan, chose
    OFTEN_CHOSEN = auto()  # by at least OFTEN travellers


@dataclass(frozen=True)
class Reason:
    why: Why
    about: Preference | None = None
    assumption: Assumption | None = None


def reasons(ranking: Ranking) -> list[Reason]:
    """One for each card: what the traveller asked for if it has that, else what memory favours it for,
    else what sets it apart. A standing need is a reason only where it cannot be confirmed."""
    table, query = ranking.table, ranking.query
    asked = [(p, table.judge(p)) for p in (*query.needs, *reversed(query.preferences))]
    # Once a card has been criticised it is the pattern, and history explains little.
    remembered = [] if query.sample else list(favoured(table, query.assumed))
    found: list[Reason] = []
    for row in ranking.cards.tolist():
        reason = _answer(ranking, row, asked) or _memory(ranking, row, remembered)
        found.append(reason or next((r for r in _merits(ranking, row) if r not in found), Reason(Why.NEAR)))
    return found


def _answer(ranking: Ranking, row: int, asked: list[tuple[Preference, Verdict]]) -> Reason | None:
    for preference, verdict in asked:
        if preference.include_unknown and verdict.unknown[row]:
            return Reason(Why.UNCONFIRMED, preference)
    met = [
        (preference, verdict) for preference, verdict in asked if verdict.met[row] and not preference.standing
    ]
    for preference, verdict in sorted(met, key=lambda pair: _TELLING.get(pair[0].op, 1)):
        if preference.op is Op.ANY:
            # Name the word that this place has.
            words = (Preference(name, Op.WITH, word, preference.must) for name, word in preference.value)
            judged = ((word, ranking.table.judge(word)) for word in words)
            preference, verdict = next(pair for pair in judged if pair[1].met[row])
        if preference.op is Op.WITH and _closest(ranking, row, verdict.met):
            return Reason(Why.CLOSEST_WITH, preference)
        return Reason(Why.MEETS, preference)
    return None


def _memory(
    ranking: Ranking, row: int, remembered: list[tuple[Assumption, Preference, Mask]]
) -> Reason | None:
    for assumption, about, met in remembered:
        if assumption.origin in PATTERNS and ranking.table.ids[row] in [card.id for card in assumption.cards]:
            return Reason(Why.CHOSEN, assumption=assumption)
        if met[row]:
            return Reason(Why.ASSUMED, about, assumption)
    return None


def _merits(ranking: Ranking, row: int) -> Iterator[Reason]:
    table, matching = ranking.table, ranking.matching
    if _closest(ranking, row, matching):
        yield Reason(Why.CLOSEST)
    if table.chosen is not None and table.chosen[row] >= OFTEN:
        yield Reason(Why.OFTEN_CHOSEN)
    held = [
        (column, Preference(name, Op.WITH, word))
        for name, column in table.columns.items()
        if isinstance(column, Words) and Op.WITH in column.feature.buttons
        for word in sorted(column.feature.worth_saying(column.has.at(row)))
    ]
    for column, word in held:
        peers = column.has.holding(word.value) & matching
        if _closest(ranking, row, peers):
            yield Reason(Why.CLOSEST_WITH if np.count_nonzero(peers) > 1 else Why.ONLY_WITH, word)
    closes = table.numbers(CLOSES_IN)
    if np.count_nonzero((closes >= closes[row]) & matching) == 1:
        yield Reason(Why.OPEN_LATEST)
    if STARTS_IN in table.columns:
        waits = table.numbers(STARTS_IN)
        if waits[row] > 0 and not ((waits > 0) & (waits < waits[row]) & matching).any():
            yield Reason(Why.SOONEST)
    for column, word in held:
        if column.feature.volunteered:
            yield Reason(Why.HAS, word)


def _closest(ranking: Ranking, row: int, among: Mask) -> bool:
    distances = ranking.table.numbers(DISTANCE)
    return (
        not np.isnan(distances[row]) and not ((distances < distances[row]) & among & ranking.matching).any()
    )
