"""From travellers' labels to their weights."""

from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from recommender.engine.interests.models import MODELS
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
    seen, (column, weight) = model.seen(vectors), model.given
    offsets, signs, scales = weight * vectors.column(column)[items], 2.0 * liked - 1, np.ones(WIDTH)
    scales[TOPICS.start : TOPICS.stop] = topic_gain
    found = []
    for some in starmap(slice, pairwise([*starts, len(order)])):
        batch = owners[some] - owners[some.start]
        cells = fit_together(seen.take(items[some]), batch, signs[some], costs[some], offsets[some], scales)
        found += _packed(batch[-1] + 1, *cells)
    given = untrained(name).to_bytes()
    # The given column comes before every learned one.
    return {
        traveller: Weights(given + learned) for traveller, learned in zip(ids.tolist(), found, strict=True)
    }


def _packed(travellers: int, rows: Integers, columns: Integers, values: Floats) -> list[bytes]:
    kept = np.flatnonzero(strongest(rows, values, MOST_WEIGHTS) & (values != 0))
    return Vectors.in_order(travellers, rows.take(kept), columns.take(kept), values.take(kept)).to_bytes()
