"""From travellers' labels to their weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommender.engine.interests.models import MODELS
from recommender.engine.interests.scoring import Weights, untrained
from recommender.engine.interests.svm import fit_together
from recommender.engine.interests.vectors import Floats, Integers, Vectors

LABELS_PER_BATCH = 2000


@dataclass(frozen=True)
class Labels:
    """One entry a label, in any order. travellers: any ids. items: rows of the vectors. weights: 1 is usual."""

    travellers: Integers
    items: Integers
    liked: NDArray[np.bool_]
    weights: Floats


def train(name: str, vectors: Vectors, labels: Labels) -> dict[int, Weights]:
    """The weights of each traveller who has a label."""
    model = MODELS[name]
    ids, owners = np.unique(labels.travellers, return_inverse=True)
    if not model.learned:
        return dict.fromkeys(ids.tolist(), untrained(name))
    liked, costs = np.asarray(labels.liked, bool), model.cost * np.asarray(labels.weights, float)
    if model.balanced:
        classes = 2 * owners + liked
        costs = costs * np.bincount(owners)[owners] / (2 * np.bincount(classes)[classes])
    order = np.argsort(owners, kind="stable")
    firsts = np.searchsorted(owners[order], owners[order])
    column, weight = model.given
    found: list[bytes] = []
    for batch in np.split(order, np.flatnonzero(np.diff(firsts // LABELS_PER_BATCH)) + 1) if len(ids) else ():
        x, local = vectors.take(np.asarray(labels.items)[batch]), owners[batch] - owners[batch[0]]
        learned = model.seen(x)
        signs, size = np.where(liked[batch], 1.0, -1.0), local[-1] + 1
        rows, columns, values = fit_together(learned, local, signs, costs[batch], weight * x.column(column))
        given = Vectors.of(size, np.arange(size), np.full(size, column), np.full(size, weight))
        found += given.plus(rows, columns, values).to_bytes()
    return dict(zip(ids.tolist(), map(Weights, found), strict=True))
