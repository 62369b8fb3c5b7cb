"""A second opinion on the best items, from each other.

One that shares a stray word with a traveller's likes scores as well as one that is on their topic. But the
other good matches resemble only the second.
"""

import numpy as np

from recommender.engine.interests.vectors import KEYWORDS, SEGMENTS, WIDTH, Floats, Vectors

# The best rows are compared with the very best.
COMPARED, LEADERS = 60, 20
# Segments and concepts are shared by too many items to count in full.
TOPIC_SHARE = 0.25
# What a standard deviation of likeness is worth, in standard deviations of those rows' scores.
WEIGHT = 0.7


def with_agreement(vectors: Vectors, scores: Floats) -> Floats:
    if len(scores) <= COMPARED:
        return scores
    best = np.argsort(-scores, kind="stable")[:COMPARED]
    x = vectors.take(best)
    columns, leading = x.columns.astype(np.intp), x.starts[LEADERS]
    shares = np.where(columns >= KEYWORDS.start, 1, TOPIC_SHARE * (columns >= SEGMENTS.start))
    others = np.bincount(columns[:leading], x.values[:leading], WIDTH)[columns].astype(float)
    others[:leading] -= x.values[:leading]
    likeness, lifted = x.sums(shares * x.values * others), scores.copy()
    # The floor keeps rounding errors from counting where no two rows are alike.
    lifted[best] += WEIGHT * scores[best].std() * likeness / max(likeness.std(), 0.01)
    return lifted
