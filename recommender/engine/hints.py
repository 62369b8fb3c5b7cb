"""How far the default ranker lets memory move a conversation's prior: a little, since tastes change."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from recommender.engine.assumptions import Assumption, Origin
from recommender.engine.features import Mask
from recommender.engine.preferences import Preference, like
from recommender.engine.table import Table

# How fast the chance falls with distance from a place that was chosen before.
LIKENESS = {Origin.LAST_CHOICE: 2.0, Origin.SIMILAR_PLANS: 3.0}
MEETS_HINT = 2.0
RATED_BADLY = 0.05


def hinted(table: Table, assumed: Iterable[Assumption]) -> NDArray[np.float64]:
    """(n,) the table's prior under the assumptions."""
    prior = table.prior.copy()
    for assumption in assumed:
        if assumption.hint:
            verdict = table.judge(assumption.hint)
            prior *= MEETS_HINT ** (verdict.met + 0.5 * verdict.unknown)
        elif assumption.origin is Origin.RATED_BADLY:
            prior[table.rows_of([card.id for card in assumption.cards])] *= RATED_BADLY
        elif assumption.cards:
            distances = np.array([table.distance_to(card.values) for card in assumption.cards])
            prior *= assumption.shares @ np.exp(-LIKENESS[assumption.origin] * distances)
    return prior


def favoured(table: Table, assumed: Iterable[Assumption]) -> Iterator[tuple[Assumption, Preference, Mask]]:
    """For each assumption that favours places, what they have to show for it, and which they are."""
    for assumption in assumed:
        if about := like(assumption.cards[0]) if assumption.origin in LIKENESS else assumption.hint:
            yield assumption, about, table.judge(about).met
