"""From travellers' labels to their weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from recommender.engine.interests.models import MODELS, Model
from recommender.engine.interests.scoring import Weights, untrained
from recommender.engine.interests.svm import fit_together
from recommender.engine.interests.vectors import TOPICS, WIDTH, Floats, Integers, Vectors, strongest

LABELS_PER_BATCH = 2000
# For one traveller: 16 kB.
MOST_WEIGHTS = 4000


@dataclass(frozen=True)
class Labels:
    """One entry a label, in any order. items: rows of the vectors. weights: 1 is usual."""

    travellers: Integers
    items: Integers
    liked: NDArray[np.bool_]
    weights: Floats


def train(name: str, vectors: Vectors, labels: Labels, topic_gain: float = 1) -> dict[int, Weights]:
    """The weights of each traveller who has a label. topic_gain: the edition's."""
    model = MODELS[name]
    order = np.argsort(labels.travellers, kind="stable")
    ids, firsts, owners = np.unique(labels.travellers[order], return_index=True, return_inverse=True)
    if not model.learned or not len(ids):
        return dict.fromkeys(ids.tolist(), untrained(name))
    items, liked = labels.items[order], labels.liked[order].astype(bool)
    costs = model.cost * labels.weights[order]
    if model.balanced:
        classes = 2 * owners + liked
        costs = costs * np.bincount(owners)[owners] / (2 * np.bincount(classes)[classes])
    starts = firsts[np.unique(firsts // LABELS_PER_BATCH, return_index=True)[1]]
    found = []
    for start, end in pairwise([*starts, len(order)]):
        some = slice(start, end)
        found += _fit(
            model,
            vectors.take(items[some]),
            owners[some] - owners[start],
            liked[some],
            costs[some],
            topic_gain,
        )
    given = untrained(name).to_bytes()
    # The given column comes before every learned one.
    return {
        traveller: Weights(given + learned) for traveller, learned in zip(ids.tolist(), found, strict=True)
    }


def _fit(
    model: Model, x: Vectors, owners: Integers, liked: NDArray[np.bool_], costs: Floats, topic_gain: float
) -> list[bytes]:
    column, weight = model.given
    scales = np.ones(WIDTH)
    scales[TOPICS.start : TOPICS.stop] = topic_gain
    rows, columns, values = fit_together(
        model.seen(x), owners, 2.0 * liked - 1, costs, weight * x.column(column), scales
    )
    kept = strongest(rows, values, MOST_WEIGHTS) & (values != 0)
    return Vectors.in_order(owners[-1] + 1, rows[kept], columns[kept], values[kept]).to_bytes()
