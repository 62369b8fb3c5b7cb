"""How far the default ranker lets memory move a conversation's prior: a little, since tastes change."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from recommender.engine.assumptions import AVOIDED, Assumption, Origin, history_weights
from recommender.engine.columns import Numbers
from recommender.engine.features import DISTANCE, Card, Mask
from recommender.engine.preferences import Preference, like
from recommender.engine.table import Table

# How fast the chance falls with distance from a place that was chosen before.
LIKENESS = {Origin.LAST_CHOICE: 3.0, Origin.SIMILAR_PLANS: 3.0}
MEETS_HINT = 2.0
# An interest's places are lifted until they hold this share of the chances, within a limit.
INTERESTING_SHARE, MOST_LIFT = 0.25, 30.0
HELD_BACK = 0.01
# For someone who often asks for closer or for open later: the fall for each unit of extra weight.
IMPATIENCE = 0.5


def hinted(table: Table, assumed: Sequence[Assumption]) -> NDArray[np.float64]:
    """(n,) the table's appeal under the assumptions."""
    prior = table.appeal.copy()
    for assumption in assumed:
        if assumption.hint:
            verdict = table.judge(assumption.hint)
            own = assumption.origin is Origin.OWN_INTEREST
            prior *= (_lift(table.appeal, verdict.met) if own else MEETS_HINT) ** (
                verdict.met + 0.5 * verdict.unknown
            )
        elif assumption.origin in AVOIDED:
            prior[table.rows_of([card.id for card in assumption.cards])] *= HELD_BACK
        elif assumption.cards:
            distances = np.array([_unlikeness(table, card) for card in assumption.cards])
            prior *= assumption.shares @ np.exp(-LIKENESS[assumption.origin] * distances)
    # The hypotheses weigh only what makes places alike, so the other weights have to act here.
    for name, weight in history_weights(assumed, list(table.columns)).items():
        column = table.columns[name]
        if (
            weight > 1
            and isinstance(column, Numbers)
            and column.feature.situational
            and not column.blank.all()
        ):
            best = np.nanmin if name == DISTANCE else np.nanmax
            prior *= np.exp(-IMPATIENCE * (weight - 1) * column.distance_to(best(column.values)))
    return prior


def _lift(appeal: NDArray[np.float64], met: Mask) -> float:
    """One jazz club among two hundred bars needs more of a lift to be seen than fifty galleries do."""
    odds = INTERESTING_SHARE / (1 - INTERESTING_SHARE)
    return float(np.clip(odds * appeal[~met].sum() / (appeal[met].sum() or 1), MEETS_HINT, MOST_LIFT))


def _unlikeness(table: Table, card: Card) -> NDArray[np.float32]:
    """Of a place on a map little but its cuisine may be known, which must not make that count for all."""
    known = sum(column.feature.name in card.values for column in table.traits)
    silent = sum(c.feature.volunteered and c.feature.name not in card.values for c in table.traits)
    return table.distance_to(card.values) * np.float32(known / max(known + silent, 1))


def favoured(table: Table, assumed: Iterable[Assumption]) -> Iterator[tuple[Assumption, Preference, Mask]]:
    """For each assumption that favours places, what they have to show for it, and which they are."""
    for assumption in assumed:
        if about := like(assumption.cards[0]) if assumption.origin in LIKENESS else assumption.hint:
            yield assumption, about, table.judge(about).met
