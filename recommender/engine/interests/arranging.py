"""The final list: the best scores, varied, with no story twice and a little exploration."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.engine.interests.edition import SHARES
from recommender.engine.interests.vectors import KEYWORDS, SEGMENTS, WIDTH, Floats, Integers, Vectors

# The cosine of two items' keywords.
SAME_STORY = 0.7
# In standard deviations of the scores, times the square of how many recent picks share the segment or source.
SEGMENT_PENALTY, SOURCE_PENALTY, FADING = 0.06, 0.04, 0.85
# The segment's penalty is multiplied by the first when nothing has been learned, and falls to the second.
UNSURE, SURE = 6, 0.5
# What an exploring pick takes off a segment that is in the list already.
FAMILIAR_PENALTY = 2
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
    labels: int = 3,
) -> list[Pick]:
    """Up to k rows, none the same story as another or as one of `shown`.

    sources: (n,), or (m, n) for several sorts, such as outlet and domain.
    labels: how many the scores rest on. The fewer, the more varied the list.
    With the same seed, a longer list starts with the shorter one.
    """
    if not len(vectors):
        return []
    about, sources = _about(vectors), np.atleast_2d(sources)
    stories = _Stories(vectors, shown or Vectors.from_bytes([]))
    merit = scores / (np.std(scores) or 1) + 1e-6 * rng.random(len(scores))
    of_segment, of_source, picks = np.zeros(len(scores)), np.zeros(sources.shape), list[Pick]()
    penalty = SEGMENT_PENALTY * (SURE + (UNSURE - SURE) / (1 + labels) ** 1.5)
    recent = np.zeros(len(about))
    while len(picks) < k:
        worth = merit - penalty * of_segment**2 - SOURCE_PENALTY * (of_source**2).sum(axis=0)
        if explored := (len(picks) + 1) % EXPLORE_EVERY == 0:
            worth += rng.gumbel(size=len(worth)) - FAMILIAR_PENALTY * (of_segment > 0)
        while (best := worth[row := int(worth.argmax())]) > -np.inf and not stories.add(row):
            copies = stories.copies(row)
            worth[copies] = merit[copies] = -np.inf
        if best == -np.inf:
            break
        picks.append(Pick(row, explored))
        merit[row] = -np.inf
        of_source = FADING * of_source + (sources == sources[:, row, None])
        own = about[:, row]
        recent = FADING * recent + own
        of_segment = np.maximum(FADING * of_segment, (about[own] * recent[own, None]).max(axis=0, initial=0))
    return picks


def _about(vectors: Vectors) -> NDArray[np.bool_]:
    """By segment and row, whether it is the row's strongest or at least half as strong."""
    block = vectors.only(SEGMENTS)
    segments, numbers = np.unique(block.columns, return_inverse=True)
    shares = np.zeros((len(segments), len(vectors)), np.float32)
    shares[numbers, block.rows] = block.values
    return (shares > 0) & (2 * shares >= shares.max(axis=0, initial=0))


class _Stories:
    """The keywords of what has been picked or shown. Only a row about to be picked is compared with them."""

    def __init__(self, vectors: Vectors, shown: Vectors) -> None:
        self._vectors, told = vectors, shown.only(KEYWORDS)
        self._rows, self._columns, self._values = told.rows, told.columns.astype(np.intp), told.values
        self._repeated = -1
        self._count, self._scratch = len(shown), np.zeros(WIDTH, np.float32)

    def add(self, row: int) -> bool:
        """False, and nothing added, if the story has been told."""
        start, end = self._vectors.starts[row : row + 2]
        columns = self._vectors.columns[start:end].astype(np.intp)
        first = columns.searchsorted(KEYWORDS.start)
        columns, values = columns[first:], self._vectors.values[start + first : end]
        self._scratch[columns] = values
        likeness = np.bincount(self._rows, self._values * self._scratch[self._columns])
        self._scratch[columns] = 0
        if likeness.max(initial=0) > SAME_STORY * SHARES[KEYWORDS]:
            self._repeated = int(likeness.argmax())
            return False
        self._rows = np.concatenate([self._rows, np.full(len(columns), self._count)])
        self._columns = np.concatenate([self._columns, columns])
        self._values = np.concatenate([self._values, values])
        self._count += 1
        return True

    def copies(self, refused: int) -> Integers:
        """The row that `add` has just refused, and all others that tell the same story."""
        own, vectors = self._rows == self._repeated, self._vectors
        self._scratch[self._columns[own]] = self._values[own]
        likeness = vectors.sums(vectors.values * self._scratch.take(vectors.columns))
        self._scratch[self._columns[own]] = 0
        return np.append(np.flatnonzero(likeness > SAME_STORY * SHARES[KEYWORDS]), refused)
