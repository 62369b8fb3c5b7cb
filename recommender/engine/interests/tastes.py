"""Where items lie among the community's tastes: close together if the same travellers like them."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from recommender.engine.interests.vectors import Floats, Integers

DIMENSIONS, MOST_ITEMS, FEWEST = 8, 10_000, 30
# The mean squared length of an item's tastes, beside 1 for its text, where they predict at least this well.
SHARE, FULL_CORRELATION = 0.12, 0.125
LIKED = 0.5


def tastes(
    travellers: Integers, items: Integers, responses: Floats, telling: NDArray[np.bool_], prior: Floats
) -> Floats:
    """(items, DIMENSIONS). All zero unless half the travellers' likes help to predict the other half's.

    travellers: numbered from 0. telling: the responses that such a prediction can be tested on.
    """
    liked, half = responses >= LIKED, travellers % 2 == 0
    trial = _factors(travellers[liked & half], items[liked & half], len(prior))
    test = ~half & telling
    if not test.any():
        return np.zeros_like(trial)
    worth = _correlation(trial, travellers[test], items[test], responses[test], prior)
    scale = np.sqrt(SHARE) * np.clip(worth / FULL_CORRELATION, 0, 1)
    return scale * _factors(travellers[liked], items[liked], len(prior))


def personal(travellers: Integers, responses: Floats, prior: Floats) -> Floats:
    """What is left of each response by its traveller's mean and its item's prior."""
    y, expected = _centred(travellers, responses), _centred(travellers, prior)
    return y - expected * (expected @ y) / (expected @ expected or 1)


def _centred(travellers: Integers, values: Floats) -> Floats:
    return values - np.bincount(travellers, values)[travellers] / np.bincount(travellers)[travellers]


def _factors(travellers: Integers, items: Integers, size: int) -> Floats:
    """From likes, with the much liked and those who like much damped."""
    found, likes, fans = (
        np.zeros((size, DIMENSIONS)),
        np.bincount(travellers),
        np.bincount(items, minlength=size),
    )
    kept = np.argsort(-fans, kind="stable")[: min(MOST_ITEMS, np.count_nonzero(fans > 1))]
    if np.count_nonzero(likes) < FEWEST or len(kept) < FEWEST:
        return found
    values = (fans[items] + 10) ** -0.5 * (likes[travellers] + 20) ** -0.25
    matrix = sparse.csr_array((values, (items, travellers)), (size, len(likes)))[kept]
    directions, sizes, _travellers = randomized_svd(matrix, DIMENSIONS + 1, random_state=0)
    # The first direction is popularity, which the prior has.
    found[kept] = (directions * sizes)[:, 1:]
    return found / (np.sqrt(np.average((found**2).sum(axis=1), weights=fans)) or 1)


def _correlation(
    factors: Floats, travellers: Integers, items: Integers, responses: Floats, prior: Floats
) -> float:
    """Of what the prior leaves of a response with a guess from the traveller's others, less two errors."""
    counts, y = np.bincount(travellers)[travellers], personal(travellers, responses, prior[items])
    guesses = np.zeros(len(y))
    for factor in factors.T:
        x = _centred(travellers, factor[items])
        guesses += x * (np.bincount(travellers, x * y)[travellers] - x * y) / counts
    return float(guesses @ y / (np.sqrt((guesses @ guesses) * (y @ y)) or 1) - 2 / np.sqrt(len(y)))
