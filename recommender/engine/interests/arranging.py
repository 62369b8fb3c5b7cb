"""The final list: the best scores, varied, with no story twice and a little exploration."""

from typing import NamedTuple

import numpy as np

from recommender.engine.interests.edition import SHARES
from recommender.engine.interests.vectors import KEYWORDS, NO_SEGMENT, WIDTH, Floats, Integers, Vectors

SAME_STORY = 0.7
# In standard deviations of the shortlist's scores, for each recent pick of the same segment or source.
SEGMENT_PENALTY, SOURCE_PENALTY, FADING = 0.15, 0.1, 0.8
EXPLORE_EVERY = 8


class Pick(NamedTuple):
    row: int
    explored: bool


def arrange(
    vectors: Vectors,
    scores: Floats,
    sources: Integers,
    k: int,
    rng: np.random.Generator,
    shown: Vectors | None = None,
) -> list[Pick]:
    """Up to k rows. With the same seed, a longer list starts with the shorter one."""
    if not len(vectors):
        return []
    segments, words, sources = vectors.main_segments(), vectors.only(KEYWORDS), np.asarray(sources)
    merit = scores / (np.std(scores) or 1) + 1e-9 * rng.random(len(scores))
    penalty, picks = np.zeros(len(scores)), list[Pick]()
    for row in range(len(shown) if shown else 0):
        dense, own = np.zeros(WIDTH, np.float32), shown.take([row])
        dense[own.columns] = own.values
        merit[words.sums(words.values * dense[words.columns]) > SAME_STORY * SHARES[KEYWORDS]] = -np.inf
    while len(picks) < k and np.isfinite(merit).any():
        explored = (len(picks) + 1) % EXPLORE_EVERY == 0
        row = int(np.argmax(merit - penalty + (rng.gumbel(size=len(merit)) if explored else 0)))
        picks.append(Pick(row, explored))
        dense, own = np.zeros(WIDTH, np.float32), slice(words.starts[row], words.starts[row + 1])
        dense[words.columns[own]] = words.values[own]
        merit[words.sums(words.values * dense[words.columns]) > SAME_STORY * SHARES[KEYWORDS]] = -np.inf
        merit[row] = -np.inf
        penalty = FADING * penalty + SOURCE_PENALTY * (sources == sources[row])
        penalty += SEGMENT_PENALTY * (segments == segments[row]) * (segments[row] != NO_SEGMENT)
    return picks
