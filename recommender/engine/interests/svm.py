"""Many small SVMs in one call to scikit-learn."""

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.svm import LinearSVC

from recommender.engine.interests.vectors import WIDTH, Floats, Integers, Vectors, distinct

LEAST_MARGIN = 0.05
TOLERANCE = 1e-4


def matrix_of(x: Vectors) -> sparse.csr_array:
    parts = x.values.astype(float), x.columns.astype(np.int32), x.starts.astype(np.int32)
    return sparse.csr_array(parts, (len(x), WIDTH))


def fit_together(
    x: Vectors, owners: Integers, signs: Floats, costs: Floats, offsets: Floats, scales: Floats
) -> tuple[Integers, Integers, Floats]:
    """For each owner, the w that minimises w·w/2 + Σ cost·max(0, 1 − sign·(w·x + offset)) over their rows.

    scales: of each column of x in the fit; the weights returned are for x as it is.
    No two owners share a column once theirs are renumbered, so one problem holds them all.
    Returns the owner, column and value of each weight, by owner and then by column.
    """
    lengths = np.diff(x.starts)
    rows, columns, places = distinct(np.repeat(owners, lengths), x.columns)
    if not len(rows):
        return rows, columns, np.zeros(0)
    # cost·max(0, m − sign·w·x) equals cost·m·max(0, 1 − sign·w·x/m), which has no offset.
    margins = np.maximum(1 - signs * offsets, LEAST_MARGIN)
    scale = scales.take(columns)
    # With no intercept (x, y) equals (−x, −y). So all rows are likes, and the other class is an empty row.
    starts = np.append(x.starts, x.starts[-1]).astype(np.int32)
    values = x.values * np.repeat(signs / margins, lengths) * scale.take(places)
    matrix = sparse.csr_array((values, places, starts), (len(x) + 1, len(rows)))
    solver = LinearSVC(loss="hinge", fit_intercept=False, tol=TOLERANCE, max_iter=100_000, random_state=0)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        solver.fit(matrix, np.append(np.ones(len(x)), -1), np.append(costs * margins, 1))
    return rows, columns, scale * solver.coef_[0]
