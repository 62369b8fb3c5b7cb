"""What everyone's feedback says about an item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

from recommender.engine.interests.edition import Edition, packed
from recommender.engine.interests.vectors import SEGMENTS, WIDTH, Floats, Integers, Vectors

K_RATINGS, K_IMPRESSIONS = 5, 50
FOLDS = 5


@dataclass(frozen=True)
class Feedback:
    """One entry for each traveller and item. travellers: any ids. items: rows of the vectors.

    responses: from -1 to 1. impressions: true where the item was only shown, and opened (1) or not (-1).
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
    size, items = len(vectors), np.asarray(feedback.items, int)
    _ids, travellers = np.unique(feedback.travellers, return_inverse=True)
    trust = np.where(feedback.impressions, K_RATINGS / K_IMPRESSIONS, 1)
    means = np.bincount(travellers, trust * feedback.responses) / np.bincount(travellers, trust)
    n = np.bincount(items, trust, size)
    sums = np.bincount(items, trust * (feedback.responses - means[travellers]), size)
    block = vectors.only(range(SEGMENTS.start, WIDTH))
    x = sparse.csr_array(
        (block.values.astype(float), block.columns.astype(np.int32), block.starts.astype(np.int32)),
        (size, WIDTH),
    )
    named, predicted, names, ridges = np.array(domains, str), np.zeros(size), [], []
    for domain in np.unique(named[n > 0]).tolist():
        rows = np.flatnonzero((named == domain) & (n > 0))
        if len(rows) < 2 * FOLDS:
            continue
        y, weights, held = sums[rows] / n[rows], n[rows] / (n[rows] + K_RATINGS), np.zeros(len(rows))
        for fit, out in KFold(FOLDS, shuffle=True, random_state=0).split(rows):
            held[out] = (
                Ridge(1, fit_intercept=False).fit(x[rows[fit]], y[fit], weights[fit]).predict(x[rows[out]])
            )
        slope = np.clip((weights * held) @ y / ((weights * held) @ held + 1e-12), 0, 1)
        ridge = slope * Ridge(1, fit_intercept=False).fit(x[rows], y, weights).coef_
        predicted += (named == domain) * (x @ ridge)
        columns = np.flatnonzero(ridge)
        names.append(domain)
        ridges.append(Vectors.of(1, np.zeros(len(columns)), columns, ridge[columns]))
    rated = np.flatnonzero(n)
    rated = rated[np.argsort(np.array(ids)[rated])]
    table = np.column_stack([sums + K_RATINGS * predicted, sums])[rated] / (n[rated, None] + K_RATINGS)
    rows, columns = np.nonzero(table)
    own, ridge = Vectors.of(len(rated), rows, columns, table[rows, columns]), Vectors.stack(ridges)
    return replace(
        edition,
        names=packed({"segments": edition.segments, "domains": names}),
        ridge_starts=ridge.starts,
        ridge_cells=ridge.cells,
        rated=np.array(ids)[rated],
        rated_starts=own.starts,
        rated_cells=own.cells,
    )
