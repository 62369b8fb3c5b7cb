"""What segments and concepts tell of a traveller, beside keywords: much in mixed topics, little in one."""

import numpy as np

from recommender.engine.interests.tastes import personal
from recommender.engine.interests.vectors import KEYWORDS, TOPICS, Floats, Integers, Vectors, distinct

LEAST_GAIN = 0.4
FEWEST_RESPONSES, MOST_RESPONSES = 2000, 30_000
# About as many as a model is trained on.
_GROUP = 40


def topic_gain(
    vectors: Vectors, travellers: Integers, items: Integers, responses: Floats, prior: Floats
) -> float:
    """What to scale those blocks by in training: 1, unless the responses show that less is better."""
    order = np.random.default_rng(0).permutation(len(items))
    order = order[np.argsort(travellers[order], kind="stable")][:MOST_RESPONSES]
    if len(order) < FEWEST_RESPONSES:
        return 1
    owners = travellers[order]
    ranks = np.arange(len(order)) - np.searchsorted(owners, owners)
    groups, x = np.cumsum(ranks % _GROUP == 0) - 1, vectors.take(items[order])
    y = personal(groups, responses[order], prior[items[order]])
    guesses = np.column_stack([_guesses(x.only(block), groups, y) for block in (TOPICS, KEYWORDS)])
    inverse = np.linalg.pinv(guesses.T @ guesses)
    of_topics, of_keywords = inverse @ (y @ guesses)
    errors = np.sqrt(inverse.diagonal().clip(min=0)) * y.std()
    if of_keywords <= 2 * errors[1] or not errors[0]:
        return 1
    return float(np.sqrt(np.clip((of_topics + errors[0]) / of_keywords, LEAST_GAIN**2, 1)))


def _guesses(x: Vectors, groups: Integers, y: Floats) -> Floats:
    """For each row, Σ likeness·y over the other rows of its group, with y centred on those others."""
    places, of_cells = distinct(groups[x.rows], x.columns)[2], x.values * y[x.rows]
    weighed = x.sums(x.values * (np.bincount(places, of_cells)[places] - of_cells))
    likeness = x.sums(x.values * (np.bincount(places, x.values)[places] - x.values))
    return weighed + likeness * y / (np.bincount(groups)[groups] - 1).clip(min=1)
