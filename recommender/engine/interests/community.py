"""What everyone's feedback says about an item: how well it is liked, and by whom."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from recommender.engine.interests.edition import Edition
from recommender.engine.interests.svm import matrix_of
from recommender.engine.interests.tastes import DIMENSIONS, LIKED, tastes
from recommender.engine.interests.topics import topic_gain
from recommender.engine.interests.vectors import (
    LENGTH,
    POPULARITY,
    PRIOR,
    SEGMENTS,
    TASTES,
    TOPICS,
    WIDTH,
    Floats,
    Integers,
    Vectors,
    strongest,
    within,
)

# What the text predicts counts as this many ratings. An impression is worth at least a tenth of one.
K, LEAST_TRUST = 5, 0.1
ALPHA, FOLDS, FEWEST_ITEMS, MOST_ITEMS = 2.5, 5, 20, 20_000
# With this many ratings an item counts half as much in a ridge as the best known do.
RIDGE_K = 20
MOST_PRIOR_WEIGHTS, MOST_TASTE_WEIGHTS = 20_000, 5000
# A ridge shrinks what it predicts, and new items' tastes would count for too little.
NEW_TASTES_GAIN = 2
# The prior counts half when this many others have answered the usual item, and never for less than the least.
COMPANY, LEAST_STANDING = 3, 0.05
_TEXT = range(SEGMENTS.start, WIDTH)
_TRAVELLERS_K, _SWEEPS, _FAME_SCALE, _LEAST_SPREAD = 3, 5, 0.2, 0.4


@dataclass(frozen=True)
class Feedback:
    """One entry for each traveller and item. travellers: any ids. items: rows of the vectors.

    responses: from -1 to 1. impressions: true where the item was only shown, and opened (1) or not (-1).
    Impressions that are known only as counts may be repeated entries of one made-up traveller.
    """

    travellers: Integers
    items: Integers
    responses: Floats
    impressions: NDArray[np.bool_]


def with_community(
    edition: Edition, vectors: Vectors, domains: Sequence[str], ids: Sequence[int], feedback: Feedback
) -> Edition:
    """vectors, domains, ids: of at least the items that have feedback."""
    if not len(feedback.items):
        return edition
    names, of_item = np.unique(np.array(domains, str), return_inverse=True)
    n, sums = _responses(feedback, of_item)
    expected, ridges, standing = np.zeros(len(n)), {}, _standing(feedback, of_item, len(names))
    for number, name in enumerate(names.tolist()):
        rows = np.flatnonzero((of_item == number) & (n > 0))
        if len(rows) >= FEWEST_ITEMS and sums[rows].any():
            ridge, expected[rows] = _predict(vectors.take(rows), n[rows], sums[rows] / n[rows])
            ridges[name] = _row(standing[number] * ridge, MOST_PRIOR_WEIGHTS)
    rated = np.flatnonzero(n)
    rated = rated[np.argsort(np.array(ids)[rated])]
    table = np.zeros((len(n), TASTES.start + DIMENSIONS), np.float32)
    table[:, PRIOR], table[:, POPULARITY] = (sums + K * expected) / (n + K), sums / (n + K)
    # Whoever only ever answers one way, as the made-up traveller does, shows no taste of their own.
    travellers = np.unique(feedback.travellers, return_inverse=True)[1]
    liked = feedback.responses >= LIKED
    telling = ((np.bincount(travellers, liked) > 0) & (np.bincount(travellers, ~liked) > 0))[travellers]
    table[:, TASTES.start :] = tastes(
        travellers, feedback.items, feedback.responses, telling, table[:, PRIOR]
    )
    told = travellers[telling], feedback.items[telling], feedback.responses[telling]
    of_text = _predict_tastes(vectors, n, table[:, TASTES.start :])
    gain = topic_gain(vectors, *told, table[:, PRIOR])
    table[:, PRIOR] *= standing[of_item]
    rows, columns = np.nonzero(table[rated])
    return replace(
        edition,
        domains=list(ridges),
        ridges=Vectors.stack(list(ridges.values())),
        tastes=of_text,
        topic_gain=gain,
        rated=np.array(ids, int)[rated],
        ratings=Vectors.in_order(len(rated), rows, columns, table[rated[rows], columns]),
    )


def _standing(feedback: Feedback, domains: Integers, count: int) -> Floats:
    """How far each domain's prior counts.

    Until travellers meet on the same items, what all would like cannot be told from one stranger's taste.
    """
    answered = feedback.items[~np.asarray(feedback.impressions, bool) | (feedback.responses > 0)]
    others = np.bincount(answered)[answered] - 1
    of_answer = domains[answered]
    company = np.bincount(of_answer, others, count) / np.bincount(of_answer, minlength=count).clip(min=1)
    return (company / (company + COMPANY)).clip(min=LEAST_STANDING)


def _responses(feedback: Feedback, domains: Integers) -> tuple[Floats, Floats]:
    """For each item, how many ratings its feedback is worth, and their sum.

    The unit is near that of a label, whatever the scale of the ratings and however rare a click.
    """
    size, items, shown = len(domains), feedback.items, np.asarray(feedback.impressions, bool)
    y, trust = np.array(feedback.responses, float), np.ones(len(items))
    of_shown = domains[items[shown]]
    rates = np.bincount(of_shown, y[shown])[of_shown] / np.bincount(of_shown)[of_shown]
    # A click's variance: the rarer clicks are, the less an impression tells and the more a click does.
    trust[shown] = (1 - rates**2).clip(min=LEAST_TRUST)
    y[shown] = (y[shown] - rates) / trust[shown]
    n, of_clicks = np.bincount(items, trust, size), np.bincount(items[shown], (trust * y)[shown], size)
    if shown.all():
        return n.astype(float), of_clicks.astype(float)
    travellers = np.unique(feedback.travellers[~shown], return_inverse=True)[1]
    items, y, effects = items[~shown], y[~shown] / max(y[~shown].std(), _LEAST_SPREAD), np.zeros(size)
    # Someone who rates good items highly is not lenient, so the two are estimated in turn. Leniency is
    # shrunk towards nothing, so that someone who only ever likes still lifts an item.
    for _sweep in range(_SWEEPS):
        leniency = np.bincount(travellers, y - effects[items]) / (np.bincount(travellers) + _TRAVELLERS_K)
        sums = of_clicks + np.bincount(items, y - leniency[travellers], size)
        effects = sums / (n + K)
        effects -= np.average(effects, weights=n)
    return n.astype(float), sums.astype(float)


def _predict(vectors: Vectors, n: Floats, means: Floats) -> tuple[Floats, Floats]:
    """The weights that predict a new item's mean response, and what to expect of each of these items.

    One ridge reads the topics and one the whole text. Each counts as far as it predicts items that it has
    not seen, and so does an item's fame, which is how much feedback it has. A third ridge guesses the fame
    of a new item.
    """
    best = np.argsort(-n, kind="stable")[:MOST_ITEMS]
    y, weights, fame = means[best], 2 * n[best] / (n[best] + RIDGE_K), _FAME_SCALE * np.log1p(n)
    fame -= np.average(fame[best], weights=weights)
    centre = np.average(y, weights=weights)
    ridge, folds = _ridge(), KFold(FOLDS, shuffle=True, random_state=0)
    guesses, fitted = [], []
    for block in (TOPICS, _TEXT):
        x = matrix_of(vectors.where(within(vectors.columns, block) | (vectors.columns == LENGTH)))
        guesses.append(ridge.fit(x[best], y - centre, weights).predict(x))
        fitted.append(_weights_of(ridge))
        guesses[-1][best] = cross_val_predict(
            ridge, x[best], y - centre, cv=folds, params={"sample_weight": weights}
        )
    fitted.append(_weights_of(ridge.fit(x[best], fame[best])))
    table = np.column_stack([*guesses, fame])
    slopes = Ridge(1 / K, positive=True).fit(table[best], y, weights).coef_
    dense = slopes @ np.array(fitted)
    dense[PRIOR] += centre
    return dense, centre + table @ slopes


def _predict_tastes(vectors: Vectors, n: Floats, factors: Floats) -> Vectors:
    """For each taste, the weights that say from its text where a new item lies."""
    if not factors.any():
        return Vectors.from_bytes([])
    best = np.argsort(-n, kind="stable")[: min(MOST_ITEMS, np.count_nonzero(n))]
    ridge = _ridge()
    ridge.fit(
        matrix_of(vectors.take(best).only(_TEXT)),
        factors[best],
        n[best] / (n[best] + K),
    )
    return Vectors.stack([_row(NEW_TASTES_GAIN * dense, MOST_TASTE_WEIGHTS) for dense in ridge.coef_])


def _ridge() -> Ridge:
    return Ridge(ALPHA, solver="lsqr", tol=1e-3)


def _weights_of(ridge: Ridge) -> Floats:
    return ridge.coef_ + ridge.intercept_ * (np.arange(WIDTH) == PRIOR)


def _row(dense: Floats, limit: int) -> Vectors:
    columns = np.flatnonzero(dense)
    columns = columns[strongest(np.zeros_like(columns), dense[columns], limit)]
    return Vectors.in_order(1, np.zeros_like(columns), columns, dense[columns])
